"""What is kept of a log: bounded, however long the log is."""

from collections.abc import Mapping
from typing import NamedTuple


class Digest(NamedTuple):
    lines: Mapping[int, str] = {}  # clean text by line number, in order
    line_count: int = 0
    repeats: Mapping[int, int] = {}  # copies of a kept line that were only counted
    notes: tuple[str, ...] = ()
    raw: Mapping[int, bytes] = {}  # the same lines with their prefixes, which name ranks and workers

    def raw_text(self, line: int) -> str:
        """The start of the line as it came."""
        return self.raw.get(line, b"")[:300].decode("utf-8", "replace")

    @property
    def is_empty(self) -> bool:
        return not any(self.lines.values())
