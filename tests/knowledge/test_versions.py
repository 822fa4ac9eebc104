import random

import pytest

from logsense.knowledge.schema import Table
from logsense.knowledge.tables import look_up
from logsense.knowledge.versions import satisfies


@pytest.mark.parametrize(
    ("value", "test", "truth"),
    [
        ("2.1", "<2.3", True),
        ("2.10", "<2.3", False),
        ("2.3.1", "2.3", True),
        ("2.30", "2.3", False),
        ("3.10.4", ">=3.7,<=3.10", True),
        ("6", ">=6.1", None),
        ("6", ">=6.0", True),
        ("11.0", "!=12", True),
        ("CentOS 7.5", "centos 7", True),
        ("centos", "centos 7", None),
        ("gfx1030", "gfx103", False),
        ("nightly", "<2", None),
    ],
)
def test_comparisons(value, test, truth):
    assert satisfies(value, test) is truth


def test_bounds_agree_with_tuple_order():
    rng = random.Random(1)
    for _ in range(300):
        a, b = (tuple(rng.randrange(12) for _ in range(3)) for _ in range(2))
        value, bound = ".".join(map(str, a)), ".".join(map(str, b))
        assert (satisfies(value, f"<{bound}"), satisfies(value, f">={bound}")) == (a < b, a >= b)


def test_a_look_up_takes_the_longest_whole_key():
    table = Table("t", None, (), {"2.1": {"c": ("a",)}, "2.10": {"c": ("b",)}, "2": {"c": ("c",)}})
    assert [look_up(table, key, "c") for key in ("2.10.1", "2.1", "2.11", "3")] == [
        ("b",),
        ("a",),
        ("c",),
        (),
    ]


@pytest.mark.parametrize(
    ("value", "test", "truth"),
    [
        ("512.00 GiB", ">139.81 GiB", True),
        ("900.00 MiB", ">1.5 GiB", False),
        ("1073741824 bytes", ">=1GiB,<=1GiB", True),
        ("1 GB", "<1 GiB", True),
        ("7.9 GiB", "<0.1*80 GiB", True),
        ("8.1 GiB", "<0.1*80 GiB", False),
        ("512", ">1 GiB", None),
    ],
)
def test_sizes_compare_in_bytes(value, test, truth):
    assert satisfies(value, test) is truth
