"""The text of `logsense env`: every probe at once, under one deadline, with secrets taken out."""

import contextlib
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Set

from logsense.machine import probe_gpu, probe_system, probe_tools
from logsense.machine.probe_host import Host
from logsense.redact import redact

HEADER = "logsense env, format 1"
_MAX_LINE = 2000
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")

Probe = Callable[[Host], Iterator[str]]

_PROBES: Mapping[str, Probe] = {
    "system": probe_system.system,
    "processor": probe_system.processor,
    **probe_tools.BUILD_TOOLS,
    "Bazel": probe_tools.bazel,
    "NVIDIA GPUs": probe_gpu.nvidia_gpus,
    "AMD GPUs": probe_gpu.amd_gpus,
    "PCI bus": probe_gpu.bus,
    "device files": probe_system.devices,
    "CUDA": probe_gpu.cuda,
    "ROCm": probe_gpu.rocm,
    "OpenCL": probe_gpu.opencl,
    "SYCL": probe_gpu.sycl,
    "Python": probe_tools.python,
    "variables": probe_system.variables,
}
_FACTS_BY_TOPIC = {
    "system": "os distribution kernel container wsl glibc",
    "GCC": "gcc",
    "Clang": "clang",
    "LLVM": "llvm",
    "CMake": "cmake",
    "Bazel": "bazel bazel_era",
    "NVIDIA GPUs": "nvidia_gpu nvidia_driver driver_cuda capability gpu_vendor",
    "AMD GPUs": "amd_gpu gfx gpu_vendor",
    "CUDA": "cuda cudnn",
    "ROCm": "rocm hip",
    "Python": "python numpy torch torch_build tensorflow keras jax",
    "variables": "gfx_override",
}


def probes_for(facts: Set[str]) -> dict[str, Probe]:
    return {topic: _PROBES[topic] for topic, names in _FACTS_BY_TOPIC.items() if facts & set(names.split())}


def describe_machine(
    host: Host | None = None, probes: Mapping[str, Probe] = _PROBES, seconds: float | None = None
) -> str:
    """One fact a line. A probe that hangs or breaks keeps the lines that it had already found."""
    host = host or Host()
    runs = [_Run(topic, probe, host) for topic, probe in probes.items()]
    # Reading a file can hang too, on a dead mount or a wedged driver. Leave room for a tool and its fallback.
    deadline = time.monotonic() + (2 * host.seconds + 2 if seconds is None else seconds)
    try:
        for run in runs:
            run.start()
        for run in runs:
            run.join(max(0, deadline - time.monotonic()))
    finally:
        host.stop_tools()
    lines = [HEADER, *(line for run in runs for line in run.result())]
    return "".join(f"{_presentable(line)}\n" for line in lines)


class _Run(threading.Thread):
    """A daemon thread, since a thread pool would wait for a hung probe at exit."""

    def __init__(self, topic: str, probe: Probe, host: Host) -> None:
        super().__init__(daemon=True)
        self._topic, self._probe, self._host = topic, probe, host
        self._lines: list[str] = []
        self._complete = False

    def run(self) -> None:
        # `env` is wanted most on a broken machine, so no single probe may end the report.
        with contextlib.suppress(Exception):
            for line in self._probe(self._host):
                self._lines.append(line)
            self._complete = True

    def result(self) -> list[str]:
        return self._lines if self._complete else [*self._lines, f"Left incomplete: {self._topic}"]


def _presentable(line: str) -> str:
    """A value stays on its own line, and is redacted before it is cut so that no half of a secret remains."""
    plain = "".join(character if character.isprintable() else " " for character in _COLOUR.sub("", line))
    safe = redact(plain).rstrip()
    return safe if len(safe) <= _MAX_LINE else f"{safe[:_MAX_LINE]} [cut]"
