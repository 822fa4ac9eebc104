"""A recipe file, read into one trial for each of its variants."""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from logsense.errors import LogsenseError

RECIPES = Path(__file__).parent / "recipes"
_REQUIRED = {"needs", "command", "keys"}
_OPTIONAL = {"setup", "files", "env", "seconds", "inspect", "fix", "never", "names"}
_QUICK_TOOLS = {"bash", "gcc", "glibc", "python"}


@dataclass(frozen=True)
class Action:
    """Follow the printed step that holds the words `step`: run its command, then `edit`."""

    step: str
    edit: str = ""


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One recipe with one choice of tools. The first tool is the one that the proof names."""

    id: str
    recipe: str
    cause: str
    digest: str
    needs: tuple[str, ...]
    files: Mapping[str, str]
    env: Mapping[str, str]
    setup: str
    command: str
    keys: tuple[str, ...]
    fix: tuple[Action, ...]
    seconds: int
    # logsense looks at the machine, and its first step alone must be the repair. "run" tells it the command.
    inspect: bool | Literal["run"] = False
    never: tuple[str, ...] = ()  # words that no command of the report may hold
    names: tuple[str, ...] = ()  # words that the first step must hold

    @property
    def is_quick(self) -> bool:
        return set(self.needs) <= _QUICK_TOOLS


def read_trials(folder: Path = RECIPES) -> list[Trial]:
    return [trial for path in sorted(folder.glob("*/*.toml")) for trial in _read(path)]


def _read(path: Path) -> list[Trial]:
    """AREA/NAME.toml is a recipe for the cause AREA.NAME, and so is AREA/NAME.ANYTHING.toml."""
    try:
        common = tomllib.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise LogsenseError(f"{path}: {error}") from error
    variants = common.pop("variants", None) or {"": {}}
    return [_trial(path, name, {**common, **changes}) for name, changes in variants.items()]


def _trial(path: Path, variant: str, fields: dict[str, Any]) -> Trial:
    required = _REQUIRED if fields.get("never") or fields.get("names") else {*_REQUIRED, "fix"}
    if missing := sorted(name for name in required if not fields.get(name)):
        raise LogsenseError(f"{path}: lacks {', '.join(missing)}")
    if unknown := sorted(fields.keys() - _REQUIRED - _OPTIONAL):
        raise LogsenseError(f"{path}: unknown key {', '.join(unknown)}")
    if not all(action.get("step") and action.keys() <= {"step", "edit"} for action in fields.get("fix", ())):
        raise LogsenseError(f"{path}: each fix has a `step`, and at most an `edit` beside it")
    recipe = f"{path.parent.name}.{path.stem}"
    return Trial(
        id=f"{recipe}/{variant}" if variant else recipe,
        recipe=recipe,
        cause=f"{path.parent.name}.{path.stem.partition('.')[0]}",
        digest=hashlib.sha256(repr(sorted(fields.items())).encode()).hexdigest()[:16],
        needs=tuple(fields["needs"]),
        files=fields.get("files", {}),
        env=fields.get("env", {}),
        setup=fields.get("setup", ""),
        command=fields["command"],
        keys=tuple(fields["keys"]),
        fix=tuple(Action(**action) for action in fields.get("fix", ())),
        seconds=fields.get("seconds", 300),
        inspect=fields.get("inspect", False),
        never=tuple(fields.get("never", ())),
        names=tuple(fields.get("names", ())),
    )
