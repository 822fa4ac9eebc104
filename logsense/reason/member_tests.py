"""The tests of an archive's members, as one list."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from logsense.report import Tests

_EARLIER_TRIES = "test_attempts/"  # Bazel keeps them beside the log of the last one


def place_tests(tests: Tests, member: str | None, at: Callable[[int], int]) -> Tests:
    failures = (replace(each, member=member, line=at(each.line)) for each in tests.failures)
    return replace(tests, failures=tuple(failures))


def merge_tests(members: Sequence[tuple[str, Tests]]) -> Tests | None:
    """One run is often there twice: as test.log and test.xml, or in a job's log and in its step's."""
    by_stem: dict[str, Tests] = {}
    for name, tests in members:
        if _EARLIER_TRIES not in name:
            stem = name.removesuffix(".xml").removesuffix(".log")
            by_stem[stem] = max(by_stem.get(stem, tests), tests, key=_detail)
    runs: dict[object, Tests] = {}
    for stem, tests in by_stem.items():
        names = tuple((each.name, each.location) for each in tests.failures)
        runs.setdefault((names, tests.passed) if names else stem, tests)
    if not runs:
        return None
    return Tests(
        passed=_total(tests.passed for tests in runs.values()),
        failed=sum(tests.failed for tests in runs.values()),
        skipped=_total(tests.skipped for tests in runs.values()),
        failures=tuple(each for tests in runs.values() for each in tests.failures),
    )


def _detail(tests: Tests) -> tuple[int, int, int]:
    return tests.failed, sum(bool(each.location) for each in tests.failures), tests.passed or 0


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None
