"""The classifier's cause for a line that no signature explains. It may abstain, and never overrules facts."""

from typing import NamedTuple

from logsense.extract.log import Log
from logsense.knowledge.schema import Conditions, Seen, Test, parts
from logsense.predict.classifier import NO_CAUSE, Classifier
from logsense.predict.features import Features
from logsense.reason.conditions import evaluate, evaluate_rule
from logsense.reason.scope import Scope

_TOO_CLOSE = 0.2


class Guess(NamedTuple):
    cause: str
    margin: float  # over the best cause outside its family, or over "no cause"


def guess_cause(log: Log, line: int, classifier: Classifier, features: Features) -> Guess | None:
    database = log.database
    scores = {
        database.current_id(c): score for c, score in classifier.scores(features.of_cause(log, line)).items()
    }
    nothing = scores.pop(NO_CAUSE, -1.0)
    ranked = sorted(scores, key=lambda cause: -scores[cause])[:6]
    ranked = [
        cause for cause in ranked if cause in database.causes and not database.causes[cause].is_disabled
    ]
    if not ranked or scores[ranked[0]] <= nothing:
        return None
    best, *others = ranked
    lineage = [best, *database.ancestors(best)]
    close = [cause for cause in others if scores[best] - scores[cause] < _TOO_CLOSE]
    for cause in lineage:
        if database.causes[cause].catch_all or database.causes[cause].is_disabled:
            break
        # Children that the text cannot tell apart give way to their parent.
        outside = [other for other in others if cause != other and cause not in database.ancestors(other)]
        outside = [other for other in outside if other not in lineage]
        if not set(close) & set(outside) and not _is_ruled_out(cause, log, line):
            return Guess(cause, scores[best] - max([nothing, *(scores[other] for other in outside)]))
    return None


def _is_ruled_out(cause: str, log: Log, line: int) -> bool:
    """Its pattern matched and its conditions refused the line, or facts contradict each of its matches."""
    database, scope = log.database, Scope(log, line, {})
    rules = database.causes[cause].match
    lookups = database.causes[cause].values
    on_this_line = [
        evaluate_rule(rule, Scope(log, line, hit.captures, lookups))[0]
        for rule in rules
        for pattern in database.patterns(rule)
        for hit in log.matcher.hits(pattern)
        if hit.line == line
    ]
    if on_this_line:
        return all(truth is False for truth in on_this_line)

    def truths(conditions: Conditions) -> list[bool | None]:
        return [
            evaluate(condition, scope)[0]
            for condition in conditions
            if not any(map(needs_the_line, parts(condition)))
        ]

    def needs_the_line(part: object) -> bool:
        return isinstance(part, Seen) or (
            isinstance(part, Test) and part.name.partition(".")[0] not in database.facts
        )

    return all(False in truths((*rule.only_if, *rule.all)) or True in truths(rule.unless) for rule in rules)
