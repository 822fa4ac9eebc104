"""A step that adds a compiler flag, in the form that this log's build system obeys."""

import re
from collections.abc import Mapping

from logsense.knowledge.drivers import build_system
from logsense.knowledge.flags import Way, cmake_variable, spelt_out
from logsense.knowledge.schema import Language, StepTemplate
from logsense.reason.scope import Scope

_SOURCES: dict[Language, re.Pattern[str]] = {
    "c": re.compile(r"\.c:\d+"),
    "c++": re.compile(r"\.(?:cc|cpp|cxx|hpp|hh):\d+"),
}


def fitted(step: StepTemplate, scope: Scope) -> tuple[StepTemplate, Scope]:
    text = scope.log.lines.get(scope.line, "")
    languages = [each for each in step.languages if _SOURCES[each].search(text)] or step.languages
    way = _way(scope)
    if way in ("cmake", "meson") and (folder := _project(scope).get("build_folder")):
        scope = scope._replace(captures={**scope.captures, "build_folder": folder[0]})
        if way == "cmake" and not any("value" in _project(scope, name=cmake_variable(n)) for n in languages):
            way = "cmake-unset"
    return spelt_out(step, way, languages), scope


def _way(scope: Scope) -> Way:
    """pip and the like configure anew for each build, so there the environment counts."""
    drivers = scope.values("driver")
    system = build_system(drivers)
    if "bazel" in drivers:
        return "bazel"
    if system == "cmake":
        return "cmake"
    if system == "meson":
        return "meson"
    is_old_make = "macos" in scope.values("os")  # Apple's is 3.81, which has no --eval
    return "make" if "make" in drivers and system in ("make", "autotools") and not is_old_make else "export"


def _project(scope: Scope, **arguments: str) -> Mapping[str, tuple[str, ...]]:
    return scope.log.machine.see("project", arguments, scope.line).fields if scope.log.machine else {}
