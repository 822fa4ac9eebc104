"""A report against its case's labels, and figures over many."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cache

from logsense.knowledge.database import Database
from logsense.locate import data_folder
from logsense.report import Report
from logsense.training.cases import Case

FIGURES = ("noticed", "line", "line3", "cause", "coverage", "precision", "quiet")


@dataclass(frozen=True)
class Outcome:
    case: Case
    report: Report
    marks: dict[str, bool]  # the figures that the case counts towards
    is_right: bool | None  # what the first finding's confidence claims: its cause, or else its line


def causes_newer_than_labels(database: Database) -> set[str]:
    return set(database.causes) - set(map(database.current_id, _labelled_causes()))


@cache
def _labelled_causes() -> list[str]:
    return (data_folder("corpus") / "labelled-causes.txt").read_text("utf-8").splitlines()


def judge(case: Case, report: Report, database: Database, newer: Set[str] = frozenset()) -> Outcome:
    """A `newer` cause is right where it refines the label, and unjudged where the label names no cause."""
    first = report.findings[0] if report.findings else None
    is_known = report.verdict == "known"
    if case.is_healthy:
        marks = {"quiet": first is None} | ({"precision": False} if is_known else {})
        return Outcome(case, report, marks, False if first else None)
    marks = {"noticed": first is not None}
    if case.right_lines:
        marks["line"] = first is not None and first.line in case.right_lines
        marks["line3"] = any(finding.line in case.right_lines for finding in report.findings[:3])
    if case.cause is None:
        # A right line says nothing of the cause that was given for it.
        return Outcome(case, report, marks, None if first and first.is_specific else marks["line"])
    labels = {
        cause for cause in map(database.current_id, (case.cause, *case.also)) if cause in database.causes
    }
    specific = {cause for cause in labels if not database.causes[cause].catch_all}
    named = first.cause if first and first.is_specific else None
    refined = database.ancestors(named) if named and named in newer else []
    is_exact = not specific.isdisjoint([named, *refined])
    is_right = is_exact or any(named in database.ancestors(label) for label in labels)
    if case.cause in specific:
        marks["cause"] = is_exact
    marks["coverage"] = is_known and is_right
    if named in newer and not is_right and case.cause not in specific:
        return Outcome(case, report, marks, None)
    if is_known:
        marks["precision"] = is_right
    return Outcome(case, report, marks, is_right if named else marks.get("line"))


def figures(outcomes: Iterable[Outcome]) -> dict[str, tuple[int, int]]:
    """Each figure as right and all."""
    marks = [outcome.marks for outcome in outcomes]
    counted = {name: [each[name] for each in marks if name in each] for name in FIGURES}
    return {name: (sum(values), len(values)) for name, values in counted.items() if values}
