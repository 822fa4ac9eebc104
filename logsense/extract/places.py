"""The place in the user's own code that a message is about."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from logsense.extract.matcher import Hit, Matcher
from logsense.extract.structure import Structure
from logsense.knowledge.database import Database
from logsense.knowledge.schema import Role, Wording

_FARTHEST = 300  # lines of one stack


class Places:
    """A place's wording says how far `before` or `after` it its message, or the next frame, may be."""

    def __init__(self, database: Database, matcher: Matcher, structure: Structure) -> None:
        self._database, self._matcher, self._structure = database, matcher, structure
        self._places = _Lines("place", database, matcher)
        self._foreign = _Lines("foreign-path", database, matcher)

    def __contains__(self, line: int) -> bool:
        return any(self._places.at(line))

    def of_message(self, line: int) -> str | None:
        """FILE:LINE on the line itself, or else in the innermost frame that is the user's own."""
        return self.first_own(chain([line], self._stack(line, -1), self._stack(line, 1)))

    def first_own(self, lines: Iterable[int]) -> str | None:
        places = filter(None, (next(self._places.at(line), None) for line in lines))
        return next(filter(None, (self.own(hit) for hit, _ in places)), None)

    def own(self, hit: Hit) -> str | None:
        """The place that a hit captures, unless it is in a library."""
        file, row = hit.captures.get("file"), hit.captures.get("row", "0").lstrip("0")
        if not (file and row) or any(mark.text in hit.text for mark, _ in self._foreign.at(hit.line)):
            return None
        return f"{file.removeprefix('./')}:{row}"

    def _stack(self, line: int, step: int) -> Iterator[int]:
        """The frames above or below a message, from the nearest on, up to the next message."""
        last = line
        for each in range(line + step, line + step * _FARTHEST, step):
            if abs(each - last) > self._longest_reach:
                return
            if place := next(self._places.at(each), None):
                if abs(each - last) > (place[1].before if step > 0 else place[1].after):
                    return
                yield (last := each)
            if each in self._messages:
                return

    @cached_property
    def _longest_reach(self) -> int:
        possible = chain.from_iterable(self._places.possible.values())
        return max((max(wording.before, wording.after) for _, wording in possible), default=0)

    @cached_property
    def _messages(self) -> set[int]:
        patterns = (p for p in self._matcher.possible_patterns() if p in self._database.causes_by_pattern)
        with_a_cause = (hit.line for pattern in patterns for hit in self._matcher.hits(pattern))
        return {*with_a_cause, *self._structure.role("failure"), *self._structure.role("wrapper")}


class _Lines:
    """A role's hits, line by line. Compiling a pattern is dear, so it waits until its line is asked for."""

    def __init__(self, role: Role, database: Database, matcher: Matcher) -> None:
        self._role, self._database, self._matcher = role, database, matcher

    def at(self, line: int) -> Iterator[tuple[Hit, Wording]]:
        """First the wording that reaches furthest, which knows the most about the line."""
        for pattern, wording in self.possible.get(line, ()):
            hits = self._matcher.hits(pattern)
            first, end = bisect_left(hits, line, key=_line), bisect_right(hits, line, key=_line)
            yield from ((hit, wording) for hit in hits[first:end])

    @cached_property
    def possible(self) -> dict[int, list[tuple[str, Wording]]]:
        by_line: dict[int, list[tuple[str, Wording]]] = {}
        for wording in sorted(self._database.with_role(self._role), key=lambda w: -w.before - w.after):
            for pattern in wording.pattern:
                for line in self._matcher.possible_lines(pattern):
                    by_line.setdefault(line, []).append((pattern, wording))
        return by_line


def _line(hit: Hit) -> int:
    return hit.line
