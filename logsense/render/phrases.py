"""The phrases that every human-readable format shares."""

import re
from collections.abc import Sequence

from logsense.report import Finding, Report, Step, Survived

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CAUTIONS = {"deletes": "deletes files", "root": "needs root", "security": "lowers security"}
_MENDED_BY = {
    "setup": "for whoever set up the machine or the build",
    "unsupported": "a combination that its vendor does not support",
    "upstream-bug": "for the project that ships the faulty part",
    "code": "for whoever maintains the failing code",
    "transient": "a second try may pass",
}


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return _CONTROL.sub(" ", text.replace("\t", "  "))


def percent(confidence: float) -> str:
    return f"{int(confidence * 100 + 1e-6)}%"  # rounded down: never claim more than was measured


def caution(step: Step) -> str:
    return ", ".join(_CAUTIONS[each] for each in step.caution)


def proofs(tools_of_steps: Sequence[Sequence[str]]) -> list[str]:
    """One phrase for each step that the lab has run."""
    return [
        f"{f'Step {number}' if len(tools_of_steps) > 1 else 'Fix'} proven with {', '.join(tools)}"
        for number, tools in enumerate(tools_of_steps, 1)
        if tools
    ]


def facts_seen(report: Report) -> list[str]:
    """The facts that decided the first finding."""
    facts = [report.facts[name] for name in report.findings[0].facts if name in report.facts]
    return [
        f"{fact.label} {', '.join(fact.values)} ({f'line {fact.line}' if fact.line else 'here'})".strip()
        for fact in facts
    ]


def location(finding: Finding | Survived) -> str:
    return f"{finding.member}:{finding.line}" if finding.member else f"line {finding.line}"


def area_and_who(finding: Finding) -> str:
    """Only a guess, and only where no cause says it better."""
    if finding.is_specific or not finding.area:
        return ""
    return "; ".join(filter(None, [f"perhaps {finding.area}", _MENDED_BY.get(finding.kind or "")]))


def build_step(finding: Finding) -> str:
    return ": ".join(filter(None, [finding.target, finding.action]))


def no_failure(report: Report) -> str:
    passed, unfinished = "The run passed.", "No failure found, but the run did not finish."
    return {"passed": passed, "unfinished": unfinished}.get(report.outcome, "No failure found.")


def more_times(finding: Finding) -> str:
    more = finding.repeats - 1
    return f"{more:,} more time{'s' * (more > 1)}" if more else ""
