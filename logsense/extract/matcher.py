"""Where each pattern matches in a digest. A pattern runs once, on the lines that the prefilter names."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate, islice
from typing import NamedTuple

import regex

from logsense.knowledge.database import Database
from logsense.knowledge.patterns import TIMEOUT_SECONDS, compiled

_LINES_ABOVE, _LINES_BELOW = 3, 2  # how far a wrapped message may reach from where the prefilter saw its end
_JOINED_LINES = 6  # to find a wrapped message, lines are searched in runs of this many too, which overlap
_JOINED = 40  # a line that is longer may have been wrapped, and joined again, which leaves blank lines
_MOST_BLANKS = 4
_LONG_LINE = 3000
_MATCHES_PER_LINE = 12
_PLACES_PER_LONG_LINE = 6


class Hit(NamedTuple):
    line: int
    text: str  # the part that matched
    captures: Mapping[str, str]
    last_line: int


class Matcher:
    """Hits are worked out on first use, since most conditions are never asked."""

    def __init__(self, lines: Mapping[int, str], database: Database) -> None:
        self.timed_out: set[str] = set()
        self._lines, self._database = lines, database
        self._hits: dict[str, list[Hit]] = {}
        self._numbers = [number for number, text in lines.items() if text]
        rows = [" ".join(lines[number].split()).encode("utf-8", "replace") for number in self._numbers]
        self._starts = list(accumulate((len(row) + 1 for row in rows), initial=1))
        text = b"\n".join([b"", *rows, b""])
        self._ends = database.context.find(text) | database.messages.find(text)
        for first_break in (_JOINED_LINES // 2, _JOINED_LINES):
            joined = bytearray(text.replace(b"\n", b" "))
            for start in self._starts[first_break::_JOINED_LINES]:
                joined[start - 1] = ord("\n")
            for pattern, ends in database.messages.find(bytes(joined)).items():
                if self._may_wrap(pattern):
                    self._ends[pattern] = sorted({*ends, *self._ends.get(pattern, ())})

    def _may_wrap(self, pattern: str) -> bool:
        """Only a specific cause's. A looser pattern would join lines that are apart."""
        causes = [self._database.causes[name] for name in self._database.causes_by_pattern.get(pattern, ())]
        return bool(causes) and " " in pattern and not any(cause.catch_all for cause in causes)

    def possible_patterns(self) -> list[str]:
        return sorted(self._ends)

    def possible_lines(self, pattern: str) -> list[int]:
        """Where a match may end. Unlike `hits`, this does not cost the time to compile the pattern."""
        return list(self._places(pattern)) if pattern in self._ends else []

    def hits(self, pattern: str, filled: str | None = None) -> list[Hit]:
        """In the order of the log. `filled` is the pattern with its placeholders filled in."""
        if pattern not in self._ends:
            return []
        source = filled or pattern
        if source not in self._hits:
            found: dict[tuple[int, str], Hit] = {}
            # The time-out runs on the process's clock, so one long garbage collection can use it up.
            for _ in range(2):
                with suppress(TimeoutError):
                    for hit in self._search(pattern, source):
                        found.setdefault((hit.line, hit.text), hit)
                    break
            else:
                self.timed_out.add(pattern)
            self._hits[source] = sorted(found.values(), key=lambda hit: hit.line)
        return self._hits[source]

    def _search(self, pattern: str, source: str) -> Iterator[Hit]:
        finditer, may_wrap, matched = compiled(source).finditer, self._may_wrap(pattern), set()
        for line, columns in self._places(pattern).items():
            text = self._lines[line]
            hits = [
                Hit(line, found[0], _captures(found), line)
                for start, end in _spans_to_search(len(text), columns)
                for found in islice(finditer(text, start, end, timeout=TIMEOUT_SECONDS), _MATCHES_PER_LINE)
            ]
            if hits:
                matched.add(line)
            elif may_wrap or "\\n" in source:
                hits = [hit for hit in self._across_lines(source, line) if hit.line not in matched]
            yield from hits

    def _places(self, pattern: str) -> dict[int, list[int]]:
        """By line: about where in it a match may end."""
        places: dict[int, list[int]] = {}
        starts, last = self._starts, len(self._numbers)
        for end in self._ends[pattern] if last else ():
            row = bisect_right(starts, end - 1, 1, last) - 1
            places.setdefault(self._numbers[row], []).append(end - starts[row])
        return places

    def _across_lines(self, source: str, line: int) -> list[Hit]:
        """As the lines stand, or else without the blank ones that joining a wrapped line left."""
        lines, first, last = self._lines, line, line
        while first - 1 in lines and line - first < _LINES_ABOVE + _MOST_BLANKS:
            first -= 1
        while last + 1 in lines and last - line < _LINES_BELOW + _MOST_BLANKS:
            last += 1
        closed_up: list[int] = []
        for number in range(first, last + 1):
            if lines[number] or not closed_up or len(lines[closed_up[-1]]) <= _JOINED:
                closed_up.append(number)
        as_they_stand, closed_up = _around(line, list(range(first, last + 1))), _around(line, closed_up)
        hits = list(self._in_lines(source, line, as_they_stand))
        return hits if hits or closed_up == as_they_stand else list(self._in_lines(source, line, closed_up))

    def _in_lines(self, source: str, line: int, numbers: list[int]) -> Iterator[Hit]:
        text = "\n".join([self._lines[number] for number in numbers])
        if len(text) > _LONG_LINE:
            return
        for found in compiled(source).finditer(text, timeout=TIMEOUT_SECONDS):
            matched = found[0].strip()
            index = text.count("\n", 0, found.end() - len(found[0].lstrip()))
            start, last = numbers[index], numbers[index + matched.count("\n")]
            crosses_a_gap = "\n\n" in matched and "\\n" not in source
            if start <= line <= last and start < last and not crosses_a_gap:
                captures = _captures(found)
                key = numbers[text.count("\n", 0, found.start("key"))] if "key" in captures else start
                yield Hit(key, " ".join(matched.split()), captures, last)


def _around(line: int, numbers: list[int]) -> list[int]:
    index = numbers.index(line)
    return numbers[max(0, index - _LINES_ABOVE) : index + _LINES_BELOW + 1]


def _captures(found: regex.Match[str]) -> dict[str, str]:
    return {name: value for name, value in found.groupdict().items() if value}


def _spans_to_search(length: int, columns: list[int]) -> list[tuple[int, int]]:
    """In a very long line, only the surroundings of the first and last few places."""
    if length <= _LONG_LINE:
        return [(0, length)]
    reach = _LONG_LINE // 2
    steps = sorted({column // reach for column in columns})
    del steps[_PLACES_PER_LONG_LINE // 2 : -_PLACES_PER_LONG_LINE // 2]
    return [(max(0, step - 1) * reach, (step + 2) * reach) for step in steps]
