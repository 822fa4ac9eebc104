"""What to do and what to find out, with this log's values filled in."""

import re
from collections.abc import Iterable
from dataclasses import replace

from logsense.extract.log import Log
from logsense.knowledge.schema import Probe, Seen, StepTemplate, Support
from logsense.knowledge.templates import fill_command, fill_text
from logsense.reason.causes import Choice
from logsense.reason.conditions import evaluate_all
from logsense.reason.fitting import fitted
from logsense.reason.scope import Scope
from logsense.reason.triage import Triage
from logsense.report import Finding, Report, Step, Unsupported

_MOST_QUESTIONS = 3
_TYPED_REACH = 30  # lines above the key line
_NOT_FOUND = Seen(wording=("system.command-not-found",))


def fill_steps(templates: Iterable[StepTemplate], scope: Scope) -> list[Step]:
    """A step is left out unless its `when` holds and its text can be filled."""
    steps: list[Step] = []
    for template in templates:
        holds, scope = evaluate_all(template.when, scope)
        if holds and template.flag:
            template, scope = fitted(template, scope)
        if holds and (text := fill_text(template.text, scope.values)):
            run = fill_command(template.run, scope.values) if template.run else None
            step = Step(text=text if run else _without_lead_in(text), run=run, caution=template.caution)
            steps.append(_joined(steps.pop(), step) if template.joins and steps else step)
    return steps


def _joined(first: Step, second: Step) -> Step:
    """Half a repair is no command."""
    run = f"{first.run} && {second.run}" if first.run and second.run else None
    return Step(text=f"{first.text} {second.text}", run=run, caution=(*first.caution, *second.caution))


def _without_lead_in(text: str) -> str:
    """With no command below it, a last sentence that ends in a colon points at nothing."""
    if not text.endswith(":"):
        return text
    rest, _, last = text.rpartition(". ")
    return f"{rest or last.removesuffix(':')}."


def said_once(finding: Finding) -> Finding:
    fix = _different(finding.fix)
    ask = _different([*fix, *(finding.ask or ())])[len(fix) :]
    return replace(finding, fix=fix, ask=ask or None)


def _different(steps: Iterable[Step]) -> tuple[Step, ...]:
    kept: list[Step] = []
    for step in steps:
        if not any(step.run == each.run if step.run else step.text == each.text for each in kept):
            kept.append(step)
    return tuple(kept)


def _is_in_vain(run: str, log: Log, line: int) -> bool:
    """Whether this command is the one that failed, or the log shows it run, or its program missing."""
    program = run.partition(" ")[0]
    if log.machine and " ".join(log.machine.command) == run:
        return True
    missing = (hit for p in log.database.patterns(_NOT_FOUND) for hit in log.matcher.hits(p))
    if any(program in hit.captures.values() for hit in missing):
        return True
    typed = re.compile(rf"(?:[$#>+]|^) ?{re.escape(run)}$")
    near = ((n, log.lines.get(n, "")) for n in range(line - _TYPED_REACH, line))
    return any(
        text.endswith(run) and typed.search(text) and log.thread.post(n) == log.thread.post(line)
        for n, text in near
    )


def steps_for_wording(log: Log, line: int) -> list[Step]:
    """Advice that goes with the way a line is worded, whatever its cause."""
    steps: list[Step] = []
    for wording in log.database.wordings.values():
        patterns = wording.pattern if wording.fix else ()
        if hit := next((h for p in patterns for h in log.matcher.hits(p) if h.line == line), None):
            steps += fill_steps(wording.fix, Scope(log, line, hit.captures, wording.values))
    return steps


def questions(log: Log, line: int, choice: Choice | None, *, is_known: bool) -> tuple[Step, ...] | None:
    """The few commands that would settle the cause, less those whose answer the input shows."""
    facts, scope = log.database.facts, Scope(log, line)
    matches = [choice.match, *choice.rivals] if choice else []
    steps: list[Step] = []
    missing = [name for match in matches if not match.holds for name in match.scope.missing_facts]
    if choice and not is_known:
        answered = {step.run for name in log.facts.all_at(line) for step in facts[name].ask}
        own = fill_steps(log.database.causes[choice.match.cause].ask, choice.match.scope)
        steps += [step for step in own if not step.run or step.run not in answered]
        missing += [name for match in matches for name in match.scope.missing_facts]
    for name in dict.fromkeys(missing):
        steps += fill_steps(facts[name].ask, scope)[:1]
    if not is_known and (not steps or not choice or choice.grade == "catch-all"):
        for name, fact in facts.items():
            matters = fact.matters_if is not None and evaluate_all(fact.matters_if, scope)[0]
            if matters and not log.facts.at(name, line):
                steps += fill_steps(fact.ask, scope)[:1]
    useful = (step for step in steps if not (step.run and _is_in_vain(step.run, log, line)))
    return _different(useful)[:_MOST_QUESTIONS] or None


def would_a_look_help(report: Report, triage: Triage) -> bool:
    """Whether the first finding's cause has a probe. A post is of someone else's machine."""
    cause = report.findings[0].cause if report.findings and not triage.run.is_post else None
    return bool(cause) and any(
        isinstance(each, Probe) for each in triage.log.database.causes[cause or ""].values.values()
    )


def unsupported_parts(log: Log, line: int) -> tuple[Unsupported, ...]:
    return tuple(filter(None, (unsupported_part(each, log, line) for each in log.database.support.values())))


def unsupported_part(support: Support, log: Log, line: int) -> Unsupported | None:
    holds, scope = evaluate_all(support.only_if, Scope(log, line, {}, support.values))
    if not holds or not (text := fill_text(support.text, scope.values)):
        return None
    table = log.database.tables[support.table]
    return Unsupported(text=text, as_of=table.as_of.isoformat(), sources=table.sources[:2])
