"""Where the dynamic loader and the linker look, in their order, and which files they could use."""

import os
import platform
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from logsense.machine.look import Look
from logsense.machine.probes.binaries import dynamic, identify
from logsense.machine.probes.sights import names_in, real, text_of

_SPELLINGS = {"amd64": "x86_64", "i686": "x86", "i386": "x86", "arm64": "aarch64", "armv7l": "arm"}
_SPELLINGS |= {"ppc64le": "ppc64", "powerpc64le": "ppc64"}
_CROSS_TOOL = re.compile(r"(aarch64|arm|riscv64|powerpc64le|s390x|i686)-")
_CONFIGURATION = Path("/etc/ld.so.conf")
_MOST_LOADED = 60


class Place(NamedTuple):
    folder: Path
    reason: str  # RPATH, LD_LIBRARY_PATH, RUNPATH, ld.so.conf, or the default path


class Loaded(NamedTuple):
    name: str
    place: Place | None  # None where the loader finds no file


def binary_named(look: Look, user: str | None) -> Path | None:
    """The program or library that a log names, by its path or only by its name."""
    if not user or _CROSS_TOOL.match(user):
        return None
    folders = [look.folder] if "/" in user else [*look.folders_in("PATH"), look.folder]
    found = next((folder / user for folder in folders if identify(folder / user)), None)
    # A relative path may start from a folder that the build went into.
    same_name = look.find(Path(user).name.__eq__) if not user.startswith("/") else ()
    found = found or next((path for path in same_name if identify(path)), None)
    return found and real(found)


def processor_for(binary: Path | None, user: str | None = None) -> str:
    if binary and (identity := identify(binary)):
        return identity.processor
    name = cross[1] if (cross := _CROSS_TOOL.match(user or "")) else platform.machine().lower()
    return _SPELLINGS.get(name, name)


def default_folders() -> list[Path]:
    triplet = f"{platform.machine()}-linux-gnu"
    names = (f"/lib/{triplet}", f"/usr/lib/{triplet}", "/lib64", "/usr/lib64", "/lib", "/usr/lib")
    return list(dict.fromkeys(real(Path(name)) for name in names))


def linker_folders() -> list[Path]:
    compilers = sorted(Path("/usr/lib/gcc").glob(f"{platform.machine()}-*/*"), reverse=True)
    return [*default_folders(), *compilers, Path("/usr/local/lib")]


def search_order(look: Look, binary: Path | None, program: Path | None = None) -> list[Place]:
    """An RPATH holds for all that a program loads, unless the file that asks has a RUNPATH."""
    own = _own_folders(binary, "RUNPATH")
    inherited = [] if own else [*_own_folders(binary, "RPATH"), *_own_folders(program, "RPATH")]
    return [
        *inherited,
        *(Place(folder, "LD_LIBRARY_PATH") for folder in look.folders_in("LD_LIBRARY_PATH")),
        *own,
        *(Place(folder, "ld.so.conf") for folder in _configured(look, _CONFIGURATION)),
        *(Place(folder, "the default path") for folder in default_folders()),
    ]


def taken_first(name: str, places: list[Place], processor: str) -> Place | None:
    return next((each for each in places if identify(each.folder / name) == ("shared", processor)), None)


def loaded_by(look: Look, program: Path) -> Iterator[Loaded]:
    """What ldd would list, with nothing run."""
    queue, seen, processor = [program], set[str](), processor_for(program)
    while queue and len(seen) < _MOST_LOADED:
        binary = queue.pop(0)
        places = search_order(look, binary, program)
        for name in dynamic(binary).needed:
            if name not in seen and "/" not in name:
                seen.add(name)
                yield Loaded(name, place := taken_first(name, places, processor))
                if place and real(place.folder) not in default_folders():
                    queue.append(place.folder / name)


def flaw(path: Path, processor: str, *, to_link: bool = False) -> str | None:
    """Why this copy of a library would not work, as a state."""
    identity = identify(path)
    if not identity:
        return "broken"
    if identity.processor != processor:
        return "other-processor"
    if not to_link and (identity.kind != "shared" or "stubs" in real(path).parts):
        return "stub"
    # Its folder on a search path would swap the C library of every program.
    has_libc = os.path.exists(path.parent / "libc.so.6") and real(path.parent) not in default_folders()
    return "other-system" if has_libc else None


def _own_folders(binary: Path | None, reason: str) -> list[Place]:
    if not binary:
        return []
    tags, origin = dynamic(binary), str(binary.parent)
    entries = tags.runpath if reason == "RUNPATH" else () if tags.runpath else tags.rpath
    expanded = (entry.replace("${ORIGIN}", origin).replace("$ORIGIN", origin) for entry in entries)
    return [Place(Path(os.path.abspath(entry)), reason) for entry in expanded]


def _configured(look: Look, path: Path) -> Iterator[Path]:
    for line in text_of(look, path).splitlines():
        words = line.partition("#")[0].split()
        if words[:1] == ["include"] and words[1:] and path == _CONFIGURATION:
            pattern = path.parent / words[1]
            for name in names_in(pattern.parent):
                yield from (
                    _configured(look, pattern.with_name(name)) if Path(name).match(pattern.name) else ()
                )
        elif words and words[0].startswith("/"):
            yield Path(words[0])
