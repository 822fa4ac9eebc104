"""Conditions in three-valued logic: one holds (True), is contradicted (False), or is unknown (None).

Each gives its truth with a new scope, which has the facts that it asked for and the lines that it saw.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter

from logsense.extract.checks import is_in_fatal_check
from logsense.extract.matcher import Hit
from logsense.knowledge.patterns import TIMEOUT_SECONDS, compiled
from logsense.knowledge.schema import Condition, Conditions, Rule, Seen, Test
from logsense.knowledge.templates import PLACEHOLDER, fill_pattern, fill_text
from logsense.knowledge.versions import satisfies
from logsense.reason.scope import Scope

Truth = bool | None
Answer = tuple[Truth, Scope]
_NEAREST_SEEN = 50
_LINE = attrgetter("line")


def evaluate_rule(rule: Rule, scope: Scope) -> Answer:
    """Unknown counts against `only_if`, leaves `all` open, and is ignored in `unless`."""
    is_possible, scope = evaluate_all(rule.only_if, scope)
    truth, scope = evaluate_all(rule.all, scope) if is_possible else (False, scope)
    if truth is False:
        return False, scope
    is_excluded, scope = _first(True, rule.unless, scope)
    return False if is_excluded else truth, scope


def evaluate_all(conditions: Conditions, scope: Scope) -> Answer:
    return _first(False, conditions, scope)


def evaluate(condition: Condition, scope: Scope) -> Answer:
    if isinstance(condition, Seen):
        return _seen(condition, scope)
    if isinstance(condition, Test):
        scope = scope.asking(condition.name)
        values = scope.values(condition.name)
        if values and condition.operator == "is":
            for found in PLACEHOLDER.finditer(" ".join(condition.operands)):
                scope = scope.asking(found[1])
        return _test(condition, values, scope), scope
    truth, scope = _first(condition.operator == "any", condition.conditions, scope)
    return (not truth if condition.operator == "not" and truth is not None else truth), scope


def _first(decisive: bool, conditions: Conditions, scope: Scope) -> Answer:
    """The first truth that is `decisive` settles it: False for all of them, True for any."""
    result: Truth = not decisive
    for condition in conditions:
        truth, scope = evaluate(condition, scope)
        if truth is decisive:
            return truth, scope
        if truth is None:
            result = None
    return result, scope


def _test(test: Test, values: tuple[str, ...], scope: Scope) -> Truth:
    if test.operator in ("present", "absent"):
        return bool(values) is (test.operator == "present")
    if not values:
        return None
    if test.operator == "count":
        return satisfies(str(len(values)), test.operands[0])
    if test.operator == "is":
        return _some(_compare(values, operand, scope) for operand in test.operands)
    try:
        return any(compiled(test.operands[0]).search(value, timeout=TIMEOUT_SECONDS) for value in values)
    except TimeoutError:
        return None


def _compare(values: tuple[str, ...], operand: str, scope: Scope) -> Truth:
    """An operand's one placeholder may stand for several values, such as a table's list of GPUs."""
    found = list(PLACEHOLDER.finditer(operand))
    if len(found) == 1:
        constants = [operand.replace(found[0][0], value) for value in scope.values(found[0][1])]
    else:
        constants = list(filter(None, [fill_text(operand, scope.values)]))
    combine = _every if operand.startswith("!=") else _some
    return _some(combine(satisfies(v, c) for c in constants) for v in values) if constants else None


def _every(truths: Iterable[Truth]) -> Truth:
    found = set(truths)
    return False if False in found else None if None in found else True


def _some(truths: Iterable[Truth]) -> Truth:
    found = set(truths)
    return True if True in found else None if None in found else False


def _seen(wanted: Seen, scope: Scope) -> Answer:
    """The nearest such line lends its captures to later conditions and to the fix."""
    log = scope.log
    hits = [
        hit
        for pattern in log.database.patterns(wanted)
        if (filled := fill_pattern(pattern, scope.values))
        for hit in _in_reach(log.matcher.hits(pattern, filled), wanted, scope)
    ]
    if hits and any(log.database.wordings[name].role == "check-program" for name in wanted.wording):
        hits = [hit for hit in hits if not is_in_fatal_check(log, hit.line)]
    for hit in sorted(hits, key=lambda hit: abs(hit.line - scope.line))[:_NEAREST_SEEN]:
        if evaluate_all(wanted.only_if, scope._replace(captures={**scope.captures, **hit.captures}))[0]:
            captures, lines = {**hit.captures, **scope.captures}, (*scope.seen_lines, hit.line)
            return True, scope._replace(captures=captures, seen_lines=lines)
    return False, scope


def _in_reach(hits: list[Hit], wanted: Seen, scope: Scope) -> list[Hit]:
    line, thread = scope.line, scope.log.thread
    reach = scope.log.digest.line_count if wanted.within is None else wanted.within
    first = line - reach if wanted.where in (None, "before") else line + (wanted.where == "after")
    last = line + reach if wanted.where in (None, "after") else line - (wanted.where == "before")
    near = hits[bisect_left(hits, first, key=_LINE) : bisect_right(hits, last, key=_LINE)]
    post = thread.post(line)
    return [hit for hit in near if thread.distance(post, thread.post(hit.line)) is not None]
