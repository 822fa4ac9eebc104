"""Text as hashed features, version 1. Users' models depend on every detail here, so it never changes."""

import re
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

_FOLDERS = re.compile(r"(?<![\w.+@~-])(?:[A-Za-z]:)?(?:[\w.+@~-]*[/\\])+(?=[\w.+@-])")
_HEX = re.compile(r"\b0x[0-9a-fA-F]+\b|\b(?=[a-f]*\d)[0-9a-f]{7,}\b|\btmp\w{6,8}\b|\bcc\w{6}(?=\.)")
_NOT_ZERO = re.compile(r"(?!0(?![.:,_-]?\d))\d+(?:[.:,_-]\d+)*")
_TOKEN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d|[^\w\s]+|\w")
_MOST_TOKENS = 48


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """Lower-case words and punctuation, with paths, numbers and hashes masked."""
    text = text[:600]
    text = _HEX.sub("1", _FOLDERS.sub("", text) if "/" in text or "\\" in text else text)
    found = _TOKEN.findall(_NOT_ZERO.sub("1", text))[:_MOST_TOKENS]
    return tuple(token[:16].lower() for token in found)


def grams(text: str) -> list[str]:
    tokens = words(text)
    return [*tokens, *map(" ".join, pairwise(("^", *tokens, "$")))]


def hashed(prefix: str, features: list[str] | tuple[str, ...]) -> set[int]:
    seed = crc32(prefix.encode())
    return {crc32(feature.encode("utf-8", "replace"), seed) for feature in features}
