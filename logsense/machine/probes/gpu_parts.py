"""The GPUs, their driver, the CUDA toolkits and PyTorch's build, each read from files."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from logsense.machine.look import Look
from logsense.machine.probes.interpreters import names_in
from logsense.machine.probes.processors import other_processor
from logsense.machine.probes.python_launch import Launch
from logsense.machine.probes.python_modules import copies

ROOT = Path("/")  # of /proc, /sys and the system's libraries
_VENDORS = {"0x10de": "nvidia", "0x1002": "amd", "0x8086": "intel"}
_LIBRARIES = ("usr/lib/x86_64-linux-gnu", "usr/lib/aarch64-linux-gnu", "usr/lib64", "usr/lib")


class Toolkit(NamedTuple):
    home: Path
    version: str

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(int, self.version.split(".")))


class Torch(NamedTuple):
    folder: Path
    version: str
    platform: str  # cpu, cuda, rocm or xpu
    release: str  # of that platform

    @property
    def build(self) -> str:
        return (
            f"cu{self.release.replace('.', '')}" if self.platform == "cuda" else self.platform + self.release
        )

    @property
    def sentence(self) -> str:
        name = {"cpu": "the CPU only", "cuda": "CUDA ", "rocm": "ROCm ", "xpu": "Intel GPUs"}[self.platform]
        return f"PyTorch {self.version} in {self.folder.parent} is built for {name}{self.release}."


def nvidia_driver(look: Look) -> str:
    loaded = _first(look, ROOT / "proc/driver/nvidia/version", r"^NVRM version:.*?\s(\d+\.\d[\d.]*)\s")
    return loaded or _first(look, ROOT / "sys/module/nvidia/version", r"^(\d[\d.]+)")


def driver_library(look: Look) -> Path | None:
    """The libcuda that the loader takes, under the name that ends in its version."""
    links = (
        folder / "libcuda.so.1"
        for folder in (*look.folders_in("LD_LIBRARY_PATH"), *(ROOT / each for each in _LIBRARIES))
    )
    file = next((link.resolve() for link in links if os.path.isfile(link)), None)
    return file if file and re.fullmatch(r"libcuda\.so\.\d{3}\.[\d.]+", file.name) else None


def nvidia_cards(look: Look) -> list[str]:
    folder = ROOT / "proc/driver/nvidia/gpus"
    models = (_first(look, folder / name / "information", r"^Model:\s*(.*\S)") for name in names_in(folder))
    return list(dict.fromkeys(filter(None, models)))


def amd_targets(look: Look) -> list[str]:
    """The kernel writes gfx90a as 90010, and 0 for a CPU."""
    folder = ROOT / "sys/class/kfd/kfd/topology/nodes"
    found = (
        _first(look, folder / name / "properties", r"^gfx_target_version (\d+)") for name in names_in(folder)
    )
    numbers = dict.fromkeys(int(each) for each in found if each)
    return [f"gfx{n // 10000}{n // 100 % 100:x}{n % 100:x}" for n in numbers if n]


def vendors_on_bus(look: Look) -> list[str] | None:
    """None where the bus does not tell: it is hidden, or WSL or a Jetson gives a GPU another way."""
    folder = ROOT / "sys/bus/pci/devices"
    devices = [folder / name for name in names_in(folder)]
    if not devices or any(os.path.exists(ROOT / each) for each in ("dev/dxg", "etc/nv_tegra_release")):
        return None
    cards = (each for each in devices if look.read(each / "class").startswith((b"0x03", b"0x12")))
    names = (_VENDORS.get(_first(look, each / "vendor", r"(\w+)")) for each in cards)
    return sorted(set(filter(None, names)))


def toolkit_of(look: Look, nvcc: Path) -> Toolkit | None:
    """None unless it is an nvcc that can run here, with the headers that it needs."""
    home = nvcc.resolve().parent.parent
    if not os.path.isfile(home / "bin/nvcc") or not os.access(nvcc, os.X_OK) or other_processor(look, nvcc):
        return None
    folders = [
        home / "include",
        *(home / "targets" / name / "include" for name in names_in(home / "targets")),
    ]
    numbers = (
        _first(look, each / "cuda_runtime_api.h", r"^#define CUDART_VERSION +(\d+)") for each in folders
    )
    if number := next(filter(None, numbers), None):
        return Toolkit(home, f"{int(number) // 1000}.{int(number) % 1000 // 10}")
    version = _first(look, home / "version.json", r'"cuda"\s*:\s*\{[^}]*"version"\s*:\s*"(\d+\.\d+)')
    version = version or _first(look, home / "version.txt", r"CUDA Version (\d+\.\d+)")
    return Toolkit(home, version) if version else None


def toolkit_in_use(look: Look) -> Toolkit | None:
    homes = [home / "bin" for name in ("CUDA_HOME", "CUDA_PATH") for home in look.folders_in(name)]
    compilers = [*look.folders_in("CUDACXX"), *(each / "nvcc" for each in (*homes, *look.folders_in("PATH")))]
    return next(filter(None, (toolkit_of(look, each) for each in compilers)), None)


def toolkits(look: Look) -> Iterator[Toolkit]:
    """Those in the usual places, and then whatever the search finds."""
    for parent in (ROOT / "usr/local", ROOT / "opt"):
        names = sorted(
            (name for name in names_in(parent) if name.startswith("cuda")), key=lambda n: n != "cuda"
        )
        yield from filter(None, (toolkit_of(look, parent / name / "bin/nvcc") for name in names))
    yield from filter(None, (toolkit_of(look, each) for each in look.find("nvcc".__eq__)))


def torch_of(look: Look, launch: Launch) -> Torch | None:
    found = copies(launch.folders, "torch", launch.python)
    return torch_in(look, found[0][0]) if found else None


def torch_in(look: Look, site: Path) -> Torch | None:
    def setting(name: str) -> str:
        return _first(look, site / "torch/version.py", rf"""^{name}\b[^=\n]*= *['"]([^'"]+)""")

    if not (version := setting("__version__")):
        return None
    rocm = re.search(r"\+rocm(\d+\.\d+)", version) or re.match(r"(\d+\.\d+)", setting("hip"))
    cuda = setting("cuda")
    platform = "rocm" if rocm else "cuda" if cuda else "xpu" if setting("xpu") or "+xpu" in version else "cpu"
    return Torch(site / "torch", version.partition("+")[0], platform, rocm[1] if rocm else cuda)


def _first(look: Look, file: Path, pattern: str) -> str:
    found = re.search(pattern, look.read(file).decode(errors="replace"), re.MULTILINE)
    return found[1] if found else ""
