"""Which tool drives the build here, and where its source and its configured build folder are."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from logsense.knowledge.probing import Sight
from logsense.machine.commands import option, simple_commands
from logsense.machine.look import Look

_PROGRAMS = {
    **{name: name for name in ("make", "cmake", "ninja", "meson", "bazel", "pip", "cargo", "uv")},
    "gmake": "make",
    "pip3": "pip",
    "bazelisk": "bazel",
    "setup.py": "setuptools",
    **dict.fromkeys(("configure", "autoreconf", "autogen.sh"), "autotools"),
}
_BUILD_FILES = {
    "bazel": ("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"),
    "cmake": ("CMakeLists.txt",),
    "meson": ("meson.build",),
    "autotools": ("configure.ac", "configure.in"),
    "cargo": ("Cargo.toml",),
    "pip": ("setup.py",),
    "make": ("Makefile", "makefile", "GNUmakefile"),
}
# What each tool leaves in a folder that it has configured, or has tried to.
_MARKS = {"cmake": "CMakeCache.txt", "meson": "meson-logs/meson-log.txt", "autotools": "config.log"}
_FOLDER_FLAGS = {
    "cmake": ("--build", "-B"),
    "meson": ("-C",),
    "ninja": ("-C",),
    "make": ("-C", "--directory"),
    "autotools": (),
}
_MOST_FOLDERS = 200


def probe(look: Look, name: str | None = None) -> Sight:
    """`name` is a variable of CMake's cache."""
    drivers, folder, is_named = _from_command(look)
    if not drivers and (not look.command or any(w[0].endswith(".sh") for w in simple_commands(look.command))):
        drivers = _from_files(look.folder)
    if not is_named and not _configured_by(folder) and set(drivers) & _MARKS.keys():
        folder = _latest_build_folder(folder, drivers) or folder
    tool = _configured_by(folder)
    if not drivers and not tool:
        return Sight({"state": ("none",)})
    if tool and set(drivers) <= _FOLDER_FLAGS.keys() and (drivers or not look.command):
        drivers = list(dict.fromkeys([tool, *drivers]))
    fields = {"state": ("configured" if tool else "unconfigured",), "driver": tuple(drivers)}
    if tool or is_named:
        fields["build_folder"] = (look.shown(folder),)
    if source := _source_folder(look, folder, tool, drivers):
        fields["source_folder"] = (look.shown(source),)
    checked = [f"The build folder {look.shown(folder)} keeps the settings of {tool}."] if tool else []
    if name and (value := _cached(look, folder, name)):
        fields["value"] = (value,)
        checked = [f"{look.shown(folder / _MARKS['cmake'])} sets {name} to {value}."]
    if name and source and (file := _file_that_sets(look, source, name)):
        fields["set_in"] = (look.shown(file),)
        checked = [f"{look.shown(file)} sets {name} itself, which wins over the cache."]
    return Sight({field: values for field, values in fields.items() if values}, tuple(checked))


def _from_command(look: Look) -> tuple[list[str], Path, bool]:
    """The drivers, the folder that they work in, and whether the command names it."""
    drivers, here, named = [], look.folder, None
    for words in simple_commands(look.command):
        if words[0] == "cd" and words[1:]:
            here = here / words[1]
        elif driver := _PROGRAMS.get(words[0]):
            drivers.append(driver)
            given = option(words, *_FOLDER_FLAGS.get(driver, ()))
            if words[:2] == ["meson", "setup"]:
                given = next((word for word in words[2:] if not word.startswith("-")), None)
            named = here / given if given else named
    return list(dict.fromkeys(drivers)), named or here, named is not None


def _from_files(folder: Path) -> list[str]:
    """Nothing where the project offers several ways to build and none of them was used."""
    if tool := _configured_by(folder):
        return [tool]
    offered = [tool for tool, names in _BUILD_FILES.items() if any(os.path.isfile(folder / n) for n in names)]
    if len(offered) == 1:
        return offered
    used = {_configured_by(each) for each in _near(folder)} | {"bazel" * os.path.islink(folder / "bazel-out")}
    chosen = [tool for tool in offered if tool in used]
    return chosen if len(chosen) == 1 else []


def _configured_by(folder: Path) -> str | None:
    return next((tool for tool, mark in _MARKS.items() if os.path.isfile(folder / mark)), None)


def _latest_build_folder(folder: Path, drivers: list[str]) -> Path | None:

    found = [each for each in _near(folder) if _configured_by(each) in drivers]
    return max(found, key=_last_change, default=None)


def _last_change(folder: Path) -> float:
    traces = (*_MARKS.values(), ".ninja_log", "CMakeFiles", ".")
    return max(os.path.getmtime(folder / each) for each in traces if os.path.exists(folder / each))


def _near(folder: Path) -> Iterator[Path]:
    """Two levels down, as for build/release."""
    for child in _children(folder):
        yield child
        if not _configured_by(child):
            yield from _children(child)


def _children(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            names = [each.name for each in entries if each.name[0] != "." and each.is_dir()]
    except OSError:
        return []
    return [folder / name for name in sorted(names)[:_MOST_FOLDERS]]


def _source_folder(look: Look, folder: Path, tool: str | None, drivers: list[str]) -> Path | None:
    if tool == "cmake" and (source := _cached(look, folder, "CMAKE_HOME_DIRECTORY")):
        return Path(source)
    if tool == "meson" and (info := look.read(folder / "meson-info/meson-info.json")):
        return Path(json.loads(info)["directories"]["source"])
    given = [option(words, "-S") for words in simple_commands(look.command) if words[0] == "cmake"]
    names = [name for driver in drivers for name in _BUILD_FILES.get(driver, ())]
    candidates = [*(look.folder / each for each in given if each), look.folder, look.project]
    return next((each for each in candidates if any(os.path.isfile(each / name) for name in names)), None)


def _file_that_sets(look: Look, source: Path, name: str) -> Path | None:
    file = source / "CMakeLists.txt"
    text = look.read(file).decode("utf-8", "replace")
    return file if re.search(rf"(?m)^\s*(?i:set) *\( *{re.escape(name)} +\w+ *\)", text) else None


def _cached(look: Look, folder: Path, name: str) -> str | None:
    cache = look.read(folder / _MARKS["cmake"]).decode("utf-8", "replace")
    found = re.search(rf"^{re.escape(name)}:\w+=(.*)$", cache, re.MULTILINE)
    return found[1].strip() if found else None
