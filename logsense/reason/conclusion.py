"""One log to its report."""

from collections.abc import Sequence, Set

from logsense.extract.log import Log
from logsense.extract.tested import read_tests
from logsense.predict.confidence import band
from logsense.predict.models import Models
from logsense.predict.ranker import Row
from logsense.reason.advice import unsupported_parts
from logsense.reason.findings import excerpt, write_finding
from logsense.reason.guessing import Guess, guess_cause
from logsense.reason.ranking import rank
from logsense.reason.scoring import score_lines
from logsense.reason.triage import Candidate, Triage
from logsense.report import Harmless, Report, verdict_of

_LEAST_RATE_OF_A_GUESS = 0.4


def conclude(triage: Triage, rows: Sequence[Row], models: Models, baseline: Set[str] = frozenset()) -> Report:
    log = triage.log
    ranked = rank(score_lines(triage, rows, models.ranker, baseline), log)
    guess = _guess(ranked, log, models)
    findings = tuple(write_finding(c, log, models.rates, guess if c is ranked[0] else None) for c in ranked)
    harmless: dict[str, Harmless] = {}
    for choice in triage.harmless:
        cause, line = choice.match.cause, choice.match.hit.line
        harmless.setdefault(cause, Harmless(cause=cause, line=line, text=excerpt(log.lines[line])))
    key_line = findings[0].line if findings else 1
    facts = log.facts.all_at(key_line)
    notes = [*log.digest.notes, *filter(None, [triage.note])]
    notes += [f"A pattern ran out of time and was skipped: {p}" for p in sorted(log.matcher.timed_out)]
    return Report(
        source="",
        verdict=verdict_of(findings),
        findings=findings,
        harmless=tuple(harmless.values()),
        facts=facts,
        unsupported=unsupported_parts(log, key_line) if findings else (),
        notes=tuple(notes),
        tests=read_tests(log),
    )


def _guess(ranked: list[Candidate], log: Log, models: Models) -> Guess | None:
    """For the first finding only, and only at a margin where the classifier has a fair record."""
    if not ranked or ranked[0].is_specific or not models.classifier:
        return None
    guess = guess_cause(log, ranked[0].line, models.classifier, models.features)
    if not guess or any(candidate.cause == guess.cause for candidate in ranked):
        return None
    return guess if models.rates.of(band("classifier", guess.margin)) >= _LEAST_RATE_OF_A_GUESS else None
