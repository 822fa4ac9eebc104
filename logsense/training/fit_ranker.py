"""Fitting the line ranker with scikit-learn, and exporting it as plain weights."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from logsense.predict.ranker import TEXT_SLOTS, Ranker, Row, with_text_scores

_INNER_FOLDS = 4
_TEXT_STRENGTH = 3.0
_TREES: dict[str, Any] = {
    "max_iter": 120,
    "learning_rate": 0.08,
    "max_bins": 63,
    "max_depth": 5,
    "max_leaf_nodes": 16,
    "min_samples_leaf": 40,
    "l2_regularization": 5.0,
    "max_features": 0.3,
    "early_stopping": False,
}
_WRONG_LINES_WEIGH = 3.0  # together, against one for a log's right lines


@dataclass(frozen=True)
class RankedLog:
    group: str
    rows: Sequence[Row]
    right_lines: Set[int]  # empty for a healthy log


@dataclass(frozen=True)
class FittedRanker:
    text_model: Any
    trees: Any
    measures: list[str]

    def scores(self, rows: Sequence[Row]) -> list[float]:
        texts = _text_matrix(rows) @ self.text_model.coef_[0].astype("float32").astype("float64")
        return list(self.trees.decision_function(_measure_matrix([rows], [texts], self.measures)))

    def export(self) -> Ranker:
        return Ranker(
            text_weights=self.text_model.coef_[0].astype("float32").tolist(),
            measures=self.measures,
            base=float(self.trees._baseline_prediction.item()),
            trees=[_nested(tree.nodes, 0) for (tree,) in self.trees._predictors],
        )


def fit_ranker(logs: Sequence[RankedLog], seed: int) -> FittedRanker:
    logs = [log for log in logs if log.rows]
    spans = list(pairwise(np.cumsum([0, *(len(log.rows) for log in logs)])))
    text = _text_matrix([row for log in logs for row in log.rows])
    right = np.array([row.line in log.right_lines for log in logs for row in log.rows])
    groups = np.array([log.group for log in logs for _ in log.rows])
    weights = _weights(right, spans, np.zeros(len(right)))

    # The trees must see text scores as poor as they will be on a new project's log.
    unseen = np.zeros(len(right))
    for train, test in GroupKFold(_INNER_FOLDS).split(text, groups=groups):
        unseen[test] = text[test] @ _fit_text(text[train], right[train], weights[train], seed).coef_[0]
    measures = sorted(with_text_scores(logs[0].rows[:1], [0.0])[0])
    table = _measure_matrix([log.rows for log in logs], [unseen[a:b] for a, b in spans], measures)

    # A labelled span holds filler too, and one right line is enough: a second round favours the telling ones.
    trees = HistGradientBoostingClassifier(random_state=seed, **_TREES)
    first_round = trees.fit(table, right, sample_weight=weights).decision_function(table)
    trees.fit(table, right, sample_weight=_weights(right, spans, first_round))
    return FittedRanker(_fit_text(text, right, weights, seed), trees, measures)


def _weights(right: Any, spans: list[tuple[int, int]], scores: Any) -> Any:
    """Every log weighs about the same, however many lines it has."""
    weights = np.zeros(len(right))
    for start, end in spans:
        is_right, share = right[start:end], np.exp(scores[start:end])
        wrong = (~is_right).sum()
        each_wrong = _WRONG_LINES_WEIGH / max(wrong, 10)
        weights[start:end] = np.where(is_right, share / (share[is_right].sum() or 1), each_wrong)
    return weights * 10


def _fit_text(text: Any, right: Any, weights: Any, seed: int) -> Any:
    model = LogisticRegression(C=_TEXT_STRENGTH / 10, solver="liblinear", tol=1e-2, random_state=seed)
    return model.fit(text, right, sample_weight=weights)


def _text_matrix(rows: Sequence[Row]) -> Any:
    sizes = np.array([len(row.slots) for row in rows])
    columns = np.array([slot for row in rows for slot in row.slots], dtype="int32")
    starts = np.cumsum([0, *sizes]).astype("int32")
    return csr_matrix((np.repeat(sizes**-0.5, sizes), columns, starts), shape=(len(rows), TEXT_SLOTS))


def _measure_matrix(logs: Sequence[Sequence[Row]], texts: Sequence[Any], names: list[str]) -> Any:
    measured = (with_text_scores(rows, scores.tolist()) for rows, scores in zip(logs, texts, strict=True))
    return np.array([[each[name] for name in names] for log in measured for each in log], dtype="float64")


def _nested(nodes: Any, index: int) -> Any:
    node = nodes[index]
    if node["is_leaf"]:
        return round(float(node["value"]), 6)
    children = [_nested(nodes, int(node[side])) for side in ("left", "right")]
    return [int(node["feature_idx"]), float(node["num_threshold"]), *children]
