"""The ranker's scores, joined with what the signatures say of each line."""

from collections.abc import Sequence, Set

from logsense.extract.masking import mask
from logsense.predict.features import Features
from logsense.predict.ranker import Ranker, Row
from logsense.reason.triage import Candidate, Level, Score, Triage

# All in the units of the ranker's scores.
_HEAD_START = {Level.SPECIFIC: 2.0, Level.KIND_OF_FAILURE: 0.5, Level.WRAPPER: -2.0}
_LEAST_FOR_A_SUSPECT = 1.0  # where signatures see no failure at all
_LEAST_IN_AN_EXCERPT = -0.5  # a few lines without prose were cut out for a reason
_LEAST_FOR_AN_ERROR = -1.0  # where they see an error, but no cause and nothing giving up
_LEAST_TO_BE_LISTED = -1.5
_DOUBT = 1.5  # how far behind the ranker's own choice a line may be and still be trusted
_EXCERPT_LINES = 20


def baseline_key(text: str) -> str:
    return mask(text, keep_zero=True)


def rows_of(triage: Triage, features: Features) -> list[Row]:
    """The lines as the ranker sees them."""
    return features.of_lines(triage.log, {c.line: int(c.level) for c in triage.failures}, triage.set_aside)


def score_lines(
    triage: Triage, rows: Sequence[Row], ranker: Ranker | None, baseline: Set[str]
) -> list[Candidate]:
    """The candidates for a finding; none if the log shows no failure."""
    log, post = triage.log, triage.log.thread.post

    def is_new(line: int) -> bool:
        return not baseline or baseline_key(log.lines[line]) not in baseline

    written = {c.line: c for c in triage.failures if is_new(c.line)}
    least_alone, rows = _least_for_a_suspect(triage, rows), [row for row in rows if is_new(row.line)]
    if not ranker or not rows:
        return list(written.values())
    odds = dict(zip((row.line for row in rows), ranker.scores(rows), strict=True))
    if not _has_failed(list(written.values()), odds, rows, least_alone):
        return []
    odds = dict.fromkeys(written, _LEAST_TO_BE_LISTED) | odds
    best_in_post = {post(line): odds[line] for line in sorted(odds, key=odds.__getitem__)}
    failed_posts = set(map(post, written))
    candidates = []
    for line, own in sorted(odds.items()):
        if line in written or own >= (_LEAST_TO_BE_LISTED if post(line) in failed_posts else least_alone):
            candidate = written.get(line) or Candidate(line, Level.SUSPECT)
            is_doubted = own < best_in_post[post(line)] - _DOUBT
            candidates.append(
                candidate._replace(score=Score(own + _HEAD_START.get(candidate.level, 0.0), own, is_doubted))
            )
    return candidates


def _has_failed(written: list[Candidate], odds: dict[int, float], rows: Sequence[Row], least: float) -> bool:
    if any(candidate.choice or candidate.level == Level.WRAPPER for candidate in written):
        return True
    if written:
        return max(odds.values()) >= _LEAST_FOR_AN_ERROR
    suspects = (row for row in rows if row.measures["is_suspect"] and not row.measures["is_noise"])
    return any(odds[row.line] >= least for row in suspects)


def _least_for_a_suspect(triage: Triage, rows: Sequence[Row]) -> float:
    is_excerpt = triage.log.digest.line_count <= _EXCERPT_LINES and not triage.set_aside
    is_output = all(row.measures["prose"] < 3 for row in rows)
    return _LEAST_IN_AN_EXCERPT if is_excerpt and is_output else _LEAST_FOR_A_SUSPECT
