"""Fitting the cause classifier with scikit-learn, and exporting it as plain weights."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log, sqrt
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from logsense.predict.classifier import UNSEEN_IDF, Classifier

_WEIGHTS_PER_CAUSE = 500


@dataclass(frozen=True)
class Example:
    cause: str
    features: dict[int, float]
    weight: float = 1.0


@dataclass(frozen=True)
class FittedClassifier:
    model: Any
    idf: dict[int, float]  # in the order of the model's columns

    def scores(self, features: dict[int, float]) -> dict[str, float]:
        values = self.model.decision_function(_matrix([features], self.idf))[0]
        return dict(zip(map(str, self.model.classes_), map(float, values), strict=True))

    def export(self) -> Classifier:
        by_feature = csr_matrix(self.model.coef_.T)
        return Classifier(
            causes=list(map(str, self.model.classes_)),
            biases=self.model.intercept_.tolist(),
            features=list(self.idf),
            idf=list(self.idf.values()),
            starts=by_feature.indptr.tolist(),
            columns=by_feature.indices.tolist(),
            weights=by_feature.data.tolist(),
        )


def fit_classifier(examples: Sequence[Example], seed: int) -> FittedClassifier:
    counts = Counter(feature for example in examples for feature in example.features)
    idf = {feature: 1 + log(len(examples) / counts[feature]) for feature in sorted(counts)}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        model = LinearSVC(C=1.0, tol=1e-2, random_state=seed).fit(
            _matrix([example.features for example in examples], idf),
            [example.cause for example in examples],
            sample_weight=[example.weight for example in examples],
        )
    for weights in model.coef_:  # only the strongest are kept, so that the file stays small
        weights[np.argsort(-abs(weights), kind="stable")[_WEIGHTS_PER_CAUSE:]] = 0
    return FittedClassifier(model, idf)


def _matrix(rows: Sequence[dict[int, float]], idf: dict[int, float]) -> Any:
    columns = {feature: column for column, feature in enumerate(idf)}

    def cells() -> Iterator[tuple[float, int, int]]:
        for row, features in enumerate(rows):
            values = {f: strength * idf.get(f, UNSEEN_IDF) for f, strength in features.items()}
            length = sqrt(sum(value * value for value in values.values()))
            yield from ((value / length, row, columns[f]) for f, value in values.items() if f in columns)

    table = np.array(list(cells())).reshape(-1, 3)
    places = table[:, 1].astype("int32"), table[:, 2].astype("int32")
    return csr_matrix((table[:, 0], places), shape=(len(rows), len(columns)))
