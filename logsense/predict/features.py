"""The features that each format of `model.bin` was trained on. A change to them is a new format."""

from collections.abc import Callable, Mapping, Set
from typing import NamedTuple

from logsense.extract.log import Log
from logsense.predict import cause_features_v1, cause_features_v2, line_features_v1
from logsense.predict.ranker import Row


class Features(NamedTuple):
    of_lines: Callable[[Log, Mapping[int, int], Set[int]], list[Row]]
    of_cause: Callable[[Log, int], dict[int, float]]


_V1 = Features(line_features_v1.line_rows, cause_features_v1.cause_features)
_V2 = _V1._replace(of_cause=cause_features_v2.cause_features)
FEATURES = {1: _V1, 2: _V2}  # format 2 also adds the models of a whole run, on `run_features_v2`
LATEST = max(FEATURES)
