"""What the classifier makes of a line without a cause. It may abstain, and never overrules facts."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

from logsense.extract.log import Log
from logsense.knowledge.database import Database
from logsense.knowledge.schema import Conditions, Seen, Test, parts
from logsense.predict.classifier import AREA, NO_CAUSE, area_of
from logsense.predict.models import Models
from logsense.reason.codes import Codes, explained_codes, mentions_any
from logsense.reason.conditions import evaluate, evaluate_rule
from logsense.reason.scope import Scope

_RIVALS, _VOTERS, _MOST_TO_SEE = 6, 12, 3
_NEAR_ENOUGH = 0.25  # a cosine
_SHARE_OF_THE_NEAREST = 0.7
_AREA_WEIGHT, _GENERAL_BONUS = 0.1, 0.06
_WEAK_AREA = -0.3  # below this score the area is a toss-up: a catch-all gives it, or nobody does


class _Limits(NamedTuple):
    too_close: float
    edges: tuple[float, ...]  # of the margin; its band is named by how many of them it reaches
    least_rate: float


# By the model's format: the first scores with an SVM, the second with cosines.
_LIMITS = {1: _Limits(0.2, (0.25,), 0.4), 2: _Limits(0.04, (0.16, 0.24), 0.7)}


class Guess(NamedTuple):
    cause: str | None = None
    basis: str = ""
    area: str | None = None
    is_area_weak: bool = False
    kind: str | None = None
    see_also: tuple[str, ...] = ()


def guess_for_report(
    log: Log, line: int, models: Models, catch_all: str | None, reported: Set[str | None]
) -> Guess:
    """A cause is named only in a band with a fair record. Before any is measured, all are."""
    guess = guess_line(log, line, models)
    is_trusted = not models.rates.counts or models.rates.of(guess.basis) >= _LIMITS[models.format].least_rate
    if guess.cause and is_trusted and guess.cause not in reported:
        return Guess(guess.cause, guess.basis)
    if catch_all and models.classifier and catch_all not in models.classifier.causes:
        guess = Guess(see_also=guess.see_also)  # the user's own, of which the classifier knows nothing
    elif guess.is_area_weak:
        guess = guess._replace(area=None)
    see_also = tuple(cause for cause in guess.see_also if cause not in reported)
    return guess._replace(cause=None, basis="", see_also=see_also)


def guess_line(log: Log, line: int, models: Models, *, as_if_unmatched: bool = False) -> Guess:
    """`as_if_unmatched` is for measuring: the patterns that match the line then rule out nothing."""
    if not models.classifier:
        return Guess()
    database, limits = log.database, _LIMITS[models.format]
    found = models.classifier.scores(models.features.of_cause(log, line))
    scores = {database.current_id(name): score for name, score in found.items() if not name.startswith(AREA)}
    nothing = scores.pop(NO_CAUSE, -1.0)
    nearest = sorted(scores, key=scores.__getitem__, reverse=True)[
        : _VOTERS if models.format > 1 else _RIVALS
    ]
    nearest = [c for c in nearest if c in database.causes and not database.causes[c].is_disabled]
    areas = {name.removeprefix(AREA): score for name, score in found.items() if name.startswith(AREA)}
    specific = {cause: scores[cause] for cause in nearest if _is_specific(cause, database)}
    ranked = _weighed(specific, areas, database) if models.format > 1 else specific
    nothing = max([nothing, *(scores[cause] for cause in nearest if not _is_specific(cause, database))])
    codes = explained_codes(log, line) if models.format > 1 else Codes()

    def is_possible(cause: str) -> bool:
        fits_the_code = not codes.spellings or mentions_any(cause, codes, log)
        return fits_the_code and not _is_ruled_out(cause, log, line, as_if_unmatched=as_if_unmatched)

    guess = _leader(ranked, nothing, limits, database, is_possible)
    if models.format == 1:
        return guess
    area = max(areas, key=areas.__getitem__, default=None)
    # A like wording from another tool misleads: the area has to speak for the cause too.
    own_area = area_of(next(iter(ranked), ""))
    if own_area in areas and (own_area != area or areas[own_area] < 0):
        guess = Guess()
    least = max(_NEAR_ENOUGH, nothing, _SHARE_OF_THE_NEAREST * max(ranked.values(), default=0))
    return guess._replace(
        area=area,
        is_area_weak=area is None or areas[area] < _WEAK_AREA,
        kind=codes.kind or _voted_kind(nearest, scores, database),
        see_also=tuple(c for c in ranked if ranked[c] >= least and is_possible(c))[:_MOST_TO_SEE],
    )


def _weighed(scores: Mapping[str, float], areas: Mapping[str, float], database: Database) -> dict[str, float]:
    """The best few, in order. A new wording more often has a general cause than a narrow one."""
    top = max(areas.values(), default=0)
    weighed = {
        cause: score
        + _AREA_WEIGHT * (areas.get(area_of(cause) or "", top) - top)
        + _GENERAL_BONUS * database.causes[cause].general
        for cause, score in scores.items()
    }
    return dict(sorted(weighed.items(), key=lambda item: -item[1])[:_RIVALS])


def _is_specific(cause: str, database: Database) -> bool:
    return not database.causes[cause].catch_all and database.causes[cause].kind != "harmless"


def _leader(
    scores: Mapping[str, float],
    nothing: float,
    limits: _Limits,
    database: Database,
    is_possible: Callable[[str], bool],
) -> Guess:
    """`scores` are in order. The margin is over the best cause outside the family, or over `nothing`."""
    if not scores or max(scores.values()) <= nothing:
        return Guess()
    best, *others = scores
    lineage = [best, *database.ancestors(best)]
    close = [cause for cause in others if scores[best] - scores[cause] < limits.too_close]
    for cause in lineage:
        if database.causes[cause].catch_all or database.causes[cause].is_disabled:
            break
        # Children that the text cannot tell apart give way to their parent.
        outside = [
            other for other in others if other not in lineage and cause not in database.ancestors(other)
        ]
        if not set(close) & set(outside) and is_possible(cause):
            margin = scores[best] - max([nothing, *(scores[other] for other in outside)])
            return Guess(cause, f"classifier-{bisect_right(limits.edges, margin)}")
    return Guess()


def _voted_kind(nearest: Sequence[str], scores: Mapping[str, float], database: Database) -> str | None:
    votes: defaultdict[str, float] = defaultdict(float)
    for cause in nearest:
        votes[database.causes[cause].kind] += scores[cause] ** 3
    votes.pop("harmless", None)
    return max(votes, key=votes.__getitem__, default=None)


def _is_ruled_out(cause: str, log: Log, line: int, *, as_if_unmatched: bool) -> bool:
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
    if on_this_line and not as_if_unmatched:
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
