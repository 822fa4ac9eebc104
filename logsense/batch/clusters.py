"""Messages that say nearly the same, found without comparing all pairs."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from logsense.extract.masking import mask

_ALIKE = 0.6  # the share of their words that two messages must have in common
_LEADERS_PER_WORD = 30
_WORD = re.compile(r"[^\W\d]\w+")


def words_of(message: str) -> frozenset[str]:
    return frozenset(_WORD.findall(mask(message).lower()))


def cluster(messages: Mapping[str, frozenset[str]]) -> dict[str, str]:
    """Each key's leader: the most alike of the earlier leaders, or itself.

    Members are compared with the leader alone, so a chain of small differences joins no strangers. Two
    sets that are alike share one of their rarest words, so only those are looked up (prefix filtering).
    """
    counts = Counter(word for words in messages.values() for word in words)
    leaders_with: defaultdict[str, list[str]] = defaultdict(list)
    leader_of = {}
    for key, words in messages.items():
        rarest_first = sorted(words, key=lambda word: (counts[word], word))
        rarest = rarest_first[: len(words) - math.ceil(_ALIKE * len(words)) + 1]
        near = dict.fromkeys(leader for word in rarest for leader in leaders_with[word])
        shares = {leader: _share(words, messages[leader]) for leader in near}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is not None and shares[best] >= _ALIKE:
            leader_of[key] = best
            continue
        leader_of[key] = key
        for word in rarest:
            if len(leaders_with[word]) < _LEADERS_PER_WORD:
                leaders_with[word].append(key)
    return leader_of


def shared_passage(lead: str, messages: Sequence[str]) -> str:
    """The longest run of the lead's words that most of the messages have too."""
    counts = Counter(word for message in messages for word in set(map(_bare, message.split())))
    runs = groupby(lead.split(), lambda word: counts[_bare(word)] > _ALIKE * len(messages))
    shared = (" ".join(words) for is_shared, words in runs if is_shared)
    return max(shared, key=lambda passage: len(words_of(passage)), default="").strip("`")


def _bare(word: str) -> str:
    return mask(word).strip("`'\"").lower()


def _share(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other)
