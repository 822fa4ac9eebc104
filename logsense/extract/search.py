"""Where patterns may match in the raw blocks of a long log. Blocks are searched on all cores."""

import os
import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate, chain
from typing import NamedTuple

from logsense.cleaning.characters import plain_characters
from logsense.ingest.blocks import count_lines
from logsense.knowledge.database import Database
from logsense.knowledge.prefilter import Flood

LINE_REACH = 2000  # how far a message can reach in a very long line
_MOST_THREADS = 8
_FLOOD, _EBB = 3000, 500  # places in a block that begin and end a flood; each costs a call into Python
_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")
_PADDING = re.compile(rb"  +")


class Block(NamedTuple):
    data: bytes
    first_line: int
    found: dict[str, list[int]]  # by pattern: offsets in the lines where it may match, in order
    suspects: list[int]  # an offset in each line with a failure word
    is_flooded: bool = False  # then `found` has only the first place of each pattern

    def line_around(self, at: int) -> tuple[int, int]:
        """Its start and end; of a very long line, those of the part near the offset."""
        floor = at - LINE_REACH if at > LINE_REACH else 0
        end = self.data.find(b"\n", at, at + LINE_REACH)
        return self.data.rfind(b"\n", floor, at) + 1 or floor, end if end >= 0 else at + LINE_REACH


def search_blocks(blocks: Iterable[bytes], first_line: int, database: Database) -> Iterator[Block]:
    """In order, with the places of messages."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads, most = min(cores, _MOST_THREADS), _FLOOD
    failure_words = [pattern for wording in database.with_role("suspect") for pattern in wording.pattern]
    pending: deque[Future[Block]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for data in blocks:
            pending.append(pool.submit(_search, data, first_line, database, failure_words, most))
            first_line += count_lines(data)
            if len(pending) > 4 * threads:
                yield (block := pending.popleft().result())
                most = _EBB if block.is_flooded else _FLOOD
        while pending:
            yield pending.popleft().result()


def _search(data: bytes, first_line: int, database: Database, failure_words: list[str], most: int) -> Block:
    """Most messages hold a failure word, so they are looked for only in the few lines that have one."""
    try:
        block = Block(data, first_line, database.wordless.find(data, most), [])
        lines, end = [], -1
        for at in sorted(chain.from_iterable(block.found.pop(pattern, ()) for pattern in failure_words)):
            if at > end:
                start, end = block.line_around(at)
                block.suspects.append(at)
                lines.append(data[start:end])
        text = _plain(b"\n".join(lines))
        ends = list(accumulate(len(line) + 1 for line in text.split(b"\n")))
        for pattern, found in database.messages.find(text, most).items():
            more = (block.suspects[bisect_right(ends, at)] for at in found)
            block.found[pattern] = sorted({*block.found.get(pattern, ()), *more})
    except Flood:
        data = _COLOUR.sub(b"", data)
        return Block(data, first_line, database.first_messages.find(data), [], is_flooded=True)
    return block


def _plain(raw: bytes) -> bytes:
    """Without the colour, padding and curly quotes that would hide a message."""
    text = _PADDING.sub(b" ", _COLOUR.sub(b"", raw).replace(b"\t", b" "))
    return text if text.isascii() else plain_characters(text.decode("utf-8", "replace")).encode()
