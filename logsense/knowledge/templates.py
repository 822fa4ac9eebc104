"""Placeholders such as {library}, {cuda.major} and {package|the package}, filled from a log."""

import re
import shlex
from collections.abc import Callable

PARTS = ("major", "release", "line")
# `${NAME}` belongs to the shell.
PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z][a-z0-9_]*(?:\.(?:" + "|".join(PARTS) + r"))?)(?:\|([^{}]*))?\}")
# Nothing that a shell expands, even between double quotes, reads as a flag, or climbs out of a folder.
_PLAIN_ARGUMENT = re.compile(r"(?![- ])(?!.*\.\.(?:/|$))[A-Za-z0-9_@+=:,./ -]{1,240}")
_QUOTED = re.compile(r"""\\.|"(?:\\.|[^"\\])*"|'[^']*'""")
_LONGEST_VALUE = 120

Values = Callable[[str], tuple[str, ...]]


def placeholder_names(template: str) -> set[str]:
    return {found[1].partition(".")[0] for found in PLACEHOLDER.finditer(template)}


def fill_text(template: str, values: Values) -> str | None:
    """None when a placeholder has neither a value nor a default."""

    def shown(found: tuple[str, ...]) -> str:
        text = ", ".join(" ".join(value.split()) for value in found)
        return text if len(text) <= _LONGEST_VALUE else text[:40] + "…" + text[41 - _LONGEST_VALUE :]

    return _fill(template, values, shown)


def fill_command(template: str, values: Values) -> str | None:
    """None also when a value is not a plain argument: it is a stranger's text."""
    # Quotes around a value would close the template's own, and leave its words to be read as flags.
    in_quotes = (found[1] for part in _QUOTED.findall(template) for found in PLACEHOLDER.finditer(part))
    if any(" " in value for name in in_quotes for value in values(name)[:1]):
        return None
    return _fill(
        template, values, lambda found: shlex.quote(found[0]) if _PLAIN_ARGUMENT.fullmatch(found[0]) else None
    )


def fill_argument(template: str, values: Values) -> str | None:
    """For a probe: the first value, whole."""
    return _fill(template, values, lambda found: found[0])


def fill_pattern(template: str, values: Values) -> str | None:
    return _fill(template, values, lambda found: f"(?:{'|'.join(map(re.escape, found))})")


def _fill(template: str, values: Values, write: Callable[[tuple[str, ...]], str | None]) -> str | None:
    parts, position = [], 0
    for found in PLACEHOLDER.finditer(template):
        given = values(found[1])
        text = write(given) if given else found[2]
        if text is None:
            return None
        parts += [template[position : found.start()], text]
        position = found.end()
    return "".join([*parts, template[position:]])
