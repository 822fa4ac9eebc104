"""The processor or system that a program's first bytes name."""

import platform
from pathlib import Path

from logsense.machine.look import Look

_MACHINES = {
    3: "i386",
    8: "mips",
    21: "ppc64le",
    22: "s390x",
    40: "arm",
    62: "x86_64",
    183: "aarch64",
    243: "riscv64",
    258: "loongarch64",
}
_SYSTEMS = {b"\xcf\xfa\xed\xfe": "macOS", b"\xca\xfe\xba\xbe": "macOS", b"MZ\x90\x00": "Windows"}


def this_processor() -> str:
    return {"arm64": "aarch64", "AMD64": "x86_64"}.get(platform.machine(), platform.machine())


def other_processor(look: Look, file: Path) -> str | None:
    """None where it is for this machine, or is no program."""
    start = look.read(file, 20)
    if start[:4] != b"\x7fELF" or len(start) < 20:
        return _SYSTEMS.get(start[:4]) if platform.system() == "Linux" else None
    name = _MACHINES.get(int.from_bytes(start[18:], "big" if start[5] == 2 else "little"))
    return name if name != this_processor() and this_processor() in _MACHINES.values() else None
