"""A pattern as an expression for hyperscan, which matches wherever the pattern does, and seldom elsewhere.

Assertions go, and counted repeats lose their bounds: hyperscan compiles them slowly or not at all. A space
stands for exactly one, since any choice there cuts the literal text that makes the scan fast.
"""

import re
from collections.abc import Sequence
from functools import cache

import regex

from logsense.knowledge.syntax import Node, parse

_ANY_TEXT = ".*"


def loosen(pattern: str) -> bytes:
    return _group(parse(pattern), is_first=True, is_last=True).encode()


def least_literals(node: Node) -> int:
    """How many bytes of literal text every match holds."""
    if node.least == 0 or node.kind in ("assertion", "unknown"):
        return 0
    if node.kind == "group":
        return min(sum(map(least_literals, branch)) for branch in node.branches)
    return len(node.text.strip().encode()) if node.kind == "literal" else int(len(_members(node.text)) <= 3)


def _group(group: Node, *, is_first: bool, is_last: bool) -> str:
    flags = re.fullmatch(r"\(\?(\w*)(?:-(\w*))?:", group.text)
    case = "i" if flags and "i" in flags[1] else "-i" if flags and "i" in (flags[2] or "") else ""
    return f"(?{case}:{'|'.join(_sequence(branch, is_first, is_last) for branch in group.branches)})"


def _sequence(branch: Sequence[Node], is_first: bool, is_last: bool) -> str:
    """At the pattern's edges, what may be absent is left out: each repeat would report one more match."""
    nodes = [node for node in branch if node.kind != "assertion"]
    while is_first and nodes and (_may_be_absent(nodes[0]) or _is_wide(nodes[0])):
        del nodes[0]
    while is_last and nodes and _may_be_absent(nodes[-1]):
        del nodes[-1]
    pieces = [
        _node(node, is_first and index == 0, is_last and index == len(nodes) - 1)
        for index, node in enumerate(nodes)
    ]
    return re.sub("  +", " ", "".join(pieces))


def _may_be_absent(node: Node) -> bool:
    """White space too, since lines lose it at their ends."""
    may_be_blank = _is_blank(node) or (node.kind == "set" and b" " in _members(node.text))
    return node.least == 0 or node.kind == "unknown" or may_be_blank


def _is_wide(node: Node) -> bool:
    """At the start, such a set tells nothing, and would be tried at nearly every byte."""
    return node.kind == "set" and len(_members(node.text)) > 26


def _is_blank(node: Node) -> bool:
    return node.text.isspace() if node.kind == "literal" else node.text == r"\s"


def _node(node: Node, is_first: bool, is_last: bool) -> str:
    if node.kind == "unknown":
        return _ANY_TEXT
    if node.kind == "literal" and node.text == "\n":  # a CI service may put its prefix after it
        return r"\s*" + _ANY_TEXT
    if _is_blank(node):
        return (" " if node.most == 1 else " +") if node.text == " " and node.least else r"\s*"
    repeats = node.most != 1
    if node.kind == "group":
        text = _group(node, is_first=is_first, is_last=is_last)
    elif node.kind == "literal":
        text = (
            node.text if node.text.isalnum() and node.text.isascii() else f"(?:{_bytes(node.text.encode())})"
        )
    else:
        members = _members(node.text)
        text, repeats = (
            f"[{_bytes(members)}]",
            repeats or not members.isascii(),
        )  # a letter may be several bytes
    if is_first or is_last:
        return text
    return text + (("+" if repeats else "") if node.least else ("*" if repeats else "?"))


def _bytes(data: bytes) -> str:
    return "".join(f"\\x{byte:02x}" for byte in data)


@cache
def _members(source: str) -> bytes:
    """The bytes that the characters of a set are made of."""
    holds = regex.compile(source).match
    is_open = source == "." or source.startswith("[^") or re.search(r"\\[wWSDuUNpP]|\\x[89a-fA-F]", source)
    members = [byte for byte in range(128) if holds(chr(byte)) and not (byte == 10 and source[:2] == "[^")]
    if {9, 10} & set(members):  # the text's tabs have become spaces
        members = sorted({*members, 32})
    return bytes([*members, *range(128, 256)] if is_open or not source.isascii() else members)
