"""The place in the user's own code that a message is about."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from logsense.extract.matcher import Hit, Matcher
from logsense.extract.structure import Structure
from logsense.knowledge.database import Database
from logsense.knowledge.schema import Wording

_FARTHEST = 300  # lines of one stack


class Places:
    """A place's wording says how far `before` or `after` it its message, or the next frame, may be."""

    def __init__(self, database: Database, matcher: Matcher, structure: Structure) -> None:
        self._database, self._matcher, self._structure = database, matcher, structure

    def __contains__(self, line: int) -> bool:
        return line in self._places

    def of_message(self, line: int) -> str | None:
        """FILE:LINE on the line itself, or else in the innermost frame that is the user's own."""
        return self.first_own(chain([line], self._stack(line, -1), self._stack(line, 1)))

    def first_own(self, lines: Iterable[int]) -> str | None:
        hits = (self._places[line][0] for line in lines if line in self._places)
        return next(filter(None, map(self.own, hits)), None)

    def own(self, hit: Hit) -> str | None:
        """The place that a hit captures, unless it is in a library."""
        file, row = hit.captures.get("file"), hit.captures.get("row", "0").lstrip("0")
        if not (file and row) or any(text in hit.text for text in self._foreign.get(hit.line, ())):
            return None
        return f"{file.removeprefix('./')}:{row}"

    def _stack(self, line: int, step: int) -> Iterator[int]:
        """The frames above or below a message, from the nearest on, up to the next message."""
        last = line
        for each in range(line + step, line + step * _FARTHEST, step) if self._places else ():
            if each in self._places:
                wording = self._places[each][1]
                if abs(each - last) > (wording.before if step > 0 else wording.after):
                    return
                yield each
                last = each
            if each in self._messages:
                return

    @cached_property
    def _places(self) -> dict[int, tuple[Hit, Wording]]:
        """Where two wordings fit a line, the one that reaches further knows more about it."""
        wordings = sorted(self._database.with_role("place"), key=lambda w: w.before + w.after)
        return {hit.line: (hit, wording) for wording in wordings for hit in reversed(self._hits(wording))}

    @cached_property
    def _foreign(self) -> dict[int, list[str]]:
        texts: dict[int, list[str]] = {}
        for hit in chain.from_iterable(map(self._hits, self._database.with_role("foreign-path"))):
            texts.setdefault(hit.line, []).append(hit.text)
        return texts

    @cached_property
    def _messages(self) -> set[int]:
        patterns = (p for p in self._matcher.possible_patterns() if p in self._database.causes_by_pattern)
        with_a_cause = (hit.line for pattern in patterns for hit in self._matcher.hits(pattern))
        return {*with_a_cause, *self._structure.role("failure"), *self._structure.role("wrapper")}

    def _hits(self, wording: Wording) -> list[Hit]:
        return [hit for pattern in wording.pattern for hit in self._matcher.hits(pattern)]
