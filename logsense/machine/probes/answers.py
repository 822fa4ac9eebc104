"""A Sight from plain values."""

from collections.abc import Iterable

from logsense.knowledge.probing import Sight


def answer(checked: Iterable[str], **fields: object) -> Sight:
    """A list stands for several values. An empty field or sentence is left out."""
    lists = {name: each if isinstance(each, list) else [each] for name, each in fields.items() if each}
    return Sight({name: tuple(map(str, each)) for name, each in lists.items()}, tuple(filter(None, checked)))
