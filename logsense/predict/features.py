"""The features that each format of `model.bin` was trained on. A change to them is a new format."""

from collections.abc import Callable, Mapping, Set
from typing import NamedTuple

from logsense.extract.log import Log
from logsense.predict import cause_features_v1, line_features_v1
from logsense.predict.ranker import Row


class Features(NamedTuple):
    of_lines: Callable[[Log, Mapping[int, int], Set[int]], list[Row]]
    of_cause: Callable[[Log, int], dict[int, float]]


_V1 = Features(line_features_v1.line_rows, cause_features_v1.cause_features)
FEATURES = {1: _V1, 2: _V1}  # format 2 adds the models of a whole run, on `run_features_v2`
LATEST = max(FEATURES)
