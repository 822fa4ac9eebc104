"""From the hits of anchors in a raw block to the few lines that are worth a closer look.

Most hits are no message, so the text around all of them is tidied at once.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from operator import ne

from logsense.cleaning.prefixes import remove_prefixes
from logsense.knowledge.squeezing import TEXT_REACH, squeeze

Texts = Sequence[tuple[bytes, list[str]]]  # squeezed texts, each with the patterns that hold it
Found = tuple[list[int], list[str]]  # the offsets at which an anchor ends, and patterns that may match there

_LINE_REACH = 2000  # how far from its anchor a message can start or end
_SLACK = 36  # for colour codes and padding
_BEFORE, _AFTER = TEXT_REACH + _SLACK + 20, TEXT_REACH + _SLACK + 12  # the anchor, or its cut-off rest, too
_LONGEST_PREFIX = 120
_SAMPLES, _SAMPLE_BYTES = 3, 500


def amid_their_text(
    data: bytes, first: int, hits: Mapping[int, list[int]], texts: Sequence[Texts], *, is_prefixed: bool
) -> Iterator[Found]:
    """`hits` gives each anchor's ends, counted from offset `first`."""
    room = _LONGEST_PREFIX * is_prefixed  # one may stand inside a wrapped message
    width = _BEFORE + _AFTER + 2 * room
    crowded = {anchor: ends for anchor, ends in hits.items() if len(ends) * width > len(data) // 2}
    whole = _tidied(data, room) if crowded else b""
    for anchor, ends in crowded.items():
        for text, patterns in texts[anchor]:
            if text in whole:
                yield [first + end for end in ends], patterns

    hits = {anchor: ends for anchor, ends in hits.items() if anchor not in crowded}
    padded, stop = b" " * (_BEFORE + room) + data.replace(b"\0", b" "), first + width
    around = [padded[first + end : stop + end] for end in chain.from_iterable(hits.values())]
    pieces, index = _tidied(b"\n\0\n".join(around), room).split(b"\0"), 0
    for anchor, ends in hits.items():
        own = pieces[index : (index := index + len(ends))]
        find = b"\0".join(own).find
        for text, patterns in texts[anchor]:
            if find(text) >= 0:
                places = zip(ends, own, strict=True)
                yield [first + end for end, piece in places if piece.find(text) >= 0], patterns


def _tidied(raw: bytes, prefix_room: int) -> bytes:
    return squeeze(remove_prefixes(raw.decode("latin-1")).encode("latin-1") if prefix_room else raw)


def by_line(data: bytes, found: list[Found]) -> Iterator[tuple[int, int, int, list[str]]]:
    """In order, each line or stretch of a long one: an offset in it, its start and end, and its patterns."""
    by_offset: dict[int, tuple[int, list[str]]] = {}
    for ends, patterns in found:
        index = 0
        while index < len(ends):
            at = ends[index] - 2  # not the last byte, which may be the line's end
            end = data.find(b"\n", at, at + _LINE_REACH)
            end = end if end >= 0 else at + _LINE_REACH
            by_offset[at] = end, by_offset[at][1] + patterns if at in by_offset else patterns
            index = bisect_right(ends, end + 2, index)
    offsets, index = sorted(by_offset), 0
    while index < len(offsets):
        end, patterns = by_offset[at := offsets[index]]
        while (index := index + 1) < len(offsets) and offsets[index] <= end:
            patterns = patterns + by_offset[offsets[index]][1]
        floor = at - _LINE_REACH if at > _LINE_REACH else 0
        yield at, data.rfind(b"\n", floor, at) + 1 or floor, end, patterns


def has_prefixes(data: bytes) -> bool:
    """Whether a relay wrote before most lines of some part of the block."""
    starts = range(0, len(data), len(data) // _SAMPLES + 1)
    lines = [line for start in starts for line in data[start : start + _SAMPLE_BYTES].split(b"\n")[1:]]
    sample = b"\n".join(lines).decode("latin-1")
    changed = sum(map(ne, sample.split("\n"), remove_prefixes(sample).split("\n")))
    return changed * (_SAMPLES + 1) > len(lines)
