"""A stream of blocks to a digest: the head, the tail, and a window around each line that may matter."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from logsense.cleaning.lines import clean_lines
from logsense.extract.copies import Copies
from logsense.extract.digest import Digest
from logsense.extract.sieve import Sieve
from logsense.extract.windows import NARROW, Window, clean_windows, cut_window, last_lines
from logsense.knowledge.database import Database
from logsense.knowledge.finder import AnchorFinder
from logsense.knowledge.searches import finder_for

HEAD_BYTES = 128 * 1024  # a log that ends within twice this is read whole
TAIL_LINES = 300
SUSPECTS_AT_EACH_END = 200
_RECENT_BLOCKS = 8


def scan(blocks: Iterable[bytes], database: Database, head_bytes: int = HEAD_BYTES) -> Digest:
    stream, start = iter(blocks), b""
    for block in stream:
        start += block
        if len(start) > 2 * head_bytes and 0 < (cut := start.find(b"\n", head_bytes) + 1) < len(start):
            return _scan_long(start[:cut], chain([start[cut:]], stream), database)
    lines = clean_lines(start.removesuffix(b"\n"))
    return Digest(lines=dict(enumerate(lines, 1)), line_count=len(lines))


def _scan_long(head: bytes, blocks: Iterator[bytes], database: Database) -> Digest:
    copies = Copies()
    sieve, failure_words = Sieve(database, copies), finder_for(database, "suspects")
    recent = deque([(1, head)], maxlen=_RECENT_BLOCKS)  # each with the number of its first line
    next_line = head.count(b"\n") + 1
    first_suspects: list[Window] = []
    searched_to = next_line
    for block in blocks:
        line, previous = next_line, recent[-1][1]
        next_line = sieve.feed(previous, block, line)
        if len(first_suspects) < SUSPECTS_AT_EACH_END:
            first_suspects += (found := _suspects(block, line, failure_words))
            copies.may_be_kept(found)
            searched_to = next_line
        recent.append((line, block))
        copies.settle(before=recent[0][0])

    unsearched = [(line, block) for line, block in recent if line >= searched_to]
    suspects = first_suspects + [
        w for line, block in unsearched for w in _suspects(block, line, failure_words)
    ]
    notes = sieve.notes()
    if len(suspects) > 2 * SUSPECTS_AT_EACH_END or searched_to < recent[0][0]:
        del suspects[SUSPECTS_AT_EACH_END:-SUSPECTS_AT_EACH_END]
        notes.append(
            "Many lines hold a failure word. In the middle of the log, only those that match a signature "
            "were weighed."
        )
    ending = b"".join(block for _, block in list(recent)[-2:])
    line_count = next_line - ending.endswith(b"\n")
    tail = last_lines(ending, TAIL_LINES, HEAD_BYTES).removesuffix(b"\n")
    ends = [(1, head.removesuffix(b"\n")), (line_count - tail.count(b"\n"), tail)]
    lines = clean_windows([*ends, *sieve.windows, *suspects])
    return Digest(lines=lines, line_count=line_count, repeats=copies.outside(lines), notes=notes)


def _suspects(block: bytes, line: int, failure_words: AnchorFinder) -> list[Window]:
    """At most as many from each end of the block as can be kept in the end."""
    places: list[tuple[int, int]] = []
    counted = 0
    for end in sorted(chain.from_iterable(failure_words.find(block).values())):
        skipped = block.count(b"\n", counted, end - 1)
        if skipped or not places or end > places[-1][0] + 16 * NARROW:
            line += skipped
            places.append((end - 1, line))
        counted = end - 1
    del places[SUSPECTS_AT_EACH_END + 1 : -SUSPECTS_AT_EACH_END]
    return [cut_window(block, at, line, NARROW) for at, line in places]
