"""A pattern as a tree. Neither `re` nor `regex` offers one in public."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from logsense.knowledge.templates import PLACEHOLDER

_TOKEN = re.compile(
    r"(?P<comment>\(\?\#[^)]*\))|\(\?(?P<flags>[a-zA-Z]+)\)"
    r"|(?P<open>\((?:\?(?:P?<\w+>|<?[=!]|[>|]|\(\w+\)|[a-zA-Z-]*:))?(?!\?))|(?P<close>\))|(?P<bar>\|)"
    r"|(?P<repeat>[*+?]|\{(?:\d+,?\d*|,\d*)\})[?+]?"
    rf"|(?P<unknown>{PLACEHOLDER.pattern}|\(\?[^)]*\)|\\[pP]\{{[^}}]*\}}|\\[1-9]\d?(?!\d)|\\[^\W\dabBdDfnNrsStuUvwWxAZ])"
    r"|(?P<assertion>[$^]|\\[bBAZ])|(?P<set>\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*\]|\\[dDsSwW]|\.)"
    r"|(?P<literal>\\(?:x\w\w|u\w{4}|U\w{8}|N\{[^}]*\}|[0-7]{1,3}|.)|.)",
    re.DOTALL,
)
_BOUNDS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


class Node(NamedTuple):
    """`kind` is literal, set, assertion, group, or unknown for a back-reference or a placeholder."""

    kind: str
    text: str  # the character, or the source of the set, the assertion or the group's opening
    branches: tuple[tuple["Node", ...], ...] = ()
    least: int = 1
    most: int | None = 1


def parse(pattern: str) -> Node:
    """Of a pattern that compiles. The root's `text` holds the flags of the whole."""
    flags = "".join(token["flags"] or "" for token in _TOKEN.finditer(pattern))
    if "x" in flags:
        pattern = re.sub(
            r"(\\.|\[\^?\]?(?:\\.|[^\]\\])*\])|#.*|[\n\t]", lambda found: found[1] or "", pattern
        )
    return _group(f"(?{flags}:", _TOKEN.finditer(pattern))


def always_holds(node: Node, words: Callable[[str], object]) -> bool:
    """Whether every match has a run of literal text in which `words` finds something."""
    if node.kind != "group" or not node.least:
        return False
    return all(
        any(always_holds(each, words) for each in branch)
        or words(
            "".join(
                each.text if each.kind == "literal" and each.least == each.most else "\0" for each in branch
            )
        )
        for branch in node.branches
    )


def _group(opening: str, tokens: Iterator[re.Match[str]]) -> Node:
    branches: list[list[Node]] = [[]]
    for token in tokens:
        kind, nodes = token.lastgroup or "", branches[-1]
        if kind == "close":
            break
        if kind == "bar":
            branches.append([])
        elif kind == "open":
            nodes.append(_group(token[0], tokens))
        elif kind == "repeat":
            least, most = _bounds(token["repeat"])
            nodes[-1] = nodes[-1]._replace(least=least, most=most)
        elif kind not in ("comment", "flags"):
            nodes.append(Node(kind, _character(token[0]) if kind == "literal" else token[0]))
    is_lookaround = opening.endswith(("=", "!"))
    return Node("assertion" if is_lookaround else "group", opening, tuple(map(tuple, branches)))


def _bounds(repeat: str) -> tuple[int, int | None]:
    if repeat in _BOUNDS:
        return _BOUNDS[repeat]
    least, comma, most = repeat[1:-1].partition(",")
    return int(least or 0), int(most) if most else None if comma else int(least)


def _character(source: str) -> str:
    if source.startswith("\\N"):
        return unicodedata.lookup(source[3:-1])
    return (
        source.encode().decode("unicode_escape") if source[1:2].isalnum() and source.isascii() else source[-1]
    )
