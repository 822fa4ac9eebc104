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
class TextModel:
    """The linear model of a line's words, and the table that the trees learn from."""

    weights: list[float]
    measures: list[str]
    table: Any
    right: Any
    spans: list[tuple[int, int]]  # of each log's rows


def fit_text(logs: Sequence[RankedLog], seed: int) -> TextModel:
    spans = list(pairwise(np.cumsum([0, *(len(log.rows) for log in logs)])))
    text = _text_matrix([row for log in logs for row in log.rows])
    right = np.array([row.line in log.right_lines for log in logs for row in log.rows])
    groups = np.array([log.group for log in logs for _ in log.rows])
    weights = _weights(right, spans, np.zeros(len(right)))

    # The trees must see text scores as poor as they will be on a new project's log.
    unseen = np.zeros(len(right))
    if len(set(groups[right])) >= _INNER_FOLDS:
        for train, test in GroupKFold(_INNER_FOLDS).split(text, groups=groups):
            unseen[test] = text[test] @ _fit_words(text[train], right[train], weights[train], seed)
    measures = sorted(with_text_scores(logs[0].rows[:1], [0.0])[0])
    table = _measure_matrix([log.rows for log in logs], [unseen[a:b] for a, b in spans], measures)
    return TextModel(_fit_words(text, right, weights, seed).tolist(), measures, table, right, spans)


def fit_ranker(logs: Sequence[RankedLog], seed: int) -> Ranker:
    text = fit_text([log for log in logs if log.rows], seed)
    trees, scores = HistGradientBoostingClassifier(random_state=seed, **_TREES), np.zeros(len(text.right))
    # A labelled span holds filler too, and one right line is enough: a second round favours the telling ones.
    for _ in range(2):
        trees.fit(text.table, text.right, sample_weight=_weights(text.right, text.spans, scores))
        scores = trees.decision_function(text.table)
    nested = [_nested(tree.nodes, 0) for (tree,) in trees._predictors]
    return Ranker(text.weights, text.measures, float(trees._baseline_prediction.item()), nested)


def _weights(right: Any, spans: list[tuple[int, int]], scores: Any) -> Any:
    """Every log weighs about the same, however many lines it has."""
    weights = np.zeros(len(right))
    for start, end in spans:
        is_right, share = right[start:end], np.exp(scores[start:end])
        wrong = (~is_right).sum()
        each_wrong = _WRONG_LINES_WEIGH / max(wrong, 10)
        weights[start:end] = np.where(is_right, share / (share[is_right].sum() or 1), each_wrong)
    return weights * 10


def _fit_words(text: Any, right: Any, weights: Any, seed: int) -> Any:
    model = LogisticRegression(C=_TEXT_STRENGTH / 10, solver="liblinear", tol=1e-2, random_state=seed)
    return model.fit(text, right, sample_weight=weights).coef_[0].astype("float32")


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
