"""Where a CMake package is: its configuration file, or else the files that its Find module wants."""

import os
import re
from pathlib import Path

from logsense.knowledge.probing import Sight
from logsense.knowledge.versions import version_parts
from logsense.machine.look import Look
from logsense.machine.probes import buildfiles, loading
from logsense.machine.probes.project_files import in_project, own_files
from logsense.machine.probes.sights import absent, listed, names_in, search_path, sight, text_of

_BELOW_PREFIX = re.compile(r"/(?:lib\w*(?:/[\w-]+-linux-\w+)?|share)/(?:cmake/[^/]+|[^/]+(?:/cmake)?)$")
_SYSTEM = (Path("/usr"), Path("/usr/local"), Path("/"))


def probe(look: Look, name: str, version: str | None = None, kind: str = "config") -> Sight:
    """`kind` is module where a Find module ran and failed: a configuration file would then not be read."""
    if kind == "module":
        return _for_module(look, name)
    refused: list[tuple[str, str, Path]] = []
    for path in _configurations(look, name):
        has, fits = _version(look, path, version)
        if not fits:
            refused.append(("other-version", f"{path} is of version {has or 'unknown'}.", path))
        elif lacking := _lacking(look, path):
            refused.append(("broken", f"{path} names {lacking}, which is not there or not usable.", path))
        elif _prefix(path) in _SYSTEM:
            refused.append(("searched", f"{path} is where CMake looks by default.", path))
        else:
            prefixes = _with_dependencies(look, path)
            return sight(
                "elsewhere",
                f"{path.name}{f', of version {has},' if has else ''} is in {path.parent}.",
                (len(prefixes) > 1 and f"Packages that it depends on are in {listed(prefixes[1:])}.") or "",
                file=path,
                folder=path.parent,
                prefixes=search_path(prefixes),
            )
    if modules := own_files(look, f"Find{name}.cmake".__eq__):
        build = buildfiles.cmake_build(look)
        return sight("module", f"The project has {modules[0]}.", folder=modules[0].parent, **build)
    if not refused or look.ran_out:
        return absent(look, f"{name}Config.cmake or {name.lower()}-config.cmake")
    return sight(refused[0][0], *(each[1] for each in refused[:3]), file=refused[0][2])


def _configurations(look: Look, name: str) -> list[Path]:
    """Installed ones first: the copy in a package's build folder often cannot be used."""
    found = filter(
        os.path.isfile, look.find({f"{name}Config.cmake", f"{name.lower()}-config.cmake"}.__contains__)
    )
    return sorted(
        (path for path in found if "CMakeFiles" not in path.parts), key=lambda p: _prefix(p) == p.parent
    )


def _prefix(path: Path) -> Path:
    """CMake also takes the file's own folder as a prefix."""
    below = _BELOW_PREFIX.search(str(path.parent))
    name = re.sub(r"(?:Config|-config)\.cmake$", "", path.name).lower()
    is_usual = below and any(part.lower().startswith(name) for part in below[0].split("/"))
    return Path(str(path.parent)[: below.start()] or "/") if below and is_usual else path.parent


def _version(look: Look, path: Path, wanted: str | None) -> tuple[str, bool]:
    text = "".join(
        text_of(look, path.with_name(path.stem + end)) for end in ("Version.cmake", "-version.cmake")
    )
    found = re.search(r'(?i)set ?\(\s*PACKAGE_VERSION\s+"?(\d[\w.]*)', text)
    has, needs = version_parts(found[1] if found else ""), version_parts(wanted or "")
    if not needs or not found or not has:
        return found[1] if found else "", not needs or bool(text)
    same = 2 if "CVF_VERSION_MINOR" in text else 1 if "VERSION_MAJOR" in text else 0
    return found[1], (*has, 0, 0, 0) >= needs and has[:same] == (*needs, 0)[:same]


def _lacking(look: Look, path: Path) -> str | None:
    """A file that an exported target names, and that is gone or for another processor."""
    prefix = _prefix(path)
    if re.search(r"@PACKAGE_INIT@", text := text_of(look, path)):
        return "@PACKAGE_INIT@"
    for name in re.findall(r'^include ?\("?\$\{CMAKE_CURRENT_LIST_DIR\}/([\w.+-]+)"?\)', text, re.MULTILINE):
        if not os.path.exists(path.parent / name):
            return str(name)
    for name in names_in(path.parent)[:40] if prefix != path.parent else ():
        text = text_of(look, path.parent / name)
        for below in re.findall(r'IMPORTED_LOCATION\w* "\$\{_IMPORT_PREFIX\}/([^"$]+)"', text):
            flaw = loading.flaw(prefix / below, loading.processor_for(None), to_link=True)
            if flaw == "other-processor" or not os.path.exists(prefix / below):
                return str(prefix / below)
    return None


def _with_dependencies(look: Look, first: Path) -> list[Path]:
    queue, seen = [first], set[str]()
    for path in queue:
        for name in re.findall(r"^\s*find_dependency ?\(\s*([\w+.-]+)", text_of(look, path), re.MULTILINE):
            found = [] if name in seen else _configurations(look, name)
            seen.add(name)
            if found and not any(_prefix(each) in (*_SYSTEM, _prefix(first)) for each in found):
                queue.append(found[0])
    return list(dict.fromkeys(map(_prefix, queue)))


def _for_module(look: Look, name: str) -> Sight:
    """A prefix with a header and a library that the module asks for."""
    module = next(look.find(f"Find{name}.cmake".__eq__), None)
    text = re.sub(r"#.*", "", text_of(look, module)) if module else ""
    headers = _words(text, r"find_path ?\(", r"[\w+./-]+\.h\w*")
    libraries = _words(text, r"(?:find_library ?\(|set ?\(\w+_NAMES\b)", r"[\w+.-]+") | {name.lower()}
    files = {f"lib{each}{end}" for each in libraries for end in (".so", ".a")}
    for path in look.find(files.__contains__):
        prefix = next((each.parent for each in path.parents[:2] if each.name in ("lib", "lib64")), None)
        if (
            not prefix
            or prefix in _SYSTEM
            or loading.flaw(path, loading.processor_for(None)) not in (None, "stub")
        ):
            continue
        include = prefix / "include"
        roots = [include, *(include / each for each in names_in(include) if name.lower() in each.lower())]
        header = next(
            (root / each for each in sorted(headers) for root in roots if os.path.isfile(root / each)), None
        )
        if header or (not headers and os.path.isdir(include)):
            seen = f"{listed(filter(None, [path, header]))}: this is what Find{name}.cmake looks for."
            return sight("elsewhere", seen, file=path, folder=path.parent, prefixes=prefix)
    is_read = module and "find_library" in text and (headers or in_project(look, module))
    return absent(look, f"other installation of {name}") if is_read else Sight()


def _words(text: str, call: str, word: str) -> set[str]:
    """The lower-case arguments of such calls, up to those that say where to look."""
    calls = (
        re.split(r"\b(?:HINTS|PATHS|PATH_SUFFIXES|DOC)\b", each)[0]
        for each in re.findall(rf"(?i){call}([^)]*)", text)
    )
    words = (each.strip('"') for arguments in calls for each in arguments.split())
    return {each for each in words if re.fullmatch(word, each) and not each.isupper()}
