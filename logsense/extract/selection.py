"""The lines to keep of a long log: its head, its tail, and a window around each line that may matter."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping

from logsense.extract.digest import Digest
from logsense.extract.search import Block, search_blocks
from logsense.extract.windows import NARROW, WIDE, Window, clean_runs, cut_window, last_lines, merge_windows
from logsense.ingest.blocks import count_lines
from logsense.knowledge.database import Database

_TAIL_LINES, _TAIL_BYTES = 300, 128 * 1024
_BLOCKS_AT_EACH_END = 8  # in which facts are looked for too
_SUSPECTS_AT_EACH_END = 200
# How many different lines are kept for a pattern. Their copies are only counted.
_PER_CAUSE, _PER_ERROR, _PER_CONTEXT, _WIDE_PER_PATTERN = 60, 20, 4, 3
_LATEST_PER_PATTERN = 20
_MOST_WINDOWS = 200  # from then on, an error with no cause is kept only near the end
_SHAPE_BYTES = 400
_CHANGING = re.compile(rb"\d\d(?::\d\d:\d\d\S*|\d\d+)")  # clocks, counters and process ids
_VARIANTS = (
    "Some messages came in very many variants. Of each, the first ones and those near the end were weighed."
)
_MANY_SUSPECTS = (
    "Many lines hold a failure word. In the middle of the log, only those that match a signature "
    "were weighed."
)


def select(head: bytes, body: Iterator[bytes], database: Database) -> Digest:
    selection = _Selection(head, database)
    last_blocks: deque[Block] = deque(maxlen=_BLOCKS_AT_EACH_END)
    late: deque[Block] = deque(maxlen=_BLOCKS_AT_EACH_END)  # the last ones with a failure word
    suspects: list[Window] = []
    suspect_count = 0
    for index, block in enumerate(search_blocks(body, count_lines(head) + 1, database)):
        selection.take_messages(block)
        if index < _BLOCKS_AT_EACH_END:
            selection.take_context(block)
        else:
            last_blocks.append(block)
        if suspect_count < _SUSPECTS_AT_EACH_END:
            suspects += _suspects(block)
        elif block.suspects:
            late.append(block)
        suspect_count += len(block.suspects) + block.is_flooded * _SUSPECTS_AT_EACH_END
    for each in last_blocks:
        selection.take_context(each)
    selection.take_latest()
    suspects += [window for each in late for window in _suspects(each)]
    del suspects[_SUSPECTS_AT_EACH_END:-_SUSPECTS_AT_EACH_END]
    line_count = block.first_line + count_lines(block.data) - block.data.endswith(b"\n")
    tail = last_lines(selection.before + block.data, _TAIL_LINES, _TAIL_BYTES).removesuffix(b"\n")
    ends = [(1, head.removesuffix(b"\n")), (line_count - tail.count(b"\n"), tail)]
    raw = merge_windows([*ends, *selection.windows, *suspects])
    notes = [_VARIANTS] * selection.has_skipped_variants + [_MANY_SUSPECTS] * (suspect_count > len(suspects))
    return Digest(clean_runs(raw), line_count, selection.copies_beside(raw), tuple(notes), raw)


class _Selection:
    """Each pattern has room for so many lines, so memory does not grow with the log."""

    def __init__(self, head: bytes, database: Database) -> None:
        self.windows: list[Window] = []
        self.before = b""  # the block before the latest, into which a window may reach
        self.has_skipped_variants = False
        self._database, self._latest, self._head_lines = database, head, count_lines(head)
        self._shapes: defaultdict[str, set[bytes]] = defaultdict(set)  # of the lines kept for each pattern
        self._full: set[str] = set()
        self._originals: dict[bytes, int] = {}  # by a message's shape: the line of its first copy
        self._copies: Counter[bytes] = Counter()
        self._is_window_open = True
        self._last_blocks: deque[Block] = deque(maxlen=_BLOCKS_AT_EACH_END)

    def take_messages(self, block: Block) -> None:
        self.before, self._latest = self._latest, block.data
        self._last_blocks.append(block)
        if self._is_window_open:
            self.windows.append(cut_window(block.data, 0, block.first_line, WIDE))
        self._is_window_open = False
        for at, line, shape, patterns in _lines(block, block.found, self._full):
            for pattern in patterns:
                if pattern not in self._full and shape not in self._shapes[pattern]:
                    self._take_message(pattern, shape, block, at, line)
            if shape in self._originals and not block.is_flooded:
                self._copies[shape] += 1
        if block.is_flooded:
            shapes = (line[-_SHAPE_BYTES:] for line in _CHANGING.sub(b"", block.data).splitlines())
            self._copies.update(filter(self._originals.__contains__, shapes))

    def _take_message(self, pattern: str, shape: bytes, block: Block, at: int, line: int) -> None:
        causes = self._database.causes
        is_specific = not all(
            causes[name].catch_all for name in self._database.causes_by_pattern.get(pattern, ())
        )
        if not is_specific and len(self.windows) > _MOST_WINDOWS:
            self._full.add(pattern)
            return
        shapes = self._shapes[pattern]
        shapes.add(shape)
        self._originals.setdefault(shape, line)
        reach = WIDE if len(shapes) <= _WIDE_PER_PATTERN and len(self.windows) < _MOST_WINDOWS else NARROW
        self.windows.append(cut_window(block.data, at, line, reach))
        if at < reach:
            above = last_lines(self.before, _TAIL_LINES, reach).removesuffix(b"\n")
            self.windows.append((block.first_line - above.count(b"\n") - 1, above))
        self._is_window_open |= at + reach > len(block.data)
        if len(shapes) >= (_PER_CAUSE if is_specific else _PER_ERROR):
            self._full.add(pattern)
            self.has_skipped_variants |= is_specific

    def take_latest(self) -> None:
        """Of a pattern whose room ran out early, the last lines too: they are nearer to how the run ended."""
        room = dict.fromkeys(self._full, _LATEST_PER_PATTERN)
        for block in reversed(self._last_blocks):
            found = {p: places[-room[p] :] for p, places in block.found.items() if room.get(p)}
            room |= {pattern: room[pattern] - len(places) for pattern, places in found.items()}
            self.windows += (
                cut_window(block.data, at, line, NARROW) for at, line, _, _ in _lines(block, found, set())
            )

    def take_context(self, block: Block) -> None:
        """Facts, and the lines that conditions look for."""
        found = {} if block.is_flooded else self._database.context.find(block.data)
        far = {p: places[:_PER_CONTEXT] for p, places in found.items() if p in self._database.far_context}
        for at, line, shape, patterns in _lines(block, far, self._full):
            self.windows.append(cut_window(block.data, at, line, NARROW))
            for pattern in patterns:
                self._shapes[pattern].add(shape)
                if len(self._shapes[pattern]) >= _PER_CONTEXT:
                    self._full.add(pattern)

    def copies_beside(self, kept: Mapping[int, bytes]) -> dict[int, int]:
        """By the line of a message: how many copies of it are not among the kept lines."""
        shown = Counter(_shape(text) for line, text in kept.items() if line > self._head_lines)
        return {self._originals[shape]: count for shape, count in (self._copies - shown).items()}


def _suspects(block: Block) -> list[Window]:
    """At most as many from each end of the block as can be kept."""
    places = block.suspects.copy()
    del places[_SUSPECTS_AT_EACH_END:-_SUSPECTS_AT_EACH_END]
    return [cut_window(block.data, at, line, NARROW) for at, line, _, _ in _lines(block, {"": places}, set())]


def _lines(
    block: Block, found: Mapping[str, list[int]], skipped: set[str]
) -> Iterator[tuple[int, int, bytes, list[str]]]:
    """In order, each line or stretch of a long one: an offset in it, its number, shape and patterns."""
    by_start: dict[int, tuple[int, int, list[str]]] = {}
    for pattern, places in found.items():
        end = -1
        for at in places if pattern not in skipped else ():
            if at > end:
                start, end = block.line_around(at)
                by_start.setdefault(start, (at, end, []))[2].append(pattern)
    line, counted = block.first_line, 0
    for start in sorted(by_start):
        at, end, patterns = by_start[start]
        line += block.data.count(b"\n", counted, start)
        counted = start
        yield at, line, _shape(block.data[start:end]), patterns


def _shape(line: bytes) -> bytes:
    return _CHANGING.sub(b"", line.rstrip(b"\r"))[-_SHAPE_BYTES:]
