"""Where a program is that is not on PATH, also a compiler."""

import os
import re
import shutil
from pathlib import Path

from logsense.knowledge.probing import Sight
from logsense.knowledge.versions import version_parts
from logsense.machine.look import Look
from logsense.machine.probes import loading
from logsense.machine.probes.binaries import identify
from logsense.machine.probes.sights import (
    absent,
    listed,
    names_in,
    real,
    search_path,
    sight,
)

_COMPILERS = {"c": ("gcc", "clang", "cc"), "cxx": ("g++", "clang++", "c++")}
_PROGRAM_FOLDERS = ("bin", "sbin", "tools", "scripts")


def probe(look: Look, name: str, version: str | None = None, kind: str = "program") -> Sight:
    """`kind` is program, compiler (`name` is C or CXX) or newer (than `version`)."""
    if kind == "compiler":
        return _compiler(look, _COMPILERS.get(name.lower(), ()))
    name = Path(name).name
    name = name.lower() if name in ("CMake", "Ninja", "Cargo") else name  # as sentences spell them
    if kind == "newer":
        return _newer(look, name, version_parts(version or ""))
    if found := _on_path(look, name):
        return sight("searched", f"{found} is on this shell's PATH.", file=found)
    copies = _copies(look, name, until_usable=True)
    if path := next((path for path, flaw in copies.items() if not flaw), None):
        return sight(
            "elsewhere", f"{name} is in {path.parent}, which is not on PATH.", file=path, folder=path.parent
        )
    return _unusable(look, name, copies)


def _on_path(look: Look, name: str) -> Path | None:
    found = shutil.which(name, path=search_path(look.folders_in("PATH")))
    return Path(found) if found else None


def _copies(look: Look, name: str, *, until_usable: bool = False) -> dict[Path, str | None]:
    """Each with its flaw. A file of that name that is not meant to be run, such as a completion, is none."""
    copies = {}
    for path in look.find(name.__eq__):
        is_meant = path.parent.name in _PROGRAM_FOLDERS or (
            os.access(path, os.X_OK) and path.parts[1] != "usr"
        )
        if is_meant and not os.path.isdir(path):
            copies[path] = _flaw(look, path)
            if until_usable and not copies[path]:
                break
    return copies


def _flaw(look: Look, path: Path) -> str | None:
    if not os.path.isfile(path):
        return "is a link that leads nowhere"
    identity = identify(path)
    if identity and identity.processor != loading.processor_for(None):
        return f"is for {identity.processor}"
    first = look.read(path, 300).partition(b"\n")[0].decode(errors="replace")
    words = first[2:].replace("\t", " ").split(" ") if first.startswith("#!") else []
    if (interpreter := next(filter(None, words), None)) and not os.path.isfile(interpreter):
        return f"needs the interpreter {interpreter!r}, which is gone"
    if not os.access(path, os.X_OK):
        return "is not executable" if identity or words else "is no program"
    return None


def _unusable(look: Look, name: str, copies: dict[Path, str | None]) -> Sight:
    checked = [f"{path} {flaw}." for path, flaw in list(copies.items())[:3]]
    if path := next((path for path, flaw in copies.items() if flaw == "is not executable"), None):
        return sight("not-executable", *checked, file=path, folder=path.parent)
    numbered = re.compile(re.escape(name) + r"(?:-\d[\d.]*|3)")
    others = [
        each / other
        for each in look.folders_in("PATH")
        for other in names_in(each)
        if numbered.fullmatch(other)
    ]
    if others := [path for path in others if not _flaw(look, path)]:
        newest = max(others, key=lambda path: version_parts(path.name[len(name) :].lstrip("-")) or ())
        seen = f"PATH has no {name}, but {listed(path.name for path in others)}."
        return sight("numbered", seen, *checked, file=newest, name=name)
    if not checked or look.ran_out:
        return absent(look, f"program named {name}", *checked)
    return sight("broken", *checked, file=next(iter(copies)))


def _compiler(look: Look, names: tuple[str, ...]) -> Sight:
    """Also with a release after its name, or with this machine's triplet before it, as conda's have."""
    triplet = re.escape(loading.processor_for(None)) + r"-(?:\w+-)?linux-gnu-"
    pattern = re.compile(rf"(?:{triplet})?(?:{'|'.join(map(re.escape, names))})(?:-\d+)?")
    on_path = (
        each / name for each in look.folders_in("PATH") for name in names_in(each) if pattern.fullmatch(name)
    )
    for group in (on_path, look.find(pattern.fullmatch)) if names else ():
        for path in group:
            if path.parent.name == "bin" and not _flaw(look, path):
                return sight("elsewhere", f"{path} is a compiler for it.", file=path, folder=path.parent)
    return absent(look, " or ".join(names[:2])) if names else Sight()


def _newer(look: Look, name: str, needed: tuple[int, ...] | None) -> Sight:
    """The release is read from the name of the program's data folder, such as share/cmake-3.28."""
    for path, flaw in _copies(look, name).items() if needed else ():
        folders = [
            each for each in names_in(real(path).parent.parent / "share") if each.startswith(name + "-")
        ]
        has = max(filter(None, (version_parts(each[len(name) + 1 :]) for each in folders)), default=None)
        if has and needed and has >= needed[:2] and not flaw and path != _on_path(look, name):
            release = ".".join(map(str, has))
            return sight(
                "elsewhere",
                f"{path} is of release {release}.",
                file=path,
                folder=path.parent,
                version=release,
            )
    return Sight()
