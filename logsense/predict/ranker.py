"""The line ranker: a linear model reads each line's text, and boosted trees weigh that with its place."""

from collections.abc import Sequence
from math import sqrt
from typing import Any, NamedTuple

TEXT_SLOTS = 1 << 17
_NEAR = 4


class Row(NamedTuple):
    """The features of one line."""

    line: int
    slots: list[int]  # of the text model's weights
    measures: dict[str, float]


class Ranker(NamedTuple):
    text_weights: Sequence[float]
    measures: list[str]
    base: float
    trees: list[Any]  # a leaf's value, or [measure, threshold, tree if at most that, tree if above]

    def scores(self, rows: Sequence[Row]) -> list[float]:
        """The log-odds that each line explains the failure."""
        weights = self.text_weights
        texts = [sum([weights[slot] for slot in row.slots]) / sqrt(len(row.slots)) for row in rows]
        return [self._walk([each[name] for name in self.measures]) for each in with_text_scores(rows, texts)]

    def _walk(self, values: list[float]) -> float:
        total = self.base
        for node in self.trees:
            while node.__class__ is list:
                node = node[2] if values[node[0]] <= node[1] else node[3]
            total += node
        return total


def with_text_scores(rows: Sequence[Row], texts: Sequence[float]) -> list[dict[str, float]]:
    """Each row's measures, with its text's score and how that stands among the others."""
    rank = {score: place for place, score in reversed(list(enumerate(sorted(texts, reverse=True))))}
    best, best_above = max(texts, default=0.0), -9.0
    measures = []
    for index, (row, score) in enumerate(zip(rows, texts, strict=True)):
        above = [texts[i] for i in range(max(0, index - _NEAR), index) if row.line - rows[i].line <= _NEAR]
        after = range(index + 1, min(len(rows), index + 1 + _NEAR))
        below = [texts[i] for i in after if rows[i].line - row.line <= _NEAR]
        measures.append(
            {
                **row.measures,
                "text": score,
                "text_rank": rank[score],
                "text_behind_best": best - score,
                "text_ahead_of_earlier": score - best_above,
                "text_just_above": max(above, default=-9.0),
                "text_just_below": max(below, default=-9.0),
            }
        )
        best_above = max(best_above, score)
    return measures
