"""The cause of each line that a signature matches: the most specific one whose conditions hold."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from logsense.extract.log import Log
from logsense.extract.masking import mask
from logsense.extract.matcher import Hit
from logsense.knowledge.database import Database
from logsense.knowledge.schema import Cause, Condition, Rule
from logsense.reason.conditions import evaluate_rule
from logsense.reason.scope import Scope

# The kind of evidence, by which confidence is pooled.
Grade = Literal["holds", "general", "guess", "tie", "open", "catch-all"]
_LINES_AT_EACH_END = 60  # for each pattern


class Match(NamedTuple):
    cause: str
    rule: Rule
    pattern: str
    hit: Hit
    scope: Scope
    holds: bool  # otherwise some condition is unknown

    @property
    def conditions(self) -> set[Condition]:
        return {*self.rule.only_if, *self.rule.all}


class Choice(NamedTuple):
    match: Match
    grade: Grade
    rivals: list[Match]  # other causes that the facts leave possible


def choose_causes(log: Log) -> dict[int, Choice]:
    """By line, in order."""
    by_line: dict[int, list[Match]] = {}
    for pattern in log.matcher.possible_patterns():
        if pattern in log.database.causes_by_pattern:
            for match in _matches_of(pattern, log):
                by_line.setdefault(match.hit.line, []).append(match)
    return {line: _choose(by_line[line], log.database) for line in sorted(by_line)}


def _matches_of(pattern: str, log: Log) -> Iterator[Match]:
    """In the middle of a flood, a line's copies share the answer that the first of them got."""
    hits = log.matcher.hits(pattern)
    answers: dict[tuple[str, str, int], list[Match]] = {}
    for index, hit in enumerate(hits):
        if not _LINES_AT_EACH_END <= index < len(hits) - _LINES_AT_EACH_END:
            yield from _matches_at(hit, pattern, log)
            continue
        key = hit.text, mask(log.lines[hit.line]), log.thread.post(hit.line)
        if key not in answers:
            answers[key] = list(_matches_at(hit, pattern, log))
        yield from (match._replace(hit=hit) for match in answers[key])


def _matches_at(hit: Hit, pattern: str, log: Log) -> Iterator[Match]:
    for cause, rule in log.database.rules(pattern):
        entry = log.database.causes[cause]
        truth, scope = evaluate_rule(rule, Scope(log, hit.line, hit.captures, entry.values))
        if truth or (truth is None and entry.kind != "harmless"):
            yield Match(cause, rule, pattern, hit, scope, bool(truth))


def _choose(matches: list[Match], database: Database) -> Choice:
    def entry(match: Match) -> Cause:
        return database.causes[match.cause]

    def standing(match: Match) -> int:
        if entry(match).catch_all:
            return 5
        if not match.holds:
            return 4
        if entry(match).general:
            return 3
        return 2 if match.rule.guess else 1

    def strength(match: Match) -> tuple[int, list[bool], int, int, int, str]:
        flags = [match.rule.guess, match.rule.follows]
        flags.append(entry(match).kind == "harmless")  # a tie must not hide a failure
        unknowns = len(match.scope.missing_facts) if not match.holds else 0
        return standing(match), flags, unknowns, -len(match.conditions), -len(match.hit.text), match.cause

    best: dict[str, Match] = {}
    for match in sorted(matches, key=strength):
        best.setdefault(match.cause, match)
    holding = [match for match in best.values() if match.holds]
    left = [m for m in best.values() if not any(_refines(other, m, database) for other in holding)]
    winner, *others = left or best.values()
    rivals = [m for m in others if not entry(m).catch_all and entry(m).kind != "harmless"]
    rivals = [m for m in rivals if not m.holds or not entry(m).general or standing(winner) == 3]
    grade: Grade
    if entry(winner).catch_all:
        grade = "catch-all"
    elif not winner.holds:
        grade = "open"
    elif winner.rule.guess:
        grade = "guess"
    elif any(standing(other) == standing(winner) for other in others):
        grade = "tie"
    else:
        grade = "general" if entry(winner).general else "holds"
    return Choice(winner, grade, rivals)


def _refines(match: Match, other: Match, database: Database) -> bool:
    """By the taxonomy, or by asking more of the same message."""
    if database.outranks(match.cause, other.cause):
        return True
    return (
        match.pattern == other.pattern
        and other.conditions < match.conditions
        and not match.rule.guess
        and _vagueness(match, database) <= _vagueness(other, database)
        and not database.outranks(other.cause, match.cause)
    )


def _vagueness(match: Match, database: Database) -> int:
    entry = database.causes[match.cause]
    return 2 if entry.catch_all else int(entry.general)
