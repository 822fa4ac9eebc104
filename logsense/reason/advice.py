"""What to do and what to find out, with this log's values filled in."""

from collections.abc import Iterable

from logsense.extract.log import Log
from logsense.knowledge.conditions import evaluate_all
from logsense.knowledge.database import Entry
from logsense.knowledge.templates import fill_command, fill_text
from logsense.reason.causes import Choice
from logsense.reason.scope import LineScope
from logsense.report import Step, Unsupported

_MOST_QUESTIONS = 3


def fill_steps(steps: Iterable[Entry], scope: LineScope) -> list[Step]:
    """A step is left out unless its `when` holds and its text can be filled."""
    return [
        Step(
            text=text,
            run=fill_command(step["run"], scope.values) if "run" in step else None,
            caution=tuple(step.get("caution", ())),
        )
        for step in steps
        if evaluate_all(step.get("when", ()), scope) and (text := fill_text(step["text"], scope.values))
    ]


def steps_for_wording(log: Log, line: int) -> list[Step]:
    """Advice that goes with the way a line is worded, whatever its cause."""
    steps: list[Step] = []
    for wording in log.database.wordings.values():
        patterns = wording["pattern"] if "fix" in wording else ()
        if hit := next((h for p in patterns for h in log.matcher.hits(p) if h.line == line), None):
            steps += fill_steps(wording["fix"], LineScope(log, line, hit.captures, wording.get("values")))
    return steps


def questions(log: Log, line: int, choice: Choice | None, *, is_known: bool) -> tuple[Step, ...] | None:
    """The few commands that would settle the cause, less those whose answer the input shows."""
    database, scope = log.database, LineScope(log, line, {})
    matches = [choice.match, *choice.rivals] if choice else []
    steps: list[Step] = []
    missing = [name for match in matches if not match.holds for name in match.scope.missing_facts]
    if choice and not is_known:
        answered = {
            s.get("run") for name in log.facts.all_at(line) for s in database.facts[name].get("ask", ())
        }
        own = fill_steps(database.causes[choice.match.cause].get("ask", ()), choice.match.scope)
        steps += [step for step in own if not step.run or step.run not in answered]
        missing += [name for match in matches for name in match.scope.missing_facts]
    for name in dict.fromkeys(missing):
        steps += fill_steps(database.facts[name].get("ask", ()), scope)[:1]
    if not is_known and (not steps or not choice or choice.grade == "catch-all"):
        for name, fact in database.facts.items():
            if (
                "matters_if" in fact
                and not log.facts.at(name, line)
                and evaluate_all(fact["matters_if"], scope)
            ):
                steps += fill_steps(fact.get("ask", ()), scope)[:1]
    different = {step.run or step.text: step for step in steps}
    return tuple(different.values())[:_MOST_QUESTIONS] or None


def unsupported_parts(log: Log, line: int) -> tuple[Unsupported, ...]:
    entries = (entry for entry in log.database.support.values() if not entry.get("disabled"))
    return tuple(part for entry in entries if (part := unsupported_part(entry, log, line)))


def unsupported_part(entry: Entry, log: Log, line: int) -> Unsupported | None:
    scope = LineScope(log, line, {}, entry.get("values"))
    if not evaluate_all(entry["only_if"], scope) or not (text := fill_text(entry["text"], scope.values)):
        return None
    table = log.database.tables[entry["table"]]
    return Unsupported(text=text, as_of=table["as_of"], sources=tuple(table["sources"][:2]))
