"""A stream of blocks to a digest: all of a short log, and a selection from a long one."""

from collections.abc import Iterable
from itertools import chain

from logsense.cleaning.lines import clean_lines
from logsense.extract.digest import Digest
from logsense.knowledge.database import Database

HEAD_BYTES = 128 * 1024  # a log that ends within twice this is read whole


def scan(blocks: Iterable[bytes], database: Database, head_bytes: int = HEAD_BYTES) -> Digest:
    stream, start = iter(blocks), b""
    for block in stream:
        start += block
        if len(start) > 2 * head_bytes and 0 < (cut := start.find(b"\n", head_bytes) + 1) < len(start):
            from logsense.extract.selection import select  # a short log needs no threads

            return select(start[:cut], chain([start[cut:]], stream), database)
    start = start.removesuffix(b"\n")
    raw = dict(enumerate(start.split(b"\n"), 1))
    return Digest(dict(enumerate(clean_lines(start), 1)), len(raw), raw=raw)
