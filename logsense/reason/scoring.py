"""A ranker's scores, joined with what the signatures say of each line."""

from collections.abc import Sequence
from math import exp, inf

from logsense.predict.features import Features
from logsense.predict.ranker import Ranker, Row
from logsense.predict.run_features_v2 import Mark, run_rows
from logsense.reason.triage import Candidate, Level, Score, Triage

# For an excerpt, in the units of its ranker's scores.
_HEAD_START = {Level.SPECIFIC: 2.0, Level.KIND_OF_FAILURE: 0.5, Level.WRAPPER: -2.0}
_LEAST_FOR_A_SUSPECT = 1.0  # where signatures see no failure at all
_LEAST_IN_A_FEW_LINES = -0.5  # without prose, they were cut out for a reason
_LEAST_FOR_AN_ERROR = -1.0  # where they see an error, but no cause and nothing giving up
_LEAST_TO_BE_LISTED = -1.5
_DOUBT = 1.5  # how far behind the ranker's own choice a line may be and still be trusted
_FEW_LINES = 20
_MOST_TESTS, _MESSAGE_START = 20, 40  # by which a failed test's message is known in the log
_LEAST_SHARE = 0.01  # in a whole run, for a line that signatures do not take for an error


def rows_of_run(triage: Triage) -> list[Row]:
    causes, marks = triage.log.database.causes, {}
    for each in triage.failures:
        cause = causes[each.cause] if each.cause else None
        is_transient, cascades = bool(cause and cause.kind == "transient"), bool(cause and cause.cascades)
        marks[each.line] = Mark(int(each.level), each.is_sure, is_transient, cascades)
    messages = (
        {each.message[:_MESSAGE_START] for each in triage.tests.failures[:_MOST_TESTS]}
        if triage.tests
        else set()
    )
    for message in (message for message in messages if len(message) > _MESSAGE_START // 5):
        for line in (line for line, text in triage.log.lines.items() if message in text):
            marks[line] = marks.get(line, Mark())._replace(fails_a_test=True)
    return run_rows(triage.log, triage.run, marks, triage.set_aside)


def score_run(triage: Triage, rows: Sequence[Row], odds: Sequence[float], chance: float) -> list[Candidate]:
    """The lines share out the `chance` that the run failed."""
    if not rows:
        return []
    best, top = max(zip(odds, rows, strict=True), key=lambda pair: pair[0])
    total = sum(exp(each - best) for each in odds)
    # A flood has more errors than rows. The others only count as copies.
    candidates = {
        each.line: each._replace(score=Score(-inf, share=0.0, is_survived=True)) for each in triage.failures
    }
    for row, own in zip(rows, odds, strict=True):
        share = exp(own - best) / total
        if row.line in candidates or row is top or share >= _LEAST_SHARE:
            score = Score(own, share=share * chance, is_survived=_went_on(row, top, share))
            candidates[row.line] = candidates.get(row.line, Candidate(row.line, Level.SUSPECT))._replace(
                score=score
            )
    return list(candidates.values())


def _went_on(row: Row, key: Row, share: float) -> bool:
    """It lies outside the step that failed; or the run became calm again, and no step gave up over it."""
    own, keys = row.measures, key.measures
    if own["is_before_step"] > keys["is_before_step"] or own["to_end"] < 0 <= keys["to_end"]:
        return True
    is_earlier = share < _LEAST_SHARE and own["bursts_to_end"] > keys["bursts_to_end"]
    return is_earlier and own["gave_up_to_end"] == keys["gave_up_to_end"] and not own["is_in_action"]


def rows_of_excerpt(triage: Triage, features: Features) -> list[Row]:
    return features.of_lines(triage.log, {c.line: int(c.level) for c in triage.failures}, triage.set_aside)


def score_excerpt(
    triage: Triage, rows: Sequence[Row], ranker: Ranker | None, *, has_failed: bool
) -> list[Candidate]:
    """None where nothing says that there was a failure, and no line looks enough like one."""
    post, written = triage.log.thread.post, {each.line: each for each in triage.failures}
    if not ranker or not rows:
        return list(written.values())
    odds = dict(zip((row.line for row in rows), ranker.scores(rows), strict=True))
    least_alone = _least_for_a_suspect(triage, rows)
    if not has_failed and not _shows_a_failure(triage.failures, odds, rows, least_alone):
        return []
    odds = dict.fromkeys(written, _LEAST_TO_BE_LISTED) | odds
    best_in_post = {post(line): odds[line] for line in sorted(odds, key=odds.__getitem__)}
    failed_posts = set(map(post, written))
    candidates = []
    for line, own in sorted(odds.items()):
        if line in written or own >= (_LEAST_TO_BE_LISTED if post(line) in failed_posts else least_alone):
            candidate = written.get(line) or Candidate(line, Level.SUSPECT)
            rank, is_doubted = (
                own + _HEAD_START.get(candidate.level, 0.0),
                own < best_in_post[post(line)] - _DOUBT,
            )
            candidates.append(candidate._replace(score=Score(rank, own, is_doubted)))
    return candidates


def _shows_a_failure(
    written: Sequence[Candidate], odds: dict[int, float], rows: Sequence[Row], least: float
) -> bool:
    if any(candidate.choice or candidate.level == Level.WRAPPER for candidate in written):
        return True
    if written:
        return max(odds.values()) >= _LEAST_FOR_AN_ERROR
    suspects = (row for row in rows if row.measures["is_suspect"] and not row.measures["is_noise"])
    return any(odds[row.line] >= least for row in suspects)


def _least_for_a_suspect(triage: Triage, rows: Sequence[Row]) -> float:
    is_short = triage.log.digest.line_count <= _FEW_LINES and not triage.set_aside
    is_output = all(row.measures["prose"] < 3 for row in rows)
    return _LEAST_IN_A_FEW_LINES if is_short and is_output else _LEAST_FOR_A_SUSPECT
