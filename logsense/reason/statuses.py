"""What an exit status says where the log does not: a program that is killed prints nothing."""

from dataclasses import replace

from logsense.predict.confidence import Rates
from logsense.reason.findings import with_cause, write_finding
from logsense.reason.scope import Scope
from logsense.reason.triage import Candidate, Level, Triage
from logsense.report import Finding

_LAST_WORDS = 30  # lines; an error further from the end is not why the process died


def with_status(
    findings: tuple[Finding, ...], lead: Candidate, status: int, triage: Triage, rates: Rates
) -> tuple[Finding, ...]:
    log = triage.log
    cause = next(
        (name for name, each in log.database.causes.items() if status in each.statuses and each.match), None
    )
    has_last_words = lead.level < Level.WRAPPER and log.digest.line_count - lead.line <= _LAST_WORDS
    if cause is None and lead.level == Level.SUSPECT and not findings[0].cause:
        return replace(
            findings[0], title=f"The command failed with status {status}, and no line says why"
        ), *findings[1:]
    if cause is None or has_last_words:
        return findings
    last = Candidate(max((line for line, text in log.lines.items() if text), default=1), Level.SUSPECT)
    finding = with_cause(write_finding(last, triage, rates), cause, Scope(log, last.line), log)
    why = f"The command ended with status {status}, and printed no reason. {finding.why}"
    finding = replace(finding, why=why, basis="guess", confidence=rates.of("guess"))
    return finding, *(each for each in findings if each.is_specific and each.cause != cause)
