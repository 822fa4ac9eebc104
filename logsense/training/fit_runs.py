"""Fitting the models of a whole run with scikit-learn, and exporting them as plain weights."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeRegressor

from logsense.errors import LogsenseError
from logsense.predict.ranker import Ranker
from logsense.predict.runs import Logistic
from logsense.training.fit_ranker import RankedLog, fit_text

_TREES, _DEPTH, _RATE, _SHRINK = 200, 5, 0.07, 6.0
_LEAF = 0.004  # the least share of the evidence in a leaf
_NO_FAILURE_YET = -5.0  # each line's log-odds before the first tree
_NEGLIGIBLE = 1e-3  # lines less likely than this are sampled


def fit_run_ranker(logs: Sequence[RankedLog], seed: int, earlier: Sequence[Ranker] = ()) -> Ranker:
    """Boosts the chance that a softmax over a log's lines, and "no failure", picks a right one."""
    logs = [log for log in logs if log.rows]
    text = fit_text(logs, seed)
    table, right = text.table.astype("float32"), text.right
    log_of = np.repeat(np.arange(len(logs)), [len(log.rows) for log in logs])
    base = 0.0 if earlier else _NO_FAILURE_YET
    scores = np.full(len(right), base)
    for ranker in earlier:
        scores += np.concatenate([ranker.scores(log.rows) for log in logs])
    sizes = Counter(log.group for log in logs)  # one project's logs are much alike
    weights = np.array([sizes[log.group] ** -0.5 for log in logs])
    weights = (weights / weights.mean())[log_of]
    rng, trees = np.random.default_rng(seed), []
    for _ in range(_TREES):
        odds = np.exp(scores)
        chance = odds / (1 + np.bincount(log_of, odds))[log_of]
        wanted = right * odds / np.maximum(np.bincount(log_of, right * odds), 1e-30)[log_of]
        keep = np.minimum(1.0, np.maximum(chance, wanted) / _NEGLIGIBLE / 10)
        rows = np.flatnonzero((rng.random(len(keep)) < keep) & (rng.random(len(logs)) < 0.7)[log_of])
        gradient, hessian = (
            (each * weights / keep)[rows]
            for each in (wanted - chance, np.maximum(chance, wanted) * (1 - chance) + 1e-9)
        )
        tree = DecisionTreeRegressor(
            max_depth=_DEPTH,
            max_features=0.25,
            min_weight_fraction_leaf=_LEAF,
            random_state=rng.integers(2**31),
        ).fit(table[rows], gradient / hessian, sample_weight=hessian)
        leaves, count = tree.apply(table), tree.tree_.node_count
        values = (
            _RATE
            * np.bincount(leaves[rows], gradient, count)
            / (np.bincount(leaves[rows], hessian, count) + _SHRINK)
        )
        scores += values[leaves]
        trees.append(_nested(tree.tree_, values, 0))
    return Ranker(text.weights, text.measures, base, trees)


def _nested(tree: Any, values: Any, node: int) -> Any:
    if tree.children_left[node] < 0:
        return round(float(values[node]), 4)
    children = [_nested(tree, values, side[node]) for side in (tree.children_left, tree.children_right)]
    return [int(tree.feature[node]), round(float(tree.threshold[node]), 4), *children]


def fit_logistic(examples: Sequence[tuple[Mapping[str, float], bool]], strength: float) -> Logistic:
    """Both answers weigh the same, since the variants make their shares arbitrary."""
    if len({label for _, label in examples}) < 2:
        raise LogsenseError(
            "too little data: from scratch, whole runs that passed, failed and were cut off are all needed"
        )
    vectorizer = DictVectorizer(sparse=False)
    table = vectorizer.fit_transform([{k: float(v) for k, v in features.items()} for features, _ in examples])
    model = LogisticRegression(C=strength, max_iter=1000, class_weight="balanced").fit(
        table, [label for _, label in examples]
    )
    weights = {
        name: round(float(w), 3) for name, w in zip(vectorizer.feature_names_, model.coef_[0], strict=True)
    }
    return Logistic(
        {name: w for name, w in weights.items() if abs(w) >= 0.1 or not name.isdigit()},
        float(model.intercept_[0]),
    )
