"""The lines that report a failure, with harmless, quoted and survived ones set aside."""

from collections.abc import Set
from enum import IntEnum
from typing import NamedTuple

from logsense.extract.log import Log
from logsense.extract.source_code import is_source_code
from logsense.reason.causes import Choice, choose_causes


class Level(IntEnum):
    """How much a line explains, the most first."""

    SPECIFIC = 0
    KIND_OF_FAILURE = 1  # a catch-all cause, or a message that usually follows from another
    ERROR = 2
    LAST_WORDS = 3  # a catch-all that usually follows from another, such as "Aborted"
    WRAPPER = 4
    SUSPECT = 5  # only the ranker can make a finding of it


class Score(NamedTuple):
    rank: float = 0.0  # what candidates are ordered by
    odds: float = 0.0  # the ranker's log-odds for the line
    is_doubted: bool = False  # the ranker much prefers another line


class Candidate(NamedTuple):
    line: int
    level: Level
    choice: Choice | None = None
    score: Score = Score()
    copies: tuple[int, ...] = ()  # other lines that this one stands for

    @property
    def cause(self) -> str | None:
        return self.choice.match.cause if self.choice else None

    @property
    def is_specific(self) -> bool:
        return self.choice is not None and self.choice.grade != "catch-all"


class Triage(NamedTuple):
    log: Log
    failures: tuple[Candidate, ...] = ()
    harmless: tuple[Choice, ...] = ()
    set_aside: Set[int] = frozenset()  # lines that cannot be the failure
    note: str | None = None


def triage_lines(log: Log) -> Triage:
    if is_source_code(log.lines, log.digest.line_count):
        return Triage(log, set_aside=set(log.lines), note="The input is source code or a manual.")
    structure, choices = log.structure, choose_causes(log)
    failures, harmless, set_aside, note = [], [], set(structure.role("excuse")), None
    for line in sorted({*choices, *structure.role("failure"), *structure.role("wrapper")}):
        choice = choices.get(line)
        if line in set_aside or line not in log.lines:
            continue
        if choice and log.database.causes[choice.match.cause].kind == "harmless":
            harmless.append(choice)
            set_aside.update(range(line, choice.match.hit.last_line + 1))
        elif candidate := _candidate(line, choice, log):
            failures.append(candidate)
    if recovered := structure.recovered_until:
        if failures and failures[0].line < recovered:
            note = f"The run went on after the error at line {failures[0].line}, and ended in success."
        failures = [candidate for candidate in failures if candidate.line >= recovered]
        set_aside.update(line for line in log.lines if line <= recovered)
    return Triage(log, tuple(failures), tuple(harmless), set_aside, note)


def _candidate(line: int, choice: Choice | None, log: Log) -> Candidate | None:
    follows = bool(choice and choice.match.rule.follows)
    if choice and choice.grade != "catch-all":
        return Candidate(line, Level.KIND_OF_FAILURE if follows else Level.SPECIFIC, choice)
    if line in log.structure.role("noise"):
        return None
    if choice and follows:
        return Candidate(line, Level.LAST_WORDS, choice)
    if line in log.structure.role("wrapper"):
        return Candidate(line, Level.WRAPPER, choice)
    return Candidate(line, Level.KIND_OF_FAILURE if choice else Level.ERROR, choice)
