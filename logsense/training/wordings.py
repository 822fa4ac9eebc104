"""The literal wordings of a pattern: the messages that it stands for, less their variable parts."""

from logsense.knowledge.syntax import Node, parse

_MOST_WORDINGS = 6


def wordings_of(pattern: str) -> list[str]:
    """Each alternative is taken once, not in every combination."""
    root = parse(pattern)
    return list(dict.fromkeys(" ".join(each.split()) for each in _spelled(root)))[:_MOST_WORDINGS]


def _spelled(node: Node) -> list[str]:
    if node.kind == "literal":
        return [node.text]
    if node.kind == "assertion":
        return [""]
    if node.kind != "group":
        return [" "]
    return [text for branch in node.branches for text in _joined(list(map(_spelled, branch)))]


def _joined(parts: list[list[str]]) -> list[str]:
    count = max(map(len, parts), default=1)
    return ["".join(part[index % len(part)] for part in parts) for index in range(count)]
