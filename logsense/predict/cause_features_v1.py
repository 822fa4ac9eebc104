"""What the classifier sees of a key line and its context, version 1. Users' models depend on it."""

from collections.abc import Sequence

from logsense.extract.log import Log
from logsense.predict.tokens_v1 import grams, hashed, words

_CONTEXT_LINES, _CONTEXT_WEIGHT = 3, 0.4
_FACTS = ("backend", "os", "gpu_vendor", "container", "conda", "wsl")
_STEM = 5


def cause_features(log: Log, line: int) -> dict[int, float]:
    near = (
        log.lines.get(n, "") for n in range(line - _CONTEXT_LINES, line + _CONTEXT_LINES + 1) if n != line
    )
    facts = [f"{name}={value}" for name in _FACTS if (f := log.facts.at(name, line)) for value in f.values]
    return text_features(log.lines[line], list(near), facts)


def text_features(text: str, context: Sequence[str] = (), facts: Sequence[str] = ()) -> dict[int, float]:
    """A word means the same in the key line and around it, only less so."""
    around = hashed("fact", tuple(facts)).union(*(hashed("word", _stems(each)) for each in context))
    own = hashed("word", _stems(text)) | hashed("gram", grams(text))
    return dict.fromkeys(around, _CONTEXT_WEIGHT) | dict.fromkeys(own, 1.0)


def _stems(text: str) -> list[str]:
    return [word[:_STEM] for word in words(text) if word.isalpha()]
