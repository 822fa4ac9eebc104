"""What the classifier sees of a key line and its context, version 2. Users' models depend on it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from logsense.extract.log import Log
from logsense.predict.tokens_v1 import hashed

_CONTEXT_LINES = 3
_CONTEXT_WEIGHT, _PAIR_WEIGHT, _PIECE_WEIGHT = 0.5, 0.5, 0.3
_FACTS = ("backend", "gpu_vendor")
_PIECE = 4  # characters
_LONGEST_TEXT, _MOST_WORDS, _MOST_WORDS_AROUND = 600, 50, 20
_FOLDERS_AND_HASHES = re.compile(
    r"(?<![\w.+@~-])(?:[\w.+@~-]*[/\\])+(?=[\w.+@-])|\b0x[0-9a-fA-F]+\b|\b(?=[a-f]*\d)[0-9a-f]{7,}\b"
)
_WORD = re.compile(r"[A-Z]?[a-z]{1,20}|[A-Z]{1,20}(?![a-z])")
_CODE = re.compile(r"\b(?:error|errno|code|signal|status)[ :=(]{1,3}(-?\d{1,3})\b", re.IGNORECASE)


def cause_features(log: Log, line: int) -> dict[int, float]:
    near = [log.lines.get(line + n, "") for n in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1) if n]
    facts = [f"{name}={value}" for name in _FACTS if (f := log.facts.at(name, line)) for value in f.values]
    return text_features(log.lines[line], near, facts)


def text_features(text: str, context: Sequence[str] = (), facts: Sequence[str] = ()) -> dict[int, float]:
    """Pieces of words let `verified` meet `verification`, and `cudnn` meet `libcudnn`."""
    words = _words(text)[:_MOST_WORDS]
    around = [word for each in context for word in _words(each)[:_MOST_WORDS_AROUND]]
    pieces = [f" {word} "[at : at + _PIECE] for word in words for at in range(len(word) + 3 - _PIECE)]
    return (
        dict.fromkeys(hashed("word", [*around, *facts]), _CONTEXT_WEIGHT)
        | dict.fromkeys(hashed("piece", pieces), _PIECE_WEIGHT)
        | dict.fromkeys(hashed("pair", list(map(" ".join, pairwise(words)))), _PAIR_WEIGHT)
        | dict.fromkeys(hashed("word", [*words, *_CODE.findall(text[:_LONGEST_TEXT])]), 1.0)
    )


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(_FOLDERS_AND_HASHES.sub(" ", text[:_LONGEST_TEXT]))]
