"""Which Python ran, where a module is, and what stands in its way."""

import os
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

from logsense.knowledge.probing import Sight
from logsense.machine.look import Look
from logsense.machine.probes.answers import answer
from logsense.machine.probes.interpreters import interpreter_in, known_interpreters, names_in
from logsense.machine.probes.processors import other_processor, this_processor
from logsense.machine.probes.python_launch import Launch, launches
from logsense.machine.probes.python_modules import built_for, copies, extensions_in, module_in, owner
from logsense.machine.probes.python_packages import framework, requirements_with, wheel
from logsense.machine.probes.python_search import Holder, Wanted, holders, way_to

# Bazel and isolated builds give Python a search path of their own.
_OWN_PATH = re.compile(r"\.runfiles/|/(?:pip-)?build-env-|/builds-v\d/")
_MODULE = re.compile(r"(\w+(?:\.\w+)*)(?::(\w*))?")


def probe(look: Look, name: str = "", files: str = "", kind: str = "module") -> Sight:
    possible = [] if _OWN_PATH.search(files) else launches(look, files.splitlines())
    parts = _MODULE.fullmatch(name)
    if not possible:
        return Sight()
    wanted = Wanted(parts[1], parts[2] or "") if parts else None
    # An interpreter that can import it is not the one that failed.
    launch = next((each for each in possible if not wanted or not _imported(each, wanted)), possible[0])
    seen = Sight()
    if kind == "wheel":
        seen = wheel(look, launch, name)
    elif kind == "framework":
        seen = framework(look, launch, name)
    elif kind == "environment":
        seen = _own_environment(look, launch)
    elif wanted:
        seen = _QUESTIONS[kind](look, launch, wanted)
    if kind in ("shadow", "extension") and not seen.fields:
        return seen
    python = launch.python
    about = answer(
        [launch.sentence],
        python=python.python,
        python_version=python.version,
        installer=python.installer,
        script=launch.script,
    )
    return Sight({**about.fields, **seen.fields}, about.checked + seen.checked)


def _imported(launch: Launch, wanted: Wanted) -> Holder | None:
    found = copies(launch.folders, wanted.top, launch.python)
    # A package without __init__.py is made of all its folders.
    for folder, _ in found if found and found[0][1].is_dir() else found[:1]:
        if file := wanted.file_in(folder, launch.python):
            return Holder(folder, file)
    return None


def _module(look: Look, launch: Launch, wanted: Wanted) -> Sight:
    if here := _imported(launch, wanted):
        # A runner such as pytest leaves the working folder out.
        if here.folder == launch.start and not (launch.script and launch.script.parent == launch.start):
            sentence = f"{wanted.top} is in the working folder, which a runner need not search."
            return answer([sentence], state="folder", folder=here.folder, fit="likely")
        sentence = f"It finds {_described(look, here, wanted)}."
        return answer([sentence], state="present", file=here.file)
    lack = f"It has no {wanted.module}."
    if had := _imported(launch, Wanted(wanted.module if wanted.attribute else wanted.top)):
        lack = f"It finds {_described(look, had, Wanted(wanted.top))}."
    elif wanted.attribute:
        return Sight()  # built in, or known to the program by another name
    package = owner(look, had.folder, wanted.top) if had else None
    version = package.version if package else None
    found = holders(look, launch, wanted)
    # PYTHONPATH does not come before the script's own folder.
    holder = None if had and had.folder == launch.start and had.file.is_file() else next(found, None)
    if holder is None:
        state = "installed" if had else None if look.ran_out else "missing"
        rest = "No other environment or folder in reach has it." if state == "missing" else ""
        listed = None if had else requirements_with(look, wanted.top)
        return answer([lack, rest], state=state, version=version, file=had and had.file, requirements=listed)
    sentence = f"{_described(look, holder, wanted)}" + (
        f", has {wanted.attribute}." if wanted.attribute else "."
    )
    other = holder.python
    return answer(
        [lack, sentence if wanted.attribute else f"There is {sentence}"],
        state="environment" if other else "folder",
        version=version,
        file=had and had.file,
        folder=holder.folder if not other or other.version == launch.python.version else None,
        fit="likely" if _is_meant(look, launch, holder) else "doubtful",
        requirements=None if had else requirements_with(look, wanted.top),
        **(way_to(look, launch, other) if other else {}),
    )


def _is_meant(look: Look, launch: Launch, holder: Holder) -> bool:
    """Whether this copy is likelier to be the intended one than a fresh install."""
    if holder.python is None:
        is_installed = owner(look, holder.folder, holder.file.relative_to(holder.folder).parts[0])
        is_package = holder.file.parent != holder.folder and holder.file.is_file()
        return bool(is_installed) or (is_package and holder.folder.is_relative_to(look.project))
    if holder.python.prefix.is_relative_to(look.project):
        return True
    return holder.python.kind != "installation" and not launch.python.prefix.is_relative_to(look.project)


def _described(look: Look, holder: Holder, wanted: Wanted) -> str:
    package = owner(look, holder.folder, wanted.top)
    return f"{wanted.top} {package.version + ' ' if package else ''}in {holder.folder}"


def _shadow(look: Look, launch: Launch, wanted: Wanted) -> Sight:
    python = launch.python
    found = copies(launch.folders, wanted.top, python)
    if len(found) < 2 or found[0][1].is_dir() or found[0][0] in python.library:
        return Sight()
    folder, file = found[0]
    hidden = next((pair for pair in found[1:] if _would_serve(look, launch, wanted, *pair)), None)
    if hidden is None or (not wanted.attribute and "." in wanted.module and wanted.file_in(folder, python)):
        return Sight()
    path = file.parent if file.name == "__init__.py" else file
    checked = [f"{path} comes before {hidden[1]}."]
    common: dict[str, object] = {"file": path, "folder": folder, "hidden": hidden[1]}
    if folder == launch.start or (hidden[0] in python.library and folder.is_relative_to(look.project)):
        names = (path.with_name(f"my{number or ''}_{path.name}") for number in count())
        is_project = not {"setup.py", "pyproject.toml"}.isdisjoint(names_in(folder))
        is_checkout = path.is_dir() and hidden[0] not in python.library and is_project
        renamed = None if is_checkout else next(each for each in names if not os.path.lexists(each))
        return answer(checked, state="checkout" if is_checkout else "own-file", renamed=renamed, **common)
    if folder in launch.added:
        rest = [str(each) for each in launch.added if each.resolve() != folder.resolve()]
        return answer(checked, state="pythonpath", rest=os.pathsep.join(rest), **common)
    is_users = ".local" in folder.parts and not folder.is_relative_to(python.prefix)
    return answer(checked, state="user-site", **common) if is_users else Sight()


def _would_serve(look: Look, launch: Launch, wanted: Wanted, folder: Path, file: Path) -> bool:
    """A name from compiled code or `import *` cannot be seen, and gets the benefit of the doubt."""
    whole = module_in(folder, wanted.module, launch.python)
    if whole is None or file.is_dir():
        return False
    is_opaque = whole.suffix == ".so" or b" import *" in look.read(whole)
    return is_opaque or bool(wanted.file_in(folder, launch.python))


def _extension(look: Look, launch: Launch, wanted: Wanted) -> Sight:
    python = launch.python
    wanted = Wanted(".".join(filter(None, wanted)))  # `from package import _speedups`
    files = [file for folder in launch.folders for file in extensions_in(folder, wanted.module)]
    if loaded := _imported(launch, wanted):
        return _entry_point(look, loaded.file) if loaded.file in files else Sight()
    if not files:
        return Sight()
    file, version = files[0], built_for(files[0])
    folder = file.parents[wanted.module.count(".")]
    package = owner(look, folder, wanted.top) if folder in python.sites else None
    setup = next((each for each in (folder, folder.parent) if os.path.isfile(each / "setup.py")), None)
    common: dict[str, object] = {"file": file, "source": setup}
    common["requirement"] = package and f"{package.name}=={package.version}"
    if processor := other_processor(look, file):
        sentence = f"{file} is for {processor}, and this machine is {this_processor()}."
        return answer([sentence], state="other-processor", built_for=processor, **common)
    marks = look.find("pyvenv.cfg".__eq__)
    near = (interpreter_in(look, mark.parent) for mark in marks if mark.is_relative_to(look.project))
    others = (each for group in (near, known_interpreters(look)) for each in group if each)
    other = (
        None if folder in python.sites else next((each for each in others if each.version == version), None)
    )
    return answer(
        [f"{file} is built for Python {version}."],
        state="other-python",
        built_for=version,
        **common,
        **(way_to(look, launch, other) if other else {}),
    )


def _entry_point(look: Look, file: Path) -> Sight:
    stem = file.name.partition(".")[0]
    entries = [name.decode() for name in re.findall(rb"\0PyInit_(\w+)(?=\0)", look.read(file))]
    if not entries or stem in entries:
        return Sight()
    sentence = f"{file} defines PyInit_{entries[0]}, and no PyInit_{stem}."
    return answer([sentence], state="other-name", file=file, entry=entries[0])


def _own_environment(look: Look, launch: Launch) -> Sight:
    """The project's environment, where that is not the one in use."""
    folders = dict.fromkeys((look.folder, look.project))
    found = (interpreter_in(look, folder / name) for folder in folders for name in names_in(folder))
    others = [
        each for each in found if each and each.kind != "installation" and not each.is_same(launch.python)
    ]
    if not others:
        return Sight()
    other = max(others, key=lambda each: each.numbers)
    return answer(
        [f"The project has the environment {other.prefix} (Python {other.version}), which is not in use."],
        state="environment",
        other_installer=other.installer,
        **way_to(look, launch, other),
    )


_QUESTIONS: dict[str, Callable[[Look, Launch, Wanted], Sight]] = {
    "module": _module,
    "shadow": _shadow,
    "extension": _extension,
}
