"""Small things that the probes of native builds share."""

import os
from collections.abc import Iterable
from pathlib import Path

from logsense.knowledge.probing import Sight
from logsense.machine.look import Look

_MOST_NAMED = 4


def sight(state: str | None, *checked: str, **fields: object) -> Sight:
    """Empty fields and sentences are left out."""
    given = {name: value for name, value in {"state": state, **fields}.items() if value}
    values = {name: value if isinstance(value, list) else [value] for name, value in given.items()}
    return Sight({name: tuple(map(str, each)) for name, each in values.items()}, tuple(filter(None, checked)))


def absent(look: Look, what: str, *checked: str) -> Sight:
    if look.ran_out:
        return sight(None, *checked)
    return sight("absent", f"No {what} is in or near the project, the home folder, /opt or /usr.", *checked)


def listed(items: Iterable[object]) -> str:
    words = list(dict.fromkeys(map(str, items)))
    more = f" and {len(words) - _MOST_NAMED} more" if len(words) > _MOST_NAMED else ""
    return ", ".join(words[:_MOST_NAMED]) + more


def search_path(folders: Iterable[Path]) -> str:
    return os.pathsep.join(dict.fromkeys(map(str, folders)))


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def text_of(look: Look, path: Path) -> str:
    return look.read(path).decode(errors="replace")
