"""Where Python would find a module, and which package installed it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from logsense.machine.look import Look
from logsense.machine.probes.interpreters import Interpreter, names_in
from logsense.machine.probes.processors import other_processor

_EXTENSION = re.compile(r"(\w+)\.(?:cpython-(\d)(\d+t?)[dm]*(?:-[\w-]+)?\.|abi3\.)?so")


class Package(NamedTuple):
    name: str
    version: str
    folder: Path  # of its metadata


def built_for(file: Path) -> str | None:
    """The Python version in an extension's name."""
    found = _EXTENSION.fullmatch(file.name)
    return f"{found[2]}.{found[3]}" if found and found[2] else None


def is_named(name: str, module: str) -> bool:
    found = _EXTENSION.fullmatch(name) if name.endswith(".so") else None
    return found[1] == module if found else name in (module, f"{module}.py")


def extensions_in(folder: Path, module: str) -> list[Path]:
    """For any Python. `module` may be dotted."""
    *packages, last = module.split(".")
    folder = folder.joinpath(*packages)
    return [folder / name for name in names_in(folder) if name.endswith(".so") and is_named(name, last)]


def module_in(folder: Path, module: str, python: Interpreter) -> Path | None:
    """Its file, or its folder where that has no __init__.py."""
    path = folder.joinpath(*module.split("."))
    compiled = (each for each in extensions_in(folder, module) if _loads(each, python))
    files = (path / "__init__.py", *compiled, Path(f"{path}.py"), Path(f"{path}.pyc"))
    return next(filter(os.path.isfile, files), path if os.path.isdir(path) else None)


def copies(folders: list[Path], module: str, python: Interpreter) -> list[tuple[Path, Path]]:
    """Each folder that has it, with the file; the one that Python takes is the first."""
    different = {os.path.realpath(folder): folder for folder in folders[::-1]}
    kept = [folder for folder in dict.fromkeys(folders) if folder in different.values()]
    found = [(folder, file) for folder in kept if (file := module_in(folder, module, python))]
    return sorted(found, key=lambda pair: pair[1].is_dir())


def is_for_other_python(file: Path, python: Interpreter) -> bool:
    """Whether a package's compiled parts are all for another version."""
    folder = file.parent if file.name == "__init__.py" else file
    inner = [folder / name for name in names_in(folder)[:200]]
    files = [*inner, *(each / name for each in inner for name in names_in(each))]
    versions = set(filter(None, map(built_for, files)))
    return bool(versions) and python.version not in versions


def defines(look: Look, file: Path, name: str) -> bool:
    """By the look of its text: a definition, an assignment, an import, or a submodule."""
    if file.name == "__init__.py" and any(is_named(each, name) for each in names_in(file.parent)):
        return True
    word = re.escape(name)
    forms = rf"^\s*(?:(?:async )?def|class) {word}\b|^\s*{word}\s*[:=,]"
    forms += rf"|^\s*(?:from|import) .*[ (]{word}\b(?!\.| import)"
    return bool(re.search(forms, look.read(file).decode(errors="replace"), re.MULTILINE))


def packages_in(folder: Path) -> Iterator[Package]:
    for name in names_in(folder):
        if found := re.fullmatch(r"(.+?)-(\d[^-]*?)(?:-py.*)?\.(?:dist|egg)-info", name):
            yield Package(re.sub(r"[_.]", "-", found[1].lower()), found[2], folder / name)


def owner(look: Look, folder: Path, module: str) -> Package | None:
    top, packages = module.partition(".")[0], list(packages_in(folder))
    listed = re.compile(rb"^%b(?:[/.]|$)" % re.escape(top.encode()), re.MULTILINE)
    named = [each for each in packages if each.name == top.lower().replace("_", "-")]
    lists = (
        (each, look.read(each.folder / file)) for file in ("top_level.txt", "RECORD") for each in packages
    )
    return named[0] if named else next((each for each, text in lists if listed.search(text)), None)


def _loads(extension: Path, python: Interpreter) -> bool:
    return built_for(extension) in (None, python.version) and not other_processor(python.look, extension)
