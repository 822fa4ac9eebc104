"""Fitting the cause classifier: a TF-IDF centroid for each cause, and a linear SVM for the area."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, diags, vstack
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from logsense.predict.classifier import AREA, Classifier, area_of

_WEIGHTS_PER_CAUSE, _WEIGHTS_PER_NEGATIVE, _WEIGHTS_PER_AREA = 250, 50, 1200
_MOST_WEIGHTS = 260_000  # of all causes and negatives, so that the file stays small
_MOST_NEGATIVES = 5000
_COMMON = 4  # centroids; a rarer feature without a weight may pass for an unseen one


@dataclass(frozen=True)
class Example:
    """A negative has no specific cause: `cause` is a catch-all, a harmless message, or `NO_CAUSE`."""

    cause: str
    features: dict[int, float]
    weight: float = 1.0
    is_negative: bool = False


def fit_classifier(examples: Sequence[Example], seed: int) -> Classifier:
    """Negatives have nothing in common, so each is a centroid of its own."""
    positives = [each for each in examples if not each.is_negative]
    different = {frozenset(each.features): each for each in examples if each.is_negative}
    negatives = sorted(different.values(), key=lambda each: -each.weight)[:_MOST_NEGATIVES]
    causes = sorted({each.cause for each in positives})
    column = {cause: index for index, cause in enumerate(causes)}
    owners = [*(column[each.cause] for each in positives), *range(len(causes), len(causes) + len(negatives))]
    examples = [*positives, *negatives]
    members = csr_matrix(([each.weight for each in examples], (owners, range(len(examples)))))

    features, strengths = _matrix(examples)
    counts = (members @ strengths).getnnz(axis=0)
    idf = 0.1 + np.log((members.shape[0] + 1) / (counts + 1))
    rows = normalize(strengths @ diags(idf))
    centroids = normalize(members @ rows)
    limits = [_WEIGHTS_PER_CAUSE] * len(causes) + [_WEIGHTS_PER_NEGATIVE] * len(negatives)
    centroids = _strongest(centroids, limits)
    centroids.data[np.argsort(-centroids.data, kind="stable")[_MOST_WEIGHTS:]] = 0
    centroids.eliminate_zeros()
    areas, area_weights, area_biases = _fit_areas(examples, rows, seed)

    weights = vstack([centroids, area_weights]).tocsc()
    kept = (weights.getnnz(axis=0) > 0) | (counts >= _COMMON)
    weights = weights[:, kept]
    return Classifier(
        causes=[*causes, *(each.cause for each in negatives), *(AREA + area for area in areas)],
        biases=[0] * members.shape[0] + area_biases,
        features=features[kept].tolist(),
        idf=idf[kept].tolist(),
        starts=weights.indptr.tolist(),
        columns=weights.indices.tolist(),
        weights=weights.data.tolist(),
    )


def _fit_areas(examples: Sequence[Example], rows: Any, seed: int) -> tuple[list[str], Any, list[float]]:
    labels = np.array([area_of(each.cause) or "" for each in examples])
    has_area = (labels != "") & (labels != "harmless")
    if len(set(labels[has_area])) < 3:  # with two, the SVM has one row of weights
        return [], rows[:0], []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        model = LinearSVC(C=0.5, tol=0.3, dual=True, random_state=seed).fit(
            rows[has_area],
            labels[has_area],
            sample_weight=np.array([each.weight for each in examples])[has_area],
        )
    weights = _strongest(csr_matrix(model.coef_), [_WEIGHTS_PER_AREA] * len(model.classes_))
    return list(map(str, model.classes_)), weights, model.intercept_.tolist()


def _matrix(examples: Sequence[Example]) -> tuple[Any, Any]:
    """The features in order, and a row of strengths for each example."""
    hashes = np.fromiter(chain.from_iterable(each.features for each in examples), "int64")
    strengths = np.fromiter(chain.from_iterable(each.features.values() for each in examples), float)
    features, columns = np.unique(hashes, return_inverse=True)
    starts = np.cumsum([0, *(len(each.features) for each in examples)])
    return features, csr_matrix((strengths, columns, starts), shape=(len(examples), len(features)))


def _strongest(matrix: Any, limits: Sequence[int]) -> Any:
    """Each row with only so many of its weights."""
    kept = matrix.sorted_indices()
    for row, limit in enumerate(limits):
        weights = kept.data[kept.indptr[row] : kept.indptr[row + 1]]
        weights[np.argsort(-abs(weights), kind="stable")[limit:]] = 0
    kept.eliminate_zeros()
    return kept
