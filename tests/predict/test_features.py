"""features_v1.json is what commit 532ef52 computed. Users' models depend on it: never write it again."""

import json
from pathlib import Path

import pytest

from logsense.knowledge.loading import load_database
from logsense.predict.features import FEATURES
from logsense.predict.tokens_v1 import words
from logsense.training.samples import log_of

GOLDEN = json.loads((Path(__file__).parent / "features_v1.json").read_bytes())


def test_version_1_gives_its_golden_vectors():
    log = log_of(GOLDEN["log"].encode(), load_database())
    assert [list(words(line)) for line in GOLDEN["log"].split("\n")] == GOLDEN["words"]
    assert sorted(map(list, FEATURES[1].of_cause(log, 5).items())) == GOLDEN["cause"]
    rows = FEATURES[1].of_lines(log, dict(GOLDEN["levels"]), set())
    assert [list(row) for row in rows] == [
        [n, slots, pytest.approx(values)] for n, slots, values in GOLDEN["rows"]
    ]
