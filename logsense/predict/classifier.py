"""The cause classifier: a linear model over the key line, its context and the facts."""

from bisect import bisect_left
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

NO_CAUSE = ""  # the class of failures that no specific cause explains
UNSEEN_IDF = 6.0  # words that training never saw still dilute those that it did


class Classifier(NamedTuple):
    """Sparse weights, stored by feature: those of `features[i]` are at `starts[i]:starts[i + 1]`."""

    causes: list[str]
    biases: list[float]
    features: Sequence[int]
    idf: Sequence[float]
    starts: Sequence[int]
    columns: Sequence[int]
    weights: Sequence[float]

    def scores(self, features: dict[int, float]) -> dict[str, float]:
        totals, squares = [0.0] * len(self.causes), 0.0
        for feature, strength in features.items():
            index = bisect_left(self.features, feature)
            is_known = index < len(self.features) and self.features[index] == feature
            value = strength * (self.idf[index] if is_known else UNSEEN_IDF)
            squares += value * value
            for at in range(self.starts[index], self.starts[index + 1]) if is_known else ():
                totals[self.columns[at]] += value * self.weights[at]
        length = sqrt(squares) or 1.0
        return {
            c: total / length + bias for c, total, bias in zip(self.causes, totals, self.biases, strict=True)
        }
