"""One hyperscan pass that says where each of many patterns may match."""

import threading
from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

import hyperscan

Flood = hyperscan.ScanTerminated


class _Part:
    """One compiled database. Unpickling it raises `hyperscan.error` under another version or processor."""

    def __init__(self, patterns: list[str], stored: bytes) -> None:
        self.patterns = patterns
        self._engine = hyperscan.loadb(stored, hyperscan.HS_MODE_BLOCK)
        self._thread = threading.local()  # a scratch space serves one scan at a time

    def __reduce__(self) -> tuple[type, tuple[list[str], bytes]]:
        return _Part, (self.patterns, hyperscan.dumpb(self._engine))

    def find(self, data: bytes, most: int) -> dict[str, list[int]]:
        if not hasattr(self._thread, "scratch"):
            self._thread.scratch = hyperscan.Scratch(self._engine)
        ends: defaultdict[int, list[int]] = defaultdict(list)
        counter = count()

        def note(index: int, _start: int, end: int, _flags: int, _context: object) -> bool:
            ends[index].append(end)
            return next(counter) == most

        self._engine.scan(data, note, scratch=self._thread.scratch)
        return {self.patterns[index]: found for index, found in ends.items()}


class Prefilter(NamedTuple):
    parts: tuple[_Part, ...] = ()
    once: bool = False  # only the first place of each pattern is reported

    @property
    def patterns(self) -> set[str]:
        return {pattern for part in self.parts for pattern in part.patterns}

    def find(self, data: bytes, most: int = -1) -> dict[str, list[int]]:
        """By pattern: the offsets at which a match may end, in order. Raises `Flood` past `most` of them."""
        return {pattern: ends for part in self.parts for pattern, ends in part.find(data, most).items()}

    def extended(self, expressions: Mapping[str, bytes]) -> "Prefilter":
        """With more patterns, compiled apart: compiling them all again would take seconds."""
        if not expressions:
            return self
        engine = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
        ids = list(range(len(expressions)))
        flags = hyperscan.HS_FLAG_PREFILTER | hyperscan.HS_FLAG_SINGLEMATCH * self.once
        engine.compile(expressions=list(expressions.values()), ids=ids, flags=flags)
        return self._replace(parts=(*self.parts, _Part(list(expressions), hyperscan.dumpb(engine))))
