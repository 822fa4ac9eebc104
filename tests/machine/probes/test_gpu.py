"""Stand-in trees, through the whole engine, so that the tables and signatures take part."""

import struct
from functools import partial

import pytest

from logsense import diagnose
from logsense.machine import look
from logsense.machine.probes import gpu_parts
from logsense.machine.probes.device_code import architectures, runs_on

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device"
NO_HOME = "OSError: CUDA_HOME environment variable is not set. Please set it to your CUDA install root."


def fatbin(*numbers):
    entries = b"".join(struct.pack("<HHIQ12xI32x", 2, 257, 64, 0, number) for number in numbers)
    return b"\x7fELF" + struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries


@pytest.fixture
def machine(tmp_path, monkeypatch):
    class Machine:
        def write(self, name, content=""):
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
            path.chmod(0o755)
            return path

        def nvidia(self, card, driver):
            self.write("proc/driver/nvidia/version", f"NVRM version: NVIDIA Kernel Module  {driver}  Tue")
            self.write("proc/driver/nvidia/gpus/0/information", f"Model: \t {card}\n")

        def torch(self, version, cuda=None):
            self.write("env/bin/python3")
            self.write("env/pyvenv.cfg", "version = 3.11.1")
            text = f"__version__ = '{version}'\ncuda: Optional[str] = {cuda!r}\n"
            self.write("env/lib/python3.11/site-packages/torch/version.py", text)

        def toolkit(self, folder, number):
            self.write(f"{folder}/include/cuda_runtime_api.h", f"#define CUDART_VERSION  {number}\n")
            return self.write(f"{folder}/bin/nvcc").parent.parent

        def finding(self, log, **variables):
            variables = {"PATH": str(tmp_path / "env/bin"), **variables}
            start = partial(started, folder=tmp_path / "app", variables=variables, prefixes=[])
            monkeypatch.setattr(look.Look, "__init__", lambda self, *_, **__: start(self))
            return diagnose(log, inspect=True).findings[0]

    started = look.Look.__init__
    monkeypatch.setattr(gpu_parts, "ROOT", tmp_path)
    (tmp_path / "app").mkdir()
    return Machine()


@pytest.mark.parametrize(
    ("card", "driver", "build"),
    [
        ("NVIDIA GeForce RTX 4090", "580.65.06", "cu130"),
        ("NVIDIA A100-SXM4-80GB", "535.104.05", "cu126"),
        ("Tesla V100-PCIE-16GB", "580.65.06", "cu126"),
        ("NVIDIA GeForce RTX 5090", "570.1", None),
    ],
)
def test_a_cpu_build_is_replaced_by_one_for_the_card_and_driver(machine, card, driver, build):
    machine.nvidia(card, driver)
    machine.torch("2.9.0+cpu")
    finding = machine.finding(NO_HOME)
    assert finding.cause == "cuda.cpu-only-build"
    assert (finding.fix[0].run or "").rpartition("/")[2] == (build or "")
    assert not any("export CUDA_HOME" in (step.run or "") for step in finding.fix)


def test_the_toolkit_must_have_the_major_version_of_torch(machine):
    machine.torch("2.9.0", "12.8")
    machine.toolkit("usr/local/cuda", 13000)
    assert "Install the toolkit of CUDA 12.8" in machine.finding(NO_HOME).fix[0].text
    home = machine.toolkit("opt/cuda-12.6", 12060)
    assert machine.finding(NO_HOME).fix[0].run.startswith(f"export CUDA_HOME={home} ")


def test_a_driver_too_old_for_the_wheel(machine):
    machine.nvidia("NVIDIA L4", "550.54.15")
    machine.torch("2.9.0", "13.0")
    finding = machine.finding(
        "RuntimeError: The NVIDIA driver on your system is too old (found version 12040)."
    )
    assert "torch==2.9.0+cu126" in finding.fix[0].run


def test_a_cuda_build_on_an_amd_card(machine):
    machine.write("sys/class/kfd/kfd/topology/nodes/1/properties", "gfx_target_version 110000\n")
    machine.torch("2.9.0", "12.8")
    assert "+rocm6.4" in machine.finding("RuntimeError: Found no NVIDIA driver on your system.").fix[0].run


@pytest.mark.parametrize(("held", "cause"), [((70, 75), "new"), ((90,), "old")])
def test_a_binary_against_the_card(machine, held, cause):
    machine.nvidia("NVIDIA GeForce RTX 3090", "550.54.15")
    machine.write("app/solver", fatbin(*held))
    finding = machine.finding(NO_KERNEL)
    assert (finding.cause, "sm_86" in finding.fix[0].text) == (f"cuda.gpu-too-{cause}-for-binary", True)


def test_a_variable_that_hides_the_card(machine):
    machine.nvidia("NVIDIA L4", "550.54.15")
    finding = machine.finding("RuntimeError: No CUDA GPUs are available", CUDA_VISIBLE_DEVICES="3")
    assert finding.fix[0].run == "unset CUDA_VISIBLE_DEVICES"


def test_the_targets_of_a_hip_binary(machine):
    file = machine.write("a.so", b"__CLANG_OFFLOAD_BUNDLE__\0hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-\0")
    assert architectures(file, lambda: False) == ["gfx90a"]


def test_which_code_runs_on_which_card():
    assert (
        runs_on(["sm_80"], "8.6")
        and runs_on(["compute_75"], "12.0")
        and runs_on(["gfx11-generic"], "gfx1102")
    )
    assert not (runs_on(["sm_86"], "8.0") or runs_on(["sm_100a"], "10.3") or runs_on(["gfx1100"], "gfx1102"))
