"""Python interpreters and their environments, known from their files alone."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from logsense.machine.look import Look

PYTHON_NAME = re.compile(r"python(?:\d(?:\.\d+t?)?)?")
_VERSIONED = re.compile(r"python(\d\.\d+t?)")
# Where tools keep environments, below the home folder. Some are too deep or too hidden for the search.
_STORES = (
    ".virtualenvs",
    ".local/share/virtualenvs",
    ".cache/pypoetry/virtualenvs",
    ".conda/envs",
    ".pyenv/versions",
    ".local/share/uv/python",
)


@dataclass(frozen=True)
class Interpreter:
    look: Look
    python: Path
    prefix: Path
    base: Path  # the installation that holds the standard library
    version: str  # such as 3.11, or 3.13t without the GIL

    @property
    def kind(self) -> str:
        if os.path.isfile(self.prefix / "pyvenv.cfg"):
            return "venv"
        return "conda" if os.path.isdir(self.prefix / "conda-meta") else "installation"

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(int, self.version.rstrip("t").split(".")))

    @property
    def tag(self) -> str:
        return self.version.replace(".", "")

    @property
    def library(self) -> list[Path]:
        folders = [self.base / lib / f"python{self.version}" for lib in ("lib", "lib64")]
        return [each for folder in folders for each in (folder, folder / "lib-dynload")]

    @cached_property
    def sites(self) -> list[Path]:
        """The folders of installed packages, in Python's order, with what their .pth files add."""
        is_venv, variables = self.kind == "venv", self.look.variables
        folders = self._sites_in(self.prefix) if is_venv else []
        if not is_venv or _settings(self.look, self.prefix).get("include-system-site-packages") == "true":
            if variables.get("HOME") and not variables.get("PYTHONNOUSERSITE"):
                folders += self._sites_in(
                    Path(variables.get("PYTHONUSERBASE") or f"{variables['HOME']}/.local")
                )
            folders += self._sites_in(self.base / "local") + self._sites_in(self.base)
        return [each for folder in folders for each in (folder, *self._added_by(folder))]

    @property
    def installer(self) -> str:
        """`pip`, `uv`, `none`, or `managed` where the distribution forbids installs."""
        if self.kind == "installation" and os.path.isfile(self.library[0] / "EXTERNALLY-MANAGED"):
            return "managed"
        if any(os.path.isdir(site / "pip") for site in self.sites):
            return "pip"
        return "uv" if "uv" in _settings(self.look, self.prefix) else "none"

    @property
    def activate(self) -> Path | None:
        """The script names its environment, so it is of no use once that has moved."""
        script = self.prefix / "bin/activate"
        names = (os.fsencode(each) for each in (self.prefix, os.path.realpath(self.prefix)))
        text = self.look.read(script) if self.kind == "venv" else b""
        return script if any(re.search(rb"""[="' ]%b["')\s]""" % re.escape(n), text) for n in names) else None

    def is_same(self, other: "Interpreter") -> bool:
        return self.version == other.version and self.prefix.resolve() == other.prefix.resolve()

    def _sites_in(self, prefix: Path) -> list[Path]:
        names = [f"{lib}/python{self.version}/site-packages" for lib in ("lib", "lib64")]
        names += [f"lib/python{version}/dist-packages" for version in (self.version, self.version[0])]
        return [prefix / name for name in names if os.path.isdir(prefix / name)]

    def _added_by(self, site: Path) -> Iterator[Path]:
        for name in names_in(site):
            text = self.look.read(site / name) if name.endswith(".pth") or "__editable__" in name else b""
            if name.endswith(".pth"):
                lines = (line.strip() for line in os.fsdecode(text).splitlines())
                yield from (site / line for line in lines if line and os.path.isdir(site / line))
            elif mapping := re.search(rb"^MAPPING\b.*", text, re.MULTILINE):  # setuptools' editable installs
                yield from (
                    Path(os.fsdecode(each)).parent for each in re.findall(rb": '(/[^']+)'", mapping[0])
                )


def names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def interpreter_at(look: Look, python: Path) -> Interpreter | None:
    """None where it cannot start, as in an environment whose Python was removed."""
    if not _can_run(python):
        return None
    real = python.resolve()
    base = prefix = real.parent.parent
    settings = _settings(look, python.parent.parent)
    if settings:
        prefix = python.parent.parent
        base = Path(settings["home"]).parent if settings.get("home") and base == prefix.resolve() else base
    libraries = [name for name in names_in(base / "lib") if os.path.isfile(base / "lib" / name / "os.py")]
    stated = settings.get("version") or settings.get("version_info", "")
    versions = (_VERSIONED.match(name) for name in (real.name, f"python{stated}", *libraries[::-1]))
    version = next((found[1] for found in versions if found), None)
    return Interpreter(look, python, prefix, base, version) if version else None


def interpreter_in(look: Look, prefix: Path, version: str = "") -> Interpreter | None:
    names = ["python", "python3", *([f"python{version}"] if version else [])]
    found = (interpreter_at(look, prefix / "bin" / name) for name in names)
    return next((each for each in found if each and version in ("", each.version)), None)


def interpreter_named(look: Look, name: str) -> Interpreter | None:
    """The one that a shell starts for this word."""
    if "/" in name:
        return interpreter_at(look, Path(os.path.normpath(look.folder / name)))
    for folder in look.folders_in("PATH"):
        if folder.name == "shims" and _can_run(folder / name):
            chosen = (
                folder.parent / "versions" / each / "bin" / name for each in _pyenv(look, folder.parent)
            )
            if python := next(filter(_can_run, chosen), None):
                return interpreter_at(look, python)
        elif _can_run(folder / name):
            return interpreter_at(look, folder / name)
    return None


def is_environment_mark(name: str) -> bool:
    return name in ("pyvenv.cfg", "conda-meta")


def known_interpreters(look: Look) -> Iterator[Interpreter]:
    """Those that need no search: in the tools' own stores, and on PATH."""
    prefixes: list[Path] = []
    if home := look.variables.get("HOME"):
        listed = os.fsdecode(look.read(Path(home, ".conda/environments.txt")))
        prefixes += map(Path, listed.splitlines())
        prefixes += (Path(home, store, name) for store in _STORES for name in names_in(Path(home, store)))
    yield from filter(None, (interpreter_in(look, prefix) for prefix in prefixes))
    for folder in look.folders_in("PATH"):
        names = filter(PYTHON_NAME.fullmatch, names_in(folder) if folder.name != "shims" else ())
        yield from filter(None, (interpreter_at(look, folder / name) for name in names))


def _pyenv(look: Look, root: Path) -> Iterator[str]:
    files = [*(each / ".python-version" for each in (look.folder, *look.folder.parents)), root / "version"]
    chosen = look.variables.get("PYENV_VERSION") or os.fsdecode(
        next(filter(None, map(look.read, files)), b"")
    )
    for wanted in chosen.replace(":", " ").split():
        yield wanted
        yield from (name for name in names_in(root / "versions")[::-1] if name.startswith(f"{wanted}."))


def _settings(look: Look, prefix: Path) -> dict[str, str]:
    pairs = (line.partition("=") for line in os.fsdecode(look.read(prefix / "pyvenv.cfg")).splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def _can_run(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)
