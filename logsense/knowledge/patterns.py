"""Patterns at run time: compiled on first use, tolerant of white space, and bounded in time."""

from functools import lru_cache

import regex

TIMEOUT_SECONDS = 0.25

# An escape, a set, or spaces that are neither in a look-behind nor before a repeat.
_TOKEN = regex.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]| (?<!\(\?<[!=][^)]*) *(?![*+?{ ])")


@lru_cache(maxsize=8192)
def compiled(pattern: str) -> regex.Pattern[str]:
    """A space matches any white space, a line break too; nothing else crosses a line unless it says so."""
    return regex.compile(_TOKEN.sub(_tolerant, pattern), regex.MULTILINE)


def _tolerant(token: regex.Match[str]) -> str:
    text = token[0]
    if text[0] == " ":
        return r"\s+"
    if text.startswith("[^") and text[2] not in "]-":
        return r"[^\n" + text[2:]
    return text
