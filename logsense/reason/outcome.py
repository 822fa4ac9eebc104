"""Did the run fail? By the exit status, else by the tools' markers, else by the model."""

from collections.abc import Sequence

from logsense.extract.run import Run
from logsense.predict.ranker import Row
from logsense.predict.run_features_v2 import ending_features, failure_features, is_softened
from logsense.predict.runs import RunModels
from logsense.reason.triage import Triage
from logsense.report import Outcome

_LEAST_CHANCE_OF_FAILURE = 0.4  # a missed failure costs more than a false alarm
_CLOSE_BY = 30  # lines


def stated_outcome(run: Run, status: int | None) -> Outcome | None:
    return run.stated if status is None else "failed" if status else "passed"


def inferred_outcome(
    triage: Triage, rows: Sequence[Row], odds: Sequence[float], models: RunModels
) -> tuple[Outcome, float]:
    """Of a whole log that does not say how it ended, with the chance that it failed."""
    chance = models.failed.probability(failure_features(rows, odds)) if rows else 0.0
    if chance >= _LEAST_CHANCE_OF_FAILURE:
        return "failed", chance
    has_ended = triage.run.is_over or models.unfinished.probability(ending_features(triage.log)) < 0.5
    if any(_stands(row, has_ended=has_ended) for row in rows if not is_softened(row)):
        return "failed", 1.0
    return "passed" if has_ended else "unfinished", chance


def _stands(row: Row, *, has_ended: bool) -> bool:
    """A tool's word that it cannot go on; or, in a log that just stops, a lasting fault that nothing caught."""
    own = row.measures
    is_caught = own["handled_to_end"] or min(own["to_handled"], own["from_handled"]) < _CLOSE_BY
    return bool(own["is_fatal"] or (own["is_sure"] and not (has_ended or own["is_transient"] or is_caught)))
