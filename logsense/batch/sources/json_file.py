"""The records of JSON Lines, an array, or several arrays in a row, one at a time.

json parses each record. Finding them is done here, since no streaming parser gives a record's line or goes
on after a broken one.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from logsense.batch.sources.records import BrokenRecord

_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")
_ENVELOPES = ("items", "issues", "nodes", "data")
_AHEAD = 1 << 20
_LARGEST_RECORD = 128 << 20


def json_records(chunks: Iterable[str]) -> Iterator[tuple[int, Any]]:
    """Each record with its line. One that does not parse comes as a `BrokenRecord`."""
    text = _Text(chunks)
    while text.skip_to_record():
        line = text.line
        try:
            record = text.value()
        except BrokenRecord as broken:
            yield line, broken
            text.skip_broken()
        else:
            yield from ((line, each) for each in _unwrapped(record))


def _unwrapped(record: Any) -> list[Any]:
    if isinstance(record, dict) and "title" not in record and "body" not in record:
        for name in _ENVELOPES:
            if isinstance(inner := record.get(name), list):
                return inner
    return [record]


class _Text:
    """A window that moves over the file."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self._chunks, self._text, self._at = iter(chunks), "", 0
        self._margin = ""  # what stands before the record on its line
        self.line = 1

    def skip_to_record(self) -> bool:
        while True:
            gap = _BETWEEN.match(self._text, self._at)
            assert gap
            if "\n" in gap[0]:
                self._margin = gap[0].rpartition("\n")[2]
            self._move(gap.end())
            if self._at < len(self._text):
                return True
            if not self._read_on():
                return False

    def value(self) -> Any:
        while True:
            try:
                value, end = json.JSONDecoder().raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                may_go_on = self._text.find("\n", error.pos) < 0
                if not (may_go_on and len(self._text) < _LARGEST_RECORD and self._read_on()):
                    reason = error.msg.lower().removesuffix(" at").removesuffix(" starting")
                    raise BrokenRecord(f"not valid JSON ({reason})") from error
            except (RecursionError, ValueError) as error:
                raise BrokenRecord("not valid JSON (too deep, or a number too long)") from error
            else:
                self._move(end)
                return value

    def skip_broken(self) -> None:
        """To the next line; where a record has many lines, to the next one that opens at the same margin."""
        is_spread = re.compile(r"\{[ \r]*\n").match(self._text, self._at)
        mark = f"\n{self._margin}{{" if is_spread else "\n"
        while (found := self._text.find(mark, self._at)) < 0:
            self._move(max(self._at, len(self._text) - len(mark)))
            if not self._read_on():
                found = len(self._text)
                break
        self._move(found)

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_on(self) -> bool:
        """At least doubles what is held, so that a large record is not parsed over and over."""
        rest = self._text[self._at :]
        parts, wanted = [], max(_AHEAD, len(rest))
        for chunk in self._chunks:
            parts.append(chunk)
            if (wanted := wanted - len(chunk)) <= 0:
                break
        self._text, self._at = rest + "".join(parts), 0
        return len(self._text) > len(rest)
