"""Which interpreter ran, and how it was chosen."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from logsense.machine.commands import programs
from logsense.machine.look import Look
from logsense.machine.probes.interpreters import (
    PYTHON_NAME,
    Interpreter,
    interpreter_at,
    interpreter_in,
    interpreter_named,
)

_IN_LIBRARY = re.compile(
    r"(/.*?)(?:/local)?/lib(?:64)?/python(\d(?:\.\d+t?)?)/((?:site|dist)-packages/(\w+))?"
)
_HOW = {
    "traceback": "by the paths in the log",
    "command": "by the command",
    "shebang": "by the script's first line",
    "path": "being the first on PATH",
}


class Launch(NamedTuple):
    python: Interpreter
    by: str  # a key of _HOW
    word: str  # what was looked up on PATH; empty where a path was given
    script: Path | None
    start: Path  # the folder that Python puts first
    packages: frozenset[str]  # the installed ones in the traceback

    @property
    def added(self) -> list[Path]:
        return self.python.look.folders_in("PYTHONPATH")

    @property
    def folders(self) -> list[Path]:
        return [self.start, *self.added, *self.python.library, *self.python.sites]

    @property
    def sentence(self) -> str:
        return f"The interpreter is {self.python.python} (Python {self.python.version}), {_HOW[self.by]}."


def launches(look: Look, files: list[str]) -> list[Launch]:
    """The possible ones, the likeliest first. Nothing where the log's paths are of another machine."""
    files = (
        [file for file in files if not file.startswith("<")] if files[:1] != ["<string>"] else ["", *files]
    )
    inside = [found for file in files if (found := _IN_LIBRARY.match(file))]
    packages = frozenset(found[4] for found in inside if found[4])
    outer = files[0] if files else ""
    script = Path(os.path.normpath(look.folder / outer)) if outer and not _IN_LIBRARY.match(outer) else None
    if script and (PYTHON_NAME.fullmatch(script.name) or not os.path.isfile(script)):
        script = None
    # With -m, -c or a test runner, the outermost file that the log shows is not where Python started.
    is_main = script and not re.match(r"test_|conftest|__main__", script.name) and "-m" not in look.command
    start = script.resolve().parent if script and is_main else look.folder
    ways = list(_ways(look, script, was_executed="/./" in outer or outer.startswith("./")))
    shown = _shown(look, files, inside)
    if shown:
        ways = [way for way in ways if way[0] and way[0].is_same(shown)] or [(shown, "traceback", "")]
    elif sites := [Path(found[0]).parent for found in inside if found[4]]:
        ways = [way for way in ways if way[0] and sites[0] in (*way[0].sites, *look.folders_in("PYTHONPATH"))]
    elif inside:
        ways = [way for way in ways if way[0] and way[0].version == inside[0][2]]
    return [Launch(python, by, word, script, start, packages) for python, by, word in ways if python]


def _shown(look: Look, files: list[str], inside: list[re.Match[str]]) -> Interpreter | None:
    if files and PYTHON_NAME.fullmatch(Path(files[0]).name):
        return interpreter_at(look, Path(files[0]))
    # An installation's packages may be seen from an environment too, so only an environment's settle it.
    added = look.folders_in("PYTHONPATH")
    own = (found for found in inside if found[4] and Path(found[0]).parent not in added)
    named = (interpreter_in(look, Path(found[1]), found[2]) for found in own)
    return next((each for each in named if each and each.kind != "installation"), None)


def _ways(
    look: Look, script: Path | None, was_executed: bool
) -> Iterator[tuple[Interpreter | None, str, str]]:
    words = programs(look.command)[::-1]
    command = next(
        (word for word in words if PYTHON_NAME.fullmatch(Path(word).name)), words[0] if words else ""
    )
    if PYTHON_NAME.fullmatch(Path(command).name):
        yield interpreter_named(look, command), "command", "" if "/" in command else command
        return
    folders = [look.folder] if "/" in command else look.folders_in("PATH")
    program = next(filter(os.path.isfile, (folder / command for folder in folders)), None)
    on_path = (interpreter_named(look, name) for name in ("python3", "python"))
    ways = [(python, "path", name) for python, name in zip(on_path, ("python3", "python"), strict=True)]
    for file in filter(None, (script, program)):
        if os.access(file, os.X_OK) and (name := _python_of(look, file)):
            way = interpreter_named(look, name), "shebang", "" if "/" in name else name
            if file == program or (file == script and (was_executed or file.suffix != ".py")):
                yield way
                return
            ways.append(way)
    yield from ways


def _python_of(look: Look, script: Path) -> str | None:
    line = os.fsdecode(look.read(script, 300).partition(b"\n")[0])
    words = line[2:].split() if line.startswith("#!") else []
    return next((word for word in words if PYTHON_NAME.fullmatch(Path(word).name)), None)
