"""How often each kind of evidence has been right."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

# A model's score is pooled in bands, named by how many of these edges it reaches.
_EDGES = {"line": (1.5, 2.5, 3.3), "classifier": (0.25,)}
# Kinds of evidence with too few cases of their own: all conditions hold; something is unsettled.
_POOLED_WITH = {"general": "holds", "open": "guess", "tie": "guess"}
_UNMEASURED = 0.5


def band(model: str, score: float) -> str:
    return f"{model}-{bisect_right(_EDGES[model], score)}"


def pool(basis: str) -> str:
    return _POOLED_WITH.get(basis, basis)


class Rates(NamedTuple):
    counts: Mapping[str, tuple[int, int]]  # by kind of evidence: right, and all

    def of(self, basis: str) -> float:
        """Laplace's rule, so that a few lucky cases cannot earn `known`."""
        right, total = self.counts.get(pool(basis), (0, 0))
        return round((right + 1) / (total + 2), 3) if total else _UNMEASURED
