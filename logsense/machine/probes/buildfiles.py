"""The place in a project's build files where one more input can be added to a link."""

import os
import re
from pathlib import Path

from logsense.machine.look import Look
from logsense.machine.probes.project_files import cmake_source, in_project, own_files
from logsense.machine.probes.sights import real, text_of

_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_LINKS = re.compile(r"\t.*(?:\s-o\s?\S|\$[({](?:LD)?LIBS[)}])")
_NOT_ONE_LINK = re.compile(r"\s-c\s|[;|&>#]|\\$")


def cmake_build(look: Look) -> dict[str, Path]:
    """The project's build folder that was configured last, and the top file of its source."""
    caches = filter(os.path.isfile, own_files(look, "CMakeCache.txt".__eq__))
    builds = {cache: source for cache in caches if (source := cmake_source(look, cache))}
    # A dependency that is built on the side has a source folder further down.
    order = sorted(builds, key=lambda cache: (len(builds[cache].parts), -os.path.getmtime(cache)))
    for cache in order:
        if os.path.isfile(lists := builds[cache] / "CMakeLists.txt") and in_project(look, lists):
            return {"cmake_build": shortest(look, cache.parent), "cmake_lists": shortest(look, lists)}
    return {}


def make_recipe(look: Look, rule: str | None) -> dict[str, object]:
    """`rule` is how make names a failed recipe: Makefile:7, or <builtin>."""
    name, _, row = (rule or "").rpartition(":")
    if rule == "<builtin>":
        own = next((name for name in _MAKEFILES if os.path.isfile(look.folder / name)), None)
        return {"makefile": own, "rule": "builtin", "uses_cxx": own and "yes"}
    if not row.isdecimal() or not int(row):
        return {}
    fitting = []
    for path in own_files(look, Path(name).name.__eq__):
        line = "".join(text_of(look, path).split("\n")[int(row) - 1 : int(row)])
        if _LINKS.match(line) and not _NOT_ONE_LINK.search(line):
            fitting.append(path)
    if len(fitting) != 1:
        return {}
    makefile = shortest(look, fitting[0])
    uses_cxx = str(makefile) in _MAKEFILES and re.search(r"\$[({]CXX[)}]", text_of(look, fitting[0]))
    return {"makefile": makefile, "row": row, "rule": "own", "uses_cxx": uses_cxx and "yes"}


def shortest(look: Look, path: Path) -> Path:
    folder = real(look.folder)
    return path.relative_to(folder) if path.is_relative_to(folder) else path
