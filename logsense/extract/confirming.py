"""Whether a pattern matches at a line of a raw block. Only that line's surroundings are cleaned."""

from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate

from logsense.cleaning.lines import clean_lines
from logsense.extract.places import has_prefixes
from logsense.extract.windows import cut_window
from logsense.knowledge.database import Database
from logsense.knowledge.finder import holds_all
from logsense.knowledge.patterns import TIMEOUT_SECONDS, compiled
from logsense.knowledge.squeezing import squeeze
from logsense.knowledge.templates import PLACEHOLDER

_REACH = 120  # bytes on each side
_NEAR_LINES = 2
_MOST_BLANKS = 4


class Confirmer:
    def __init__(self, data: bytes, database: Database) -> None:
        self._data, self._database = data, database
        self.is_prefixed = has_prefixes(data)
        self._at, self._first, self._raw, self._squeezed = -1, 0, b"", b""
        self._lines: list[str] = []

    def may_hold(self, pattern: str) -> bool:
        """Whether the block has all of the pattern's literal text."""
        if self.is_prefixed:
            return holds_all(self._tidy_block, self._database.words[pattern])
        return holds_all(self._tidy_block, _squeezed_texts(self._database, pattern))

    @cached_property
    def _tidy_block(self) -> bytes:
        return self._data.lower() if self.is_prefixed else squeeze(self._data)

    def sift(self, pattern: str, ends: list[int]) -> list[int]:
        """The offsets in or beside a line that the pattern matches. For a crowd, one run is much cheaper."""
        if "\\n" in pattern or PLACEHOLDER.search(pattern):
            return ends
        text, raw_ends, clean_ends = self._whole_block
        rows: set[int] = set()
        try:
            for found in compiled(pattern).finditer(text, timeout=TIMEOUT_SECONDS * 4):
                first, last = (bisect_right(clean_ends, offset) for offset in found.span())
                following = bisect_right(clean_ends, clean_ends[last])  # past the rest of a joined line
                rows.update(range(first - 1, following + 1))
        except TimeoutError:
            return ends
        return [end for end in ends if bisect_right(raw_ends, end - 2) in rows] if rows else []

    @cached_property
    def _whole_block(self) -> tuple[str, list[int], list[int]]:
        """Its clean text less the blank lines, and where each line ends in the raw and in that text."""
        lines = clean_lines(self._data)
        raw_ends = accumulate(len(line) + 1 for line in self._data.split(b"\n"))
        clean_ends = accumulate(len(line) + bool(line) for line in lines)
        return "\n".join(filter(None, lines)), list(raw_ends), list(clean_ends)

    def matches(self, pattern: str, at: int, line: int) -> bool:
        """Offset `at` lies in `line`."""
        if PLACEHOLDER.search(pattern):  # its values are not known yet
            return True
        if at != self._at:
            self._first, self._raw = cut_window(self._data, at, line, _REACH)
            self._at, self._squeezed, self._lines = at, squeeze(self._raw), []
        if not self.is_prefixed and not holds_all(self._squeezed, _squeezed_texts(self._database, pattern)):
            return False
        self._lines = self._lines or clean_lines(self._raw)
        lines, index = self._lines, line - self._first
        while index and not lines[index]:  # the line was joined onto the one that it continues
            index -= 1
        above = lines[max(0, index - _NEAR_LINES - _MOST_BLANKS) : index]
        below = lines[index + 1 : index + 1 + _NEAR_LINES + _MOST_BLANKS]
        filled_above, filled_below = list(filter(None, above)), list(filter(None, below))
        if _covers(pattern, filled_above[-_NEAR_LINES:], lines[index], filled_below[:_NEAR_LINES]):
            return True
        has_blanks = len(filled_above) + len(filled_below) < len(above) + len(below)
        return has_blanks and "\\n" in pattern and _covers(pattern, above, lines[index], below)


@lru_cache(maxsize=4096)
def _squeezed_texts(database: Database, pattern: str) -> list[list[bytes]]:
    return [list(map(squeeze, group)) for group in database.texts[pattern]]


def _covers(pattern: str, above: list[str], line: str, below: list[str]) -> bool:
    text, start = "\n".join([*above, line, *below]), sum(map(len, above)) + len(above)
    try:
        for found in compiled(pattern).finditer(text, timeout=TIMEOUT_SECONDS):
            if found.end() > start:
                return found.start() <= start + len(line)
    except TimeoutError:
        pass
    return False
