"""A judged log written out as its report."""

from collections.abc import Iterator, Sequence

from logsense.extract.log import Log
from logsense.extract.masking import mask
from logsense.extract.run import running_command
from logsense.predict.models import Models
from logsense.reason.advice import unsupported_parts
from logsense.reason.findings import excerpt, write_finding
from logsense.reason.guessing import Guess, guess_for_report
from logsense.reason.judgement import Judgement
from logsense.reason.ranks import note_on_ranks
from logsense.reason.statuses import with_status
from logsense.reason.triage import Candidate, Level, Triage
from logsense.report import Harmless, Report, Survived, verdict_of

_SURVIVED_WITHOUT_A_CAUSE = 3
_LONGEST_QUOTE = 120


def conclude(triage: Triage, judgement: Judgement, models: Models, status: int | None = None) -> Report:
    log, ranked = triage.log, judgement.failures
    guess = _guess(ranked, log, models)
    findings = tuple(
        write_finding(c, triage, models.rates, guess if c is ranked[0] else None) for c in ranked
    )
    if status and findings:
        findings = with_status(findings, ranked[0], status, triage, models.rates)
    harmless: dict[str, Harmless] = {}
    for choice in triage.harmless:
        cause, line = choice.match.cause, choice.match.hit.line
        harmless.setdefault(cause, Harmless(cause=cause, line=line, text=excerpt(log.lines[line])))
    key_line = findings[0].line if findings else 1
    return Report(
        source="",
        verdict=verdict_of(findings),
        outcome="unclear" if triage.run.is_post and status is None else judgement.outcome,
        findings=findings,
        survived=_survived(judgement.survived, log),
        harmless=tuple(harmless.values()),
        facts=log.facts.all_at(key_line),
        unsupported=unsupported_parts(log, key_line) if findings else (),
        tests=triage.tests,
        notes=tuple(filter(None, _notes(triage, judgement))),
    )


def _guess(ranked: Sequence[Candidate], log: Log, models: Models) -> Guess | None:
    """For the first finding only."""
    if not ranked or ranked[0].is_specific:
        return None
    return guess_for_report(log, ranked[0].line, models, ranked[0].cause, {each.cause for each in ranked})


def _survived(candidates: Sequence[Candidate], log: Log) -> tuple[Survived, ...]:
    """Every specific cause once, and then a few other messages."""
    causes: dict[str | None, Candidate] = {}
    others: dict[str, Candidate] = {}
    for each in sorted(candidates, key=lambda each: each.line):
        if each.is_specific:
            causes.setdefault(each.cause, each)
        elif each.level < Level.WRAPPER and len(others) < _SURVIVED_WITHOUT_A_CAUSE:
            others.setdefault(mask(log.lines[each.line]), each)
    return tuple(
        Survived(
            cause=each.cause if each.is_specific else None, line=each.line, text=excerpt(log.lines[each.line])
        )
        for each in (*causes.values(), *others.values())
    )


def _notes(triage: Triage, judgement: Judgement) -> Iterator[str | None]:
    log = triage.log
    yield from (*log.digest.notes, triage.note)
    if judgement.outcome == "unfinished":
        last = max(line for line, text in log.lines.items() if text)
        command, output = running_command(log, triage.run, last), log.lines[last].strip()[:_LONGEST_QUOTE]
        running = f", while running {command[:_LONGEST_QUOTE]}" if command else ""
        yield f"The log stops with no result{running}. It ends: {output}"
    if judgement.failures:
        yield note_on_ranks(judgement.failures[0], triage.failures, log)
    yield from (
        f"A pattern ran out of time and was skipped: {each}" for each in sorted(log.matcher.timed_out)
    )
