"""Why a file cannot be run or found: its interpreter, line ends, mode, processor, case or place."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from logsense.knowledge.probing import Sight
from logsense.machine.look import Look
from logsense.machine.probes.answers import answer
from logsense.machine.probes.interpreters import names_in
from logsense.machine.probes.processors import other_processor, this_processor

_BOM = b"\xef\xbb\xbf"
_LOADER = re.compile(rb"\0(/[\w/.+-]*/ld[\w.-]*\.so[\d.]*)\0")
_NO_SCRIPTS = (".c", ".cc", ".cpp", ".h", ".o", ".md", ".json", ".png", ".txt", ".pyc")
_MOST_FILES = 3000


def probe(look: Look, name: str = "", kind: str = "run") -> Sight:
    """`kind` is `run` for a program, `crlf` where the log may not name the script, or `open` for any file."""
    if kind == "open":
        return Sight() if os.path.exists(look.folder / name) else _absent(look, name)
    file = next(filter(os.path.isfile, _places(look, name)), None) if name else None
    if kind == "crlf":
        return _with_crlf(look, file)
    if file and "/" not in name and file.parent not in (look.folder, *look.folders_in("PATH")):
        return Sight()  # a bare name is looked up on PATH, so this file was never tried
    return _program(look, file) if file else Sight()


def _places(look: Look, name: str) -> Iterator[Path]:
    yield from (folder / name for folder in look.folders_in("PATH") if "/" not in name)
    yield Path(os.path.normpath(look.folder / name))
    if not os.path.isabs(name):  # as under `make -C`
        same = _same_ending(look, name)
        yield from same if len(same) == 1 else ()


def _program(look: Look, file: Path) -> Sight:
    start = look.read(file, 4096)
    line = start.partition(b"\n")[0]
    is_script = start.startswith(b"#!")
    if processor := other_processor(look, file):
        return _foreign(look, file, processor)
    if not os.access(file, os.X_OK):
        if os.statvfs(file).f_flag & getattr(os, "ST_NOEXEC", 0):
            return answer([f"{file} is on a file system mounted noexec."], state="noexec", file=file)
        if not is_script and not start.startswith(b"\x7fELF") and file.suffix not in ("", ".sh"):
            return Sight()
        sentence = f"{file} has mode {file.stat().st_mode & 0o777:o}, so you may not run it."
        return answer(
            [sentence], state="not-executable", file=file, owned=_yes(file.stat().st_uid == os.getuid())
        )
    if is_script and line.endswith(b"\r"):
        return answer([f"The lines of {file} end in CR LF."], state="crlf", file=file)
    if start.startswith(_BOM + b"#!"):
        return answer([f"{file} has a byte order mark before its #! line."], state="bom", file=file)
    if is_script:
        return _interpreter(look, file, os.fsdecode(line[2:]).split())
    if start.startswith(b"\x7fELF"):
        loader = os.fsdecode(found[1]) if (found := _LOADER.search(start)) else None
        if loader and not os.path.exists(loader):
            sentence = f"{file} asks for the loader {loader}, which does not exist."
            return answer([sentence], state="no-loader", file=file, interpreter=loader)
        return Sight()
    if not start or b"\0" in start or start.startswith((b"<", b"version https://git-lfs")):
        return answer(
            [f"{file} is no program: it starts with {start[:24]!r}."], state="no-program", file=file
        )
    shell = "python3" if file.suffix == ".py" else "bash"
    return answer([f"{file} is text with no #! line."], state="no-shebang", file=file, replacement=shell)


def _foreign(look: Look, file: Path, processor: str) -> Sight:
    sentence = f"{file} is built for {processor}, and this machine is {this_processor()}."
    near = (each for each in look.find(file.name.__eq__) if each.is_relative_to(look.project))
    programs = (each for each in near if look.read(each, 4) == b"\x7fELF" and os.access(each, os.X_OK))
    native = next((each for each in programs if not other_processor(look, each)), None)
    checked = [sentence, f"{native} is built for this one." if native else ""]
    return answer(
        checked, state="other-processor", file=file, built_for=processor, here=this_processor(), other=native
    )


def _interpreter(look: Look, file: Path, words: list[str]) -> Sight:
    if not words:
        return Sight()
    through_env = Path(words[0]).name == "env" and len(words) > 1 and not words[1].startswith("-")
    if os.path.isfile(look.folder / words[0]) and (not through_env or _on_path(look, words[1])):
        return Sight()
    wanted = words[1] if through_env else words[0]
    name = Path(wanted).name
    # A moved environment's scripts have their Python beside them. Python 3 does not stand in for Python 2.
    names = [name, "python3"] if re.fullmatch(r"python(?:3\.\d+)?", name) else [name]
    choices = [file.parent / name, *(_on_path(look, each) for each in names)]
    found = next((each for each in choices if each and each != file and _runs(each)), None)
    missing = words[0] if not os.path.isfile(look.folder / words[0]) else wanted
    return answer(
        [f"{file} starts with {missing}, which does not exist.", f"{found} does." if found else ""],
        state="no-interpreter",
        file=file,
        interpreter=missing,
        replacement=found if found and " " not in str(found) else None,
        through_env=_yes(through_env),
    )


def _with_crlf(look: Look, named: Path | None) -> Sight:
    """One checkout spoils all of a project's scripts, so the others are counted too."""
    scripts = [named] if named and b"\r\n" in look.read(named, 4096) else []
    for file in _project_files(look):
        line = b"" if file.suffix in _NO_SCRIPTS else look.read(file, 300).partition(b"\n")[0]
        if line.endswith(b"\r") and (line.startswith(b"#!") or file.suffix == ".sh") and file not in scripts:
            scripts.append(file)
    if not scripts:
        return Sight()
    is_all = len(scripts) > 1 and scripts[0].is_relative_to(look.project)
    more = f", as do those of {len(scripts) - 1} more in the project" if is_all else ""
    sentence = f"The lines of {scripts[0]} end in CR LF{more}."
    project = look.project if is_all else None
    return answer([sentence], state="crlf", file=scripts[0], project=project, named=_yes(scripts[0] == named))


def _absent(look: Look, name: str) -> Sight:
    path = Path(os.path.normpath(look.folder / name))
    if os.path.islink(path):
        target = os.readlink(path)
        return answer(
            [f"{path} is a link to {target}, which does not exist."],
            state="dangling",
            file=path,
            other=target,
        )
    if not path.is_relative_to(look.project):
        return Sight()
    if real := _in_any_case(look.project, path):
        # One link, at the first part that differs, is enough where the rest agrees.
        at = next(
            at for at, pair in enumerate(zip(path.parts, real.parts, strict=True)) if pair[0] != pair[1]
        )
        is_enough = path.parts[at + 1 :] == real.parts[at + 1 :]
        link = Path(*path.parts[: at + 1]) if is_enough else None
        checked = [f"There is no {path}, but there is {real}."]
        return answer(checked, state="other-case", file=path, other=real, link=link, target=real.parts[at])
    relative = os.path.relpath(path, look.folder)
    same = _same_ending(look, relative)
    others = same or _same_ending(look, path.name)
    if len(others) != 1:
        return Sight()
    folder = others[0].parents[len(Path(relative).parts) - 1] if same and ".." not in relative else None
    checked = [f"There is no {path}, but there is {others[0]}."]
    return answer(checked, state="nearby", file=path, other=others[0], folder=folder, parent=path.parent)


def _in_any_case(root: Path, path: Path) -> Path | None:
    for part in path.relative_to(root).parts:
        same = [name for name in names_in(root) if name.casefold() == part.casefold()]
        if part not in same and len(same) != 1:
            return None
        root /= part if part in same else same[0]
    return root if root != path and os.path.exists(root) else None


def _same_ending(look: Look, name: str) -> list[Path]:
    parts = Path(name).parts
    return [file for file in _project_files(look) if parts and file.parts[-len(parts) :] == parts]


def _project_files(look: Look) -> Iterator[Path]:
    seen = 0
    for folder, inner, names in os.walk(look.project):
        is_environment = "pyvenv.cfg" in names or "conda-meta" in inner
        inner[:] = [] if is_environment else sorted(set(inner) - {".git", "node_modules", "__pycache__"})
        yield from (Path(folder, name) for name in sorted(names))
        if (seen := seen + len(names) + 1) > _MOST_FILES:
            return


def _on_path(look: Look, name: str) -> Path | None:
    return next(filter(_runs, (folder / name for folder in look.folders_in("PATH"))), None)


def _runs(file: Path) -> bool:
    return os.path.isfile(file) and os.access(file, os.X_OK)


def _yes(truth: bool) -> str:
    return "yes" if truth else "no"
