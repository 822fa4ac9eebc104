"""Another environment or folder that has a module, and how to get at it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from logsense.machine.look import Look
from logsense.machine.probes.interpreters import (
    Interpreter,
    interpreter_in,
    interpreter_named,
    is_environment_mark,
    known_interpreters,
    names_in,
)
from logsense.machine.probes.python_launch import Launch
from logsense.machine.probes.python_modules import (
    copies,
    defines,
    is_for_other_python,
    is_named,
    module_in,
    packages_in,
)

_STAND_INS = {"fixtures", "testdata", "test_data", "mocks", "stubs", "typeshed", "_vendor", "Trash"}
_SHARED_PREFIXES = (Path("/usr"), Path("/usr/local"))  # to put these first on PATH changes too much
_LIBRARY = re.compile(r"(.*)/lib(?:64)?/python(\d[\d.]*t?)(/.*)?")


class Wanted(NamedTuple):
    module: str
    attribute: str = ""

    @property
    def top(self) -> str:
        return self.module.partition(".")[0]

    def file_in(self, folder: Path, python: Interpreter) -> Path | None:
        file = module_in(folder, self.module, python)
        if file and file.is_dir() and not any(name.endswith((".py", ".so")) for name in names_in(file)):
            return None
        return file if file and (not self.attribute or defines(python.look, file, self.attribute)) else None


class Holder(NamedTuple):
    folder: Path
    file: Path
    python: Interpreter | None = None  # None for a folder that no interpreter searches


def holders(look: Look, launch: Launch, wanted: Wanted) -> Iterator[Holder]:
    """The nearest first."""
    searched = {folder.resolve() for folder in launch.folders}
    copied = []  # what a build left is older than the source beside it
    for path in look.find(lambda name: is_environment_mark(name) or is_named(name, wanted.top)):
        if is_environment_mark(path.name):
            if "pipx" not in path.parts:
                yield from _in_interpreter(interpreter_in(look, path.parent), launch, wanted)
        elif path.parent not in searched and (holder := _in_folder(look, path.parent, launch, wanted)):
            if "build" in path.parts[-3:-1] and holder.file.suffix == ".py":
                copied.append(holder)
            else:
                yield holder
    yield from copied
    for python in known_interpreters(look):
        yield from _in_interpreter(python, launch, wanted)


def way_to(look: Look, launch: Launch, other: Interpreter) -> dict[str, object]:
    """The fields that say how the same command comes to run the other interpreter."""
    folder, script = other.python.parent, launch.script
    is_own = bool(
        script and script.is_relative_to(look.project) and script.parent != launch.python.python.parent
    )
    is_tool = launch.by == "shebang" and script and not is_own and script.parent in look.folders_in("PATH")
    word = script.name if script and is_tool else launch.word

    def starts_it(name: str) -> bool:
        found = interpreter_named(look, name)
        return found is not None and found.is_same(other)

    is_there = bool(word) and (os.path.exists(folder / word) if is_tool else starts_it(f"{folder}/{word}"))
    if launch.by == "shebang" and not launch.word and is_own and starts_it(f"{folder}/python3"):
        way = "shebang"
    elif is_there and other.prefix not in _SHARED_PREFIXES:
        way = "activate" if other.activate else "path"
    else:
        way = "call"
    return {
        "way": way,
        "other": other.python,
        "other_version": other.version,
        "other_kind": other.kind,
        "other_is_usual": "yes" if starts_it("python3") else None,
        "environment": other.prefix,
        "bin": folder,
        "activate": other.activate,
    }


def _in_interpreter(python: Interpreter | None, launch: Launch, wanted: Wanted) -> Iterator[Holder]:
    if python is None or python.is_same(launch.python) or python.version[0] != launch.python.version[0]:
        return
    folders = [*python.library, *python.sites]
    found = copies(folders, wanted.top, python)
    file = wanted.file_in(found[0][0], python) if found else None
    # The rest of the program must be there too.
    if file and all(copies(folders, package, python) for package in launch.packages):
        yield Holder(found[0][0], file, python)


def _in_folder(look: Look, folder: Path, launch: Launch, wanted: Wanted) -> Holder | None:
    is_near = folder.is_relative_to(look.project)
    parts = folder.relative_to(look.project).parts if is_near else folder.parts[-3:]
    if _STAND_INS.intersection(parts) or (folder != look.folder and os.path.isfile(folder / "__init__.py")):
        return None
    # Of library folders only that of `pip install --prefix`, which belongs to no interpreter.
    if library := _LIBRARY.fullmatch(str(folder)):
        prefix = Path(library[1].removesuffix("/local"))
        is_taken = any(is_environment_mark(name) for name in names_in(prefix)) or interpreter_in(look, prefix)
        if is_taken or library[2] != launch.python.version or library[3] != "/site-packages":
            return None
    file = wanted.file_in(folder, launch.python)
    if not file or is_for_other_python(file, launch.python):
        return None
    # Far from the project, a bare folder or a script may well share the name by chance.
    is_loose = file.is_dir() or (file.suffix == ".py" and file.parent == folder)
    is_close = is_near or any(folder.is_relative_to(each) for each in _surroundings(look))
    if (file.is_dir() and not is_near) or (is_loose and not is_close and not any(packages_in(folder))):
        return None
    return Holder(folder, file)


def _surroundings(look: Look) -> list[Path]:
    return [look.project.parent, Path(look.variables.get("HOME") or look.project), Path("/opt")]
