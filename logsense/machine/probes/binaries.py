"""ELF files and archives of them, read and never loaded."""

import mmap
import os
import stat
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

Bytes = bytes | mmap.mmap
_ELF, _ARCHIVE = b"\x7fELF", b"!<arch>\n"
_MEMBER_HEADER = 60
_KINDS = {1: "object", 2: "program", 3: "shared"}
_PROCESSORS = {3: "x86", 20: "ppc", 21: "ppc64", 22: "s390x", 40: "arm", 62: "x86_64", 183: "aarch64"}
_PROCESSORS |= {243: "riscv64"}
_ALL_SYMBOLS, _DYNAMIC, _EXPORTED, _VERSIONS = 2, 6, 11, 0x6FFFFFFD  # types of section
# For 32 and for 64 bits.
_SECTION_LAYOUTS = {1: ("32xI10xHH", "4xI8xIII"), 2: ("40xQ10xHH", "4xI16xQQI")}
_SYMBOL_LAYOUTS = {1: "I8xBxH", 2: "IBxH16x"}  # name, binding and type, section
_WEAK = 2
_NO_SYMBOLS = (3, 4)  # the types for the name of a section and of a source file


class Identity(NamedTuple):
    kind: str  # object, program, shared or archive
    processor: str


class Dynamic(NamedTuple):
    """What the loader reads from a program or a shared library."""

    soname: str = ""
    needed: tuple[str, ...] = ()
    rpath: tuple[str, ...] = ()
    runpath: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()  # the symbol versions that it defines


class Symbol(NamedTuple):
    name: str
    is_visible: bool = True  # not if it is static or hidden


def identify(path: Path) -> Identity | None:
    """None for any other file, and for a link that leads nowhere."""
    with _mapped(path) as data:
        if data[:8] != _ARCHIVE:
            return _identity(data[:20])
        members = (_identity(data[start : start + 20]) for _, start, _ in _members(data))
        first = next(filter(None, members), None)
        return first and Identity("archive", first.processor)


def dynamic(path: Path) -> Dynamic:
    from elftools.elf.elffile import ELFFile

    tags: dict[str, tuple[str, ...]] = dict.fromkeys(("soname", "needed", "rpath", "runpath"), ())
    versions: list[str] = []
    # A damaged file makes the parser raise almost anything.
    with _mapped(path) as data, suppress(Exception):
        elf: Any = ELFFile(cast("BinaryIO", data))
        for index, (kind, _, _, _) in enumerate(_sections(data)):
            if kind == _VERSIONS:
                versions += [next(names).name for _, names in elf.get_section(index).iter_versions()]
            for tag in elf.get_section(index).iter_tags() if kind == _DYNAMIC else ():
                if (name := str(tag.entry.d_tag).removeprefix("DT_").lower()) in tags:
                    tags[name] += tuple(getattr(tag, name).split(":"))
    soname = "".join(tags["soname"][:1])
    return Dynamic(soname, tags["needed"], tags["rpath"], tags["runpath"], tuple(versions))


def symbols(path: Path, word: str = "", *, defined: bool = True) -> list[Symbol]:
    """The definitions whose names hold `word`, or else the uses. An archive gives those in its index.

    A search reads a thousand files, and pyelftools takes a second for 10,000 symbols: so this unpacks them.
    """
    wanted, found = word.encode(), []
    with _mapped(path) as data, suppress(struct.error, IndexError, KeyError):
        if data[:8] == _ARCHIVE:
            return [Symbol(name.decode(errors="replace")) for name in _indexed(data, wanted)]
        sections, identity = _sections(data), _identity(data[:20])
        for kind, start, size, link in sections:
            if kind not in (_ALL_SYMBOLS, _EXPORTED):
                continue
            _, first, length, _ = sections[link]
            if data.find(wanted, first, first + length) < 0:
                continue
            names, rows = data[first : first + length], data[start : start + size]
            is_offered = kind == _EXPORTED or (identity and identity.kind == "object")
            for offset, info, place in struct.iter_unpack(_order(data) + _SYMBOL_LAYOUTS[data[4]], rows):
                name = names[offset : names.find(b"\0", offset)] if bool(place) is defined else b""
                is_local = info >> 4 == 0
                if not defined and info >> 4 == _WEAK:
                    continue
                if name and wanted in name and info & 15 not in _NO_SYMBOLS and (is_offered or is_local):
                    found.append(Symbol(name.decode(errors="replace"), not is_local))
    return found


def _order(data: Bytes) -> str:
    return ">" if data[5] == 2 else "<"


def _identity(head: bytes) -> Identity | None:
    if len(head) < 20 or head[:4] != _ELF:
        return None
    kind, machine = struct.unpack(_order(head) + "HH", head[16:20])
    return Identity(_KINDS.get(kind, "other"), _PROCESSORS.get(machine, f"processor {machine}"))


def _members(data: Bytes) -> Iterator[tuple[bytes, int, int]]:
    position = len(_ARCHIVE)
    while (size := data[position + 48 : position + 58].strip()).isdigit():
        yield data[position : position + 16].strip(), position + _MEMBER_HEADER, int(size)
        position += _MEMBER_HEADER + int(size) + int(size) % 2


def _indexed(data: Bytes, wanted: bytes) -> list[bytes]:
    name, start, size = next(_members(data), (b"", 0, 0))
    width = {b"/": 4, b"/SYM64/": 8}.get(name)
    if not width or data.find(wanted, start, start + size) < 0:
        return []
    count = int.from_bytes(data[start : start + width])
    return [each for each in data[start + width * (count + 1) : start + size].split(b"\0") if wanted in each]


def _sections(data: Bytes) -> list[tuple[int, int, int, int]]:
    """The type, start and size of each, and the section that holds its names."""
    if data[:4] != _ELF:
        return []
    header, row = (_order(data) + layout for layout in _SECTION_LAYOUTS[data[4]])
    start, step, count = struct.unpack_from(header, data)
    return [struct.unpack_from(row, data, start + step * index) for index in range(count)]


@contextmanager
def _mapped(path: Path) -> Iterator[Bytes]:
    """Empty for what is no plain file: opening a device or a pipe may do something, or never end."""
    data: Bytes = b""
    try:
        if stat.S_ISREG(os.stat(path).st_mode):
            with open(path, "rb") as file:
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError):
        pass
    try:
        yield data
    finally:
        if isinstance(data, mmap.mmap):
            data.close()
