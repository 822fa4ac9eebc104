"""The cause classifier: a linear model over the key line, its context and the facts."""

from bisect import bisect_left
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

NO_CAUSE = ""  # the class of failures that no specific cause explains
AREA = "area:"  # starts the name of a class that is an area; format 1 has none
UNSEEN_IDF = 6.0  # words that training never saw still dilute those that it did


def area_of(cause: str) -> str | None:
    return cause.partition(".")[0] if "." in cause else None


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
        """A class with several columns scores as the best of them."""
        totals, squares = [0.0] * len(self.causes), 0.0
        for feature, strength in features.items():
            index = bisect_left(self.features, feature)
            is_known = index < len(self.features) and self.features[index] == feature
            value = strength * (self.idf[index] if is_known else UNSEEN_IDF)
            squares += value * value
            if is_known:
                part = slice(self.starts[index], self.starts[index + 1])
                for column, weight in zip(self.columns[part], self.weights[part], strict=True):
                    totals[column] += value * weight
        length = sqrt(squares) or 1.0
        scores: dict[str, float] = {}
        for cause, total, bias in zip(self.causes, totals, self.biases, strict=True):
            score = total / length + bias
            if cause not in scores or score > scores[cause]:
                scores[cause] = score
        return scores
