"""Where a header is, and the folders that the compiler must search to use it."""

import os
import platform
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from logsense.knowledge.probing import Sight
from logsense.machine.look import Look
from logsense.machine.probes import loading
from logsense.machine.probes.project_files import in_project, own_files
from logsense.machine.probes.sights import (
    absent,
    listed,
    names_in,
    real,
    search_path,
    sight,
    text_of,
)

_DIRECTIVE = re.compile(r'^[ \t]*#[ \t]*(?:(if)|(endif)|include[ \t]*[<"]([\w+./-]+\.\w+)[>"])', re.MULTILINE)
_STANDARD = ("stdio.h", "stddef.h", "string.h", "time.h", "errno.h", "cstdio", "node.h")
# Every project has headers of these names, so another project's copy is not the one that is meant.
_COMMON = re.compile(r"(?:config|version|common|utils?|types|defs|log|debug|platform|export|api)\.h\w*")
_TEMPLATES = (".in", ".cmake", ".cmakein", ".cmake.in")
_MOST_READ = 40


def probe(look: Look, name: str, user: str | None = None) -> Sight:
    """`user` is the file that includes it."""
    wanted = PurePosixPath(name.replace("\\", "/"))
    if wanted.is_absolute() or ".." in wanted.parts or not wanted.parts:
        return Sight()
    source = look.folder / user if user else None
    if seen := next((each / wanted for each in _searched(look) if os.path.isfile(each / wanted)), None):
        return sight("searched", f"{seen} is where the system's compiler looks.", file=seen)
    own = list(_folders_with(look, wanted, own_files(look, wanted.name.__eq__)))
    folders = own or list(islice(_folders_with(look, wanted), 1))
    if not folders:
        return _nearly(look, wanted)
    near = real(source or look.folder)
    folder = max(folders, key=lambda each: len(os.path.commonpath([each, near])))
    others = [each / wanted for each in folders if look.read(each / wanted) != look.read(folder / wanted)]
    more = _also_needed(look, folder, [folder / wanted, *filter(None, [source])])
    libraries = _libraries_beside(folder)
    return sight(
        "elsewhere",
        f"{wanted} is in {folder}.",
        (more and f"Other headers that it or its user includes are in {listed(more)}.") or "",
        (others and f"Copies that differ from it: {listed(others)}.") or "",
        file=folder / wanted,
        folder=folder,
        folders=search_path([folder, *more]),
        libraries=libraries,
    )


def _searched(look: Look) -> list[Path]:
    system = ("/usr/local/include", f"/usr/include/{platform.machine()}-linux-gnu", "/usr/include")
    compilers = [folder / "include" for folder in loading.linker_folders() if "gcc" in folder.parts]
    return [*look.folders_in("CPATH"), *map(Path, system), *compilers]


def _folders_with(look: Look, wanted: PurePosixPath, among: list[Path] | None = None) -> Iterator[Path]:
    for path in look.find(wanted.name.__eq__) if among is None else among:
        if path.parts[-len(wanted.parts) :] != wanted.parts or not os.path.isfile(path):
            continue
        folder = path.parents[len(wanted.parts) - 1]
        if in_project(look, folder) or _is_offered(folder, wanted):
            yield folder


def _is_offered(folder: Path, wanted: PurePosixPath) -> bool:
    """Not another program's private header, nor in a folder that would hide the standard ones."""
    if _COMMON.fullmatch(str(wanted)) or any(os.path.exists(folder / name) for name in _STANDARD):
        return False
    is_installed = folder.parts[1:2] == ("usr",) or "site-packages" in folder.parts
    reach = 3 if len(wanted.parts) > 1 or folder.name in ("serial", "openmpi", "mpich") else 2
    return not is_installed or "include" in folder.parts[-reach:]


def _also_needed(look: Look, first: Path, queue: list[Path]) -> list[Path]:
    """The compiler stops at the first header that it lacks, so the next ones are looked for now."""
    known, more, seen = [first, *_searched(look)], list[Path](), set[str]()
    for index, path in enumerate(queue):
        for name in _always_included(text_of(look, path)) if index < _MOST_READ else ():
            if name in seen or ".." in name or name.startswith("/"):
                continue
            seen.add(name)
            folder = next(
                (each for each in (path.parent, *more, *known) if os.path.isfile(each / name)), None
            )
            if not folder and (folder := next(_folders_with(look, PurePosixPath(name)), None)):
                more.append(folder)
            if folder and folder not in known[1:]:
                queue.append(folder / name)
    return more


def _always_included(text: str) -> Iterator[str]:
    """Outside any condition but the include guard."""
    depth = -1 if re.search(r"^#\s*ifndef\s+(\w+)\s*\n#\s*define\s+\1\b", text, re.MULTILINE) else 0
    for opens, closes, name in _DIRECTIVE.findall(text):
        depth += bool(opens) - bool(closes)
        if name and depth <= 0:
            yield name


def _libraries_beside(folder: Path) -> Path | None:
    """The library folder of the same installation, which the linker will want next."""
    prefix = next((each.parent for each in (folder, folder.parent) if each.name == "include"), None)
    for libraries in (prefix / "lib", prefix / "lib64") if prefix and prefix != Path("/usr") else ():
        files = (libraries / name for name in names_in(libraries) if name.endswith((".so", ".a")))
        if any(not loading.flaw(path, loading.processor_for(None), to_link=True) for path in files):
            return libraries
    return None


def _nearly(look: Look, wanted: PurePosixPath) -> Sight:
    lower = wanted.name.lower()
    names = {lower, *(lower + suffix for suffix in _TEMPLATES)}
    for path in own_files(look, lambda name: name.lower() in names):
        if not os.path.isfile(path):
            continue
        if path.name.lower() != lower:
            return sight("template", f"There is no {wanted} yet, only its template {path}.", file=path)
        is_case = str(path).lower().endswith(f"/{str(wanted).lower()}")
        return sight("other-case" if is_case else "moved", f"There is no {wanted}, but {path}.", file=path)
    return absent(look, f"usable {wanted}")
