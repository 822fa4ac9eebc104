"""How often each kind of evidence has been right."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

# A model's score is pooled in bands, named by how many of these edges it reaches.
_EDGES = {"line": (1.5, 2.5, 3.3)}
_SHARE_EDGES = (0.4, 0.7, 0.9)  # of a line in a whole run
# Kinds of evidence with too few cases of their own: all conditions hold; something is unsettled.
_POOLED_WITH = {"general": "holds", "open": "guess", "tie": "guess"}
_UNMEASURED = 0.5


def band(model: str, score: float, *, in_a_run: bool = False) -> str:
    return f"{model}-{bisect_right(_SHARE_EDGES if in_a_run else _EDGES[model], score)}"


def pool(basis: str, *, in_a_run: bool = False) -> str:
    return "run " * in_a_run + _POOLED_WITH.get(basis, basis)


class Rates(NamedTuple):
    counts: Mapping[str, tuple[int, int]]  # by kind of evidence: right, and all

    def of(self, basis: str, *, in_a_run: bool = False) -> float:
        """A cause is no surer in a whole run than alone: there, its line may be the wrong one too."""
        if not in_a_run or basis.startswith("classifier"):
            return self._rate(pool(basis))
        rate = self._rate(pool(basis, in_a_run=True))
        return rate if basis.startswith(("line", "doubted")) else min(rate, self._rate(pool(basis)))

    def _rate(self, name: str) -> float:
        """Laplace's rule, so that a few lucky cases cannot earn `known`."""
        right, total = self.counts.get(name, (0, 0))
        return round((right + 1) / (total + 2), 3) if total else _UNMEASURED
