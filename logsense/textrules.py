"""The rules in `signatures/_text/`: what text looks like, as against what a failure means."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from logsense.errors import SignatureError
from logsense.locate import data_folder

FORMAT = 1
_PART = re.compile(r"%\{([a-z_]+)\}")


@dataclass(frozen=True, kw_only=True)
class Rule:
    """One table of a file. The top of each file says what its `kind`, `start` and `clue` mean."""

    name: str
    pattern: str = ""
    words: tuple[str, ...] = ()
    kind: str = ""
    start: str = ""
    clue: str = ""
    examples: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Compiled on first use: compiling every rule would take longer than reading a pasted log."""
        return re.compile(self.pattern)


@cache
def load_rules(file: str) -> dict[str, Rule]:
    """By name, in the file's order. `%{name}` stands for one of the file's `parts`."""
    import tomllib

    path = data_folder("signatures") / "_text" / f"{file}.toml"
    tables = tomllib.loads(path.read_text("utf-8"))
    if tables.pop("format", None) != FORMAT:
        raise SignatureError(f"{path}: this logsense reads `format = {FORMAT}`")
    parts: dict[str, str] = tables.pop("parts", {})

    return {name: _rule(name, table, parts) for name, table in tables.items()}


def _rule(name: str, table: dict[str, Any], parts: dict[str, str]) -> Rule:
    fields: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, list):
            fields[key] = tuple(_expand(item, parts) for item in value)
        elif key == "words":
            fields[key] = tuple(value.split())
        else:  # a long pattern is written on several lines
            fields[key] = _expand(value, parts).replace("\n", "")
    return Rule(name=name, **fields)


def _expand(text: str, parts: dict[str, str]) -> str:
    return _PART.sub(lambda part: _expand(parts[part[1]], parts), text) if "%{" in text else text
