"""The features that each format of `model.bin` was trained on. A change to them is a new format."""

from collections.abc import Callable, Mapping, Set
from typing import NamedTuple

from logsense.extract.log import Log
from logsense.predict import cause_features_v1, line_features_v1
from logsense.predict.ranker import Row


class Features(NamedTuple):
    of_lines: Callable[[Log, Mapping[int, int], Set[int]], list[Row]]
    of_cause: Callable[[Log, int], dict[int, float]]


FEATURES = {1: Features(line_features_v1.line_rows, cause_features_v1.cause_features)}
LATEST = max(FEATURES)
