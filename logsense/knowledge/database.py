"""The signature database at run time."""

import pickle
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from logsense.knowledge.prefilter import Prefilter
from logsense.knowledge.schema import Cause, FactReader, Role, Rule, Seen, Support, Table, Wording

Value = TypeVar("Value")


class Packed(Mapping[str, Value]):
    """Unpacks an entry on first use, since a diagnosis looks at a few of them."""

    def __init__(self, entries: Mapping[str, Value]) -> None:
        self._packed = {name: pickle.dumps(entry, 5) for name, entry in entries.items()}
        self._unpacked: dict[str, Value] = {}

    def __getitem__(self, name: str) -> Value:
        if name not in self._unpacked:
            self._unpacked[name] = pickle.loads(self._packed[name])
        return self._unpacked[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


class Database(NamedTuple):
    causes: Mapping[str, Cause] = {}
    wordings: Mapping[str, Wording] = {}
    facts: Mapping[str, FactReader] = {}
    support: Mapping[str, Support] = {}
    tables: Mapping[str, Table] = {}
    aliases: Mapping[str, str] = {}  # a cause's earlier id to today's
    causes_by_pattern: Mapping[str, tuple[str, ...]] = {}
    far_context: frozenset[str] = frozenset()  # of `context`, those that matter however far from a message
    messages: Prefilter = Prefilter()  # the patterns of causes, and of errors without one
    first_messages: Prefilter = Prefilter(once=True)  # the same, for a flood of them
    wordless: Prefilter = Prefilter()  # those that may match a line with no failure word, and those words
    context: Prefilter = Prefilter()  # all other patterns

    def patterns(self, message: Rule | Seen) -> list[str]:
        return [*message.pattern, *(p for wording in message.wording for p in self.wordings[wording].pattern)]

    def rules(self, pattern: str) -> list[tuple[str, Rule]]:
        """The causes that print it, each with its `[[match]]`."""
        causes = self.causes_by_pattern.get(pattern, ())
        return [(c, rule) for c in causes for rule in self.causes[c].match if pattern in self.patterns(rule)]

    def with_role(self, role: Role) -> list[Wording]:
        return [wording for wording in self.wordings.values() if wording.role == role]

    def current_id(self, cause: str) -> str:
        return self.aliases.get(cause, cause)

    def active_causes(self) -> list[str]:
        return sorted(name for name, cause in self.causes.items() if not cause.is_disabled)

    def ancestors(self, cause: str) -> list[str]:
        found: list[str] = []
        while (
            cause := self.current_id(self.causes[cause].parent or "")
        ) in self.causes and cause not in found:
            found.append(cause)
        return found

    def outranks(self, cause: str, other: str) -> bool:
        """Whether `cause` refines or beats `other`."""
        return cause != other and (other in self.ancestors(cause) or self.beats(cause, other))

    def beats(self, cause: str, other: str) -> bool:
        """Whether `cause` or an ancestor says that it beats `other`."""
        lineage = (cause, *self.ancestors(cause))
        return any(other in map(self.current_id, self.causes[each].beats) for each in lineage)
