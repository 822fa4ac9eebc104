"""The GPU architectures that a CUDA or HIP binary holds code for."""

import mmap
import re
import struct
from collections.abc import Callable, Iterator
from pathlib import Path

# The magic number, version 1 and a header of 16 bytes.
_FATBIN = struct.pack("<IHH", 0xBA55ED50, 1, 16)
_ENTRY = struct.Struct("<HHIQ12xI8xQ")  # kind, version, header size, size, architecture, flags
_KINDS = {1: "compute", 2: "sm"}
_ONE_CHIP = 1 << 20  # the flag behind sm_90a
_BUNDLE = b"__CLANG_OFFLOAD_BUNDLE__"
_BUNDLE_TARGET = re.compile(rb"amdgcn-amd-amdhsa-{1,2}(gfx[0-9a-z]+(?:-[0-9a-z]+){0,2})")
_STRIDE = 1 << 24


def architectures(file: Path, ran_out: Callable[[], bool]) -> list[str]:
    """Names such as sm_80, compute_86 (PTX) and gfx90a. None of them unless the whole file was read."""
    found: set[str] = set()
    try:
        with file.open("rb") as opened, mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as data:
            for start in range(0, len(data), _STRIDE):
                if ran_out():
                    return []
                for at in _places(data, _FATBIN, start):
                    found.update(_fatbin(data, at))
                for at in _places(data, _BUNDLE, start):
                    found.update(name.decode() for name in _BUNDLE_TARGET.findall(data[at : at + 4096]))
    except (OSError, ValueError):
        return []
    return sorted(found, key=lambda name: (name.startswith("compute"), len(name.rstrip("a")), name))


def runs_on(held: list[str], card: str) -> bool:
    """`card` is a compute capability such as 8.6, or a gfx name."""
    if card.startswith("gfx"):
        # gfx11-generic and gfx10-3-generic serve a family.
        families = tuple(name.removesuffix("-generic").replace("-", "") for name in held if "generic" in name)
        return card in held or card.startswith(families)
    number = int(card.replace(".", ""))
    for name in held:
        if not (parts := re.fullmatch(r"(sm|compute)_(\d+)(a?)", name)):
            continue
        built = int(parts[2])
        # Machine code runs within its major version, and PTX on any later card.
        fits = built <= number and (parts[1] == "compute" or built // 10 == number // 10)
        if built == number or (fits and not parts[3]):
            return True
    return False


def _places(data: mmap.mmap, mark: bytes, start: int) -> Iterator[int]:
    end = start + _STRIDE + len(mark) - 1
    while (start := data.find(mark, start, end)) >= 0:
        yield start
        start += len(mark)


def _fatbin(data: mmap.mmap, at: int) -> Iterator[str]:
    end = min(at + 16 + int.from_bytes(data[at + 8 : at + 16], "little"), len(data))
    at += 16
    while at + _ENTRY.size <= end:
        kind, _, header, size, number, flags = _ENTRY.unpack_from(data, at)
        if header < _ENTRY.size:
            return
        if kind in _KINDS and 10 <= number < 1000:
            yield f"{_KINDS[kind]}_{number}{'a' if flags & _ONE_CHIP else ''}"
        at += header + size
