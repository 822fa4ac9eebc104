"""The models of a whole run: which line ended it, whether it failed, and whether it came to an end."""

from collections.abc import Mapping, Sequence
from math import exp
from typing import NamedTuple

from logsense.predict.ranker import Ranker, Row
from logsense.predict.run_features_v2 import head_starts


class Logistic(NamedTuple):
    weights: Mapping[str, float]
    bias: float

    def probability(self, features: Mapping[str, float]) -> float:
        return 1 / (
            1 + exp(-self.bias - sum(self.weights.get(name, 0.0) * x for name, x in features.items()))
        )


class RunModels(NamedTuple):
    rankers: tuple[Ranker, ...]  # each corrects those before it, as a user's does the shipped one
    failed: Logistic
    unfinished: Logistic

    def odds(self, rows: Sequence[Row]) -> list[float]:
        """For each row, the log-odds that it ended the run against that nothing did."""
        scores = (head_starts(rows), *(ranker.scores(rows) for ranker in self.rankers))
        return list(map(sum, zip(*scores, strict=True)))
