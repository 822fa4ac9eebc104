"""Candidates in order, the root cause first, with repeats and follow-on errors folded away."""

from bisect import bisect_left
from collections.abc import Sequence

from logsense.extract.log import Log
from logsense.extract.masking import mask
from logsense.reason.triage import Candidate, Level

MOST_WITHOUT_A_CAUSE = 5
_FAILURE_IN_ITS_OWN_RIGHT = 0.5  # by the ranker's score
_LEAST_SHARE = 0.002  # in a whole run
_MOST_TARGETS = 50
_SAME_MESSAGE = 3
_CLOSE_SECOND = 0.2  # of the leading error's share, for a line that no signature takes for an error
_ONE_MESSAGE = 10  # lines


def rank(candidates: Sequence[Candidate], log: Log) -> list[Candidate]:
    ordered = sorted(candidates, key=lambda c: (log.thread.post(c.line), -c.score.rank, c.level, c.line))
    return _without_follow_ons(_root_first(_fold_repeats(_start_of_cascades(ordered, log), log), log), log)


def _start_of_cascades(ordered: list[Candidate], log: Log) -> list[Candidate]:
    """A compiler's first error explains its later ones, so it stands where the best of them would."""

    def run(candidate: Candidate) -> object:
        if candidate.score.is_survived or not (
            candidate.cause and log.database.causes[candidate.cause].cascades
        ):
            return candidate.line
        step = bisect_left(log.structure.gave_up, candidate.line), _action(candidate, log)
        return candidate.cause, log.thread.post(candidate.line), step

    firsts = {run(c): c for c in sorted(ordered, key=lambda c: -c.line)}
    placed: dict[int, Candidate] = {}
    for candidate in ordered:
        first = firsts[run(candidate)]
        if first.line in placed:
            placed[first.line] = _with_share_of(placed[first.line], [candidate])
        placed.setdefault(first.line, first._replace(score=candidate.score))
        placed.setdefault(candidate.line, candidate)
    return list(placed.values())


def _fold_repeats(ordered: list[Candidate], log: Log) -> list[Candidate]:
    """One candidate for each specific cause, and for each different message of a build action."""
    groups: dict[object, list[Candidate]] = {}
    for c in ordered:
        groups.setdefault(
            c.cause if c.is_specific else (mask(log.lines[c.line]), _action(c, log)), []
        ).append(c)
    folded = []
    for group in groups.values():
        post = log.thread.post(group[0].line)
        lead = min(
            (c for c in group if log.thread.post(c.line) == post),
            key=lambda c: (c.score.is_survived, c.level, bool(c.choice) and not c.is_sure),
        )
        others = [c for c in group if c is not lead]
        folded.append(_with_share_of(lead, others)._replace(copies=tuple(c.line for c in others)))
    return folded


def _with_share_of(lead: Candidate, others: Sequence[Candidate]) -> Candidate:
    """A line that stands for others is right whenever one of them would be."""
    if lead.score.share is None:
        return lead
    share = min(1.0, lead.score.share + sum(each.score.share or 0.0 for each in others))
    return lead._replace(score=lead.score._replace(share=share))


def _root_first(ordered: list[Candidate], log: Log) -> list[Candidate]:
    """A cause that refines or beats the leading one, anywhere in its post, takes the lead."""
    leaders, rest = ordered[:1], ordered[1:]
    while stronger := next((c for c in rest if _displaces(c, leaders[0], log)), None):
        rest = [c for c in rest if c is not stronger]
        is_doubted = stronger.score.is_doubted and leaders[0].score.is_doubted
        score = stronger.score._replace(is_doubted=is_doubted, is_survived=False)
        leaders.insert(0, _with_share_of(stronger._replace(score=score), leaders[:1]))
    return [*leaders, *rest]


def _displaces(rival: Candidate, leader: Candidate, log: Log) -> bool:
    if leader.score.share is not None and rival.is_sure and not leader.is_specific:
        return abs(rival.line - leader.line) <= _SAME_MESSAGE  # of one message, the line that has the cause
    if not (rival.choice and leader.choice) or rival.choice.grade == "open":
        return False
    cause, beaten = rival.choice.match.cause, leader.choice.match.cause
    if log.thread.post(rival.line) != log.thread.post(leader.line):
        return False
    # A guess at a kind of the leader's failure, far from it, is about some other message.
    is_sure = leader.level == Level.SPECIFIC and leader.is_sure and not leader.score.is_doubted
    is_aside = is_sure and rival.choice.grade == "guess" and abs(rival.line - leader.line) > _ONE_MESSAGE
    if is_aside or rival.score.is_survived:
        return log.database.beats(cause, beaten)
    return log.database.outranks(cause, beaten)


def _without_follow_ons(ordered: list[Candidate], log: Log) -> list[Candidate]:
    kept: list[Candidate] = []
    room = MOST_WITHOUT_A_CAUSE
    for candidate in ordered:
        if candidate.is_specific or (kept and _is_another_target(candidate, kept, log)):
            kept.append(candidate)
        elif kept and _belongs_to(candidate, kept[0], log):
            kept[0] = _with_share_of(kept[0], [candidate])
        elif (
            room
            and _is_worth_listing(candidate, kept, log)
            and not any(_belongs_to(candidate, lead, log) for lead in kept)
        ):
            kept.append(candidate)
            room -= 1
    return kept


def _is_another_target(candidate: Candidate, kept: list[Candidate], log: Log) -> bool:
    """A build that keeps going fails in many targets, and each is listed with its message."""
    header = log.structure.action(candidate.line)
    is_target = header is not None and "target" in header.captures and candidate.level < Level.WRAPPER
    return (
        is_target
        and len(kept) < _MOST_TARGETS
        and _action(candidate, log) not in {_action(c, log) for c in kept}
    )


def _is_worth_listing(candidate: Candidate, kept: list[Candidate], log: Log) -> bool:
    """Beside a cause that is not in doubt, only what looks like a failure in its own right."""
    if kept and candidate.score.share is not None:
        if candidate.level == Level.SUSPECT and kept[0].level < Level.WRAPPER:
            return candidate.score.share >= _CLOSE_SECOND * (kept[0].score.share or 0.0)
        return candidate.score.share >= _LEAST_SHARE or _action(candidate, log) is not None
    if not kept or not kept[0].is_specific or kept[0].score.is_doubted:
        return True
    return candidate.level < Level.SUSPECT and candidate.score.odds >= _FAILURE_IN_ITS_OWN_RIGHT


def _belongs_to(candidate: Candidate, lead: Candidate, log: Log) -> bool:
    """Whether the line only wraps, continues or follows from the failure at `lead`."""
    line, structure = candidate.line, log.structure
    if log.thread.post(line) != log.thread.post(lead.line):
        return candidate.level > Level.KIND_OF_FAILURE
    action = _action(candidate, log)
    if action is not None and _action(lead, log) is not None:
        return action == _action(lead, log)
    if candidate.level in (Level.LAST_WORDS, Level.WRAPPER):
        return lead.level <= candidate.level
    return (
        any(abs(line - own) <= 2 for own in (lead.line, *lead.copies[:20]))
        or line in structure.companions(lead.line)
        or (lead.choice is not None and line in lead.choice.match.scope.seen_lines)
        or structure.is_chained(min(line, lead.line), max(line, lead.line))
    )


def _action(candidate: Candidate, log: Log) -> int | None:
    header = log.structure.action(candidate.line)
    return header.line if header else None
