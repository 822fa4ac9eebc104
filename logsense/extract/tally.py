"""The test runners' counts, and each failed test once."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence

from logsense.extract.failed_tests import Mark, Mention, marks, mentions
from logsense.extract.log import Log
from logsense.report import FailedTest, Tests

_Key = tuple[str | None, tuple[str, ...]]  # a runner, and the parts of a name
_Test = list[Mention]  # of one test, in order
_MOST_PARTS, _MOST_MENTIONS, _MOST_NAMESAKES = 12, 12, 30  # against floods
_ARGUMENTS = re.compile(r"(?<=\w)\([\w, ]*\)$")  # a summary may leave them out
_CLOSING_LINES = 8  # some runners give each count a line


def tally_tests(log: Log) -> Tests | None:
    failed, totals = marks(log, "test-failed"), marks(log, "test-totals")
    runners = {mark.runner for mark in failed}
    starts = marks(log, "test-start", runners)
    named = _by_test(mentions(log, failed, starts, totals))
    flaky = marks(log, "test-flaky", runners)
    outer = sorted((m for m in (*starts, *failed, *totals) if m.wording.runs_others), key=_line)
    standing = _without_groups([test for test in named if not _passed_later(test, flaky, totals)])
    listed, opened = _innermost(standing, outer)
    # A runner that runs others has counted their programs already.
    last_outer = max((mark.line for mark in totals if mark.wording.runs_others), default=0)
    counted = [mark for mark in totals if mark.wording.runs_others or mark.line > last_outer]
    counts = _sum(counted, [test[0].mark.line for test in named])
    failures = tuple(map(_failed_test, listed))
    if not (failures or counted):
        return None
    return Tests(
        passed=max(0, counts["passed"]) if counted else None,
        failed=max(len(failures), counts["failed"] + opened),
        skipped=counts["skipped"] if counted else None,
        failures=failures,
    )


def _line(mark: Mark) -> int:
    return mark.line


def _key(mark: Mark) -> _Key:
    return mark.runner, tuple(re.findall(r"[^\s.:]+", _ARGUMENTS.sub("", mark.name)))


def _endings(key: _Key) -> list[_Key]:
    runner, parts = key
    return [(runner, parts[-count:]) for count in range(1, min(len(parts), _MOST_PARTS))] + [key]


def _by_test(found: Iterable[Mention]) -> list[_Test]:
    """A summary may name a test more fully than its heading did, or less."""
    tests: list[_Test] = []
    by_name: dict[_Key, list[_Test]] = {}
    by_ending: dict[_Key, list[_Test]] = {}
    for mention in found:
        key = _key(mention.mark)
        lists = [by_ending.get(key, []), *(by_name.get(each, []) for each in _endings(key)[:-1])]
        alike = [test for each in lists for test in each[-_MOST_NAMESAKES:]]
        fitting = (test for test in alike if all(_may_be_one(mention, other) for other in test))
        # Of two tests with one heading, the first that the summary has not named yet.
        test = min(
            fitting, key=lambda t: any(m.mark.pattern == mention.mark.pattern for m in t), default=None
        )
        if test is None:
            tests.append(test := [])
            by_name.setdefault(key, []).append(test)
            for ending in _endings(key):
                by_ending.setdefault(ending, []).append(test)
        if not any(m.mark.pattern == mention.mark.pattern and m.message for m in test[-2:]):
            test[_MOST_MENTIONS:] = [mention]
    return tests


def _may_be_one(one: Mention, other: Mention) -> bool:
    if one.mark.pattern == other.mark.pattern:
        return one.mark.name == other.mark.name and len({one.location, other.location} - {None}) < 2
    first, second = _key(one.mark), _key(other.mark)
    return first in _endings(second) or second in _endings(first)


def _passed_later(test: _Test, flaky: Sequence[Mark], totals: Sequence[Mark]) -> bool:
    """By the runner's word on that test, or because its run ended with no failure."""
    first = test[0].mark
    later = totals[bisect_right(totals, first.line, key=_line) :]
    end = next((mark for mark in later if mark.runner == first.runner), None)
    retries = flaky[bisect_right(flaky, first.line, key=_line) :]
    if any(
        m.name == first.name and m.runner == first.runner and (not end or m.line < end.line) for m in retries
    ):
        return True
    closing = [
        mark for mark in later if end and mark.runner == end.runner and mark.line < end.line + _CLOSING_LINES
    ]
    counts = sum(map(_counts, closing), Counter[str]())
    return any("failed" in mark.hit.captures for mark in closing) and not counts["failed"]


def _without_groups(tests: list[_Test]) -> list[_Test]:
    """A test that has nothing to say itself, and only fails with its subtests."""
    groups = {test[0].mark.name.rpartition("/")[0] for test in tests}
    return [test for test in tests if test[0].mark.name not in groups or any(m.message for m in test)]


def _innermost(tests: list[_Test], outer: Sequence[Mark]) -> tuple[list[_Test], int]:
    """A failed program gives way to the failed tests in its output. Also how many failures that adds."""
    programs = {test[0].mark.name for test in tests if test[0].mark.wording.runs_others}
    named_as_failed = {mark.name for mark in outer if mark.wording.role == "test-failed"}
    kept, owners = [], []
    for test in tests:
        owner = None if test[0].mark.wording.runs_others else _owner(test[0].mark.line, outer)
        if owner in programs:
            owners.append(owner)
        elif owner in named_as_failed:  # and yet it passed in the end
            continue
        kept.append(test)
    opened = set(owners)
    kept = [t for t in kept if not (t[0].mark.wording.runs_others and t[0].mark.name in opened)]
    return kept, len(owners) - len(opened)


def _owner(line: int, outer: Sequence[Mark]) -> str | None:
    """The program that was named last, or else the next: streamed output has no heading."""
    index = bisect_left(outer, line, key=_line)
    return next((mark.name for mark in outer[max(0, index - 1) : index + 1] if mark.name), None)


def _counts(mark: Mark) -> Counter[str]:
    """`failed_errors` adds to `failed`."""
    counts = Counter[str]()
    for name, value in mark.hit.captures.items():
        counts[name.partition("_")[0]] += int(value) if value.isdecimal() and len(value) < 10 else 0
    return counts


def _sum(totals: Sequence[Mark], first_mentions: list[int]) -> Counter[str]:
    by_runner: dict[str | None, Counter[str]] = {}
    seen = set()
    for mark in totals:
        counts = _counts(mark)
        # The same failures again, with no new name since, are those of a second try.
        run = mark.runner, tuple(counts.items()), bisect_right(first_mentions, mark.line)
        if not (counts["failed"] and first_mentions and run in seen):
            by_runner.setdefault(mark.runner, Counter()).update(counts)
        seen.add(run)
    for counts in by_runner.values():
        if counts["total"]:
            counts["passed"] += counts["total"] - counts["failed"] - counts["skipped"]
    return sum(by_runner.values(), Counter[str]())


def _failed_test(test: _Test) -> FailedTest:
    telling = max(test, key=lambda mention: (bool(mention.location), bool(mention.message)))
    return FailedTest(
        name=max((mention.mark.name for mention in test), key=len),
        line=telling.mark.line,
        location=telling.location,
        message=telling.message or next((mention.message for mention in test if mention.message), ""),
    )
