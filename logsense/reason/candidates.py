"""The lines that report a failure, with harmless, quoted and survived ones set aside."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from logsense.extract.log import Log
from logsense.extract.source_code import is_source_code
from logsense.predict.line_features import Row, line_rows
from logsense.reason.causes import Choice, choose_causes


class Level(IntEnum):
    """How much a line explains, the most first."""

    SPECIFIC = 0
    KIND_OF_FAILURE = 1  # a catch-all cause, or a message that usually follows from another
    ERROR = 2
    LAST_WORDS = 3  # a catch-all that usually follows from another, such as "Aborted"
    WRAPPER = 4
    SUSPECT = 5  # only the ranker can make a finding of it


@dataclass(eq=False)
class Candidate:
    line: int
    level: Level
    choice: Choice | None = None
    odds: float = 0.0  # the ranker's log-odds for the line
    score: float = 0.0  # what candidates are ordered by
    is_doubted: bool = False  # the ranker much prefers another line
    copies: list[int] = field(default_factory=list)  # other lines that were folded into this one

    @property
    def cause(self) -> str | None:
        return self.choice.match.cause if self.choice else None

    @property
    def is_specific(self) -> bool:
        return self.choice is not None and self.choice.grade != "catch-all"


@dataclass
class Sorted:
    log: Log
    failures: list[Candidate] = field(default_factory=list)
    harmless: list[Choice] = field(default_factory=list)
    set_aside: set[int] = field(default_factory=set)  # lines that cannot be the failure
    note: str | None = None

    @cached_property
    def rows(self) -> list[Row]:
        """The lines as the ranker sees them."""
        return line_rows(self.log, {each.line: int(each.level) for each in self.failures}, self.set_aside)


def sort_lines(log: Log) -> Sorted:
    structure = log.structure
    choices = choose_causes(log)
    reporting = sorted({*choices, *structure.role("failure"), *structure.role("wrapper")})
    if is_source_code(log.lines, log.digest.line_count):
        return Sorted(log, set_aside=set(log.lines), note="The input is source code or a manual.")
    result = Sorted(log, set_aside=set(structure.role("excuse")))
    for line in reporting:
        choice = choices.get(line)
        if line in result.set_aside or line not in log.lines:
            continue
        if choice and log.database.causes[choice.match.cause]["kind"] == "harmless":
            result.harmless.append(choice)
            result.set_aside.update(range(line, choice.match.hit.last_line + 1))
        elif candidate := _candidate(line, choice, log):
            result.failures.append(candidate)
    if recovered := structure.recovered_until:
        survived = [candidate for candidate in result.failures if candidate.line < recovered]
        result.failures = result.failures[len(survived) :]
        result.set_aside.update(line for line in log.lines if line <= recovered)
        if survived:
            result.note = f"The run went on after the error at line {survived[0].line}, and ended in success."
    return result


def _candidate(line: int, choice: Choice | None, log: Log) -> Candidate | None:
    follows = bool(choice and choice.match.rule.get("follows"))
    if choice and choice.grade != "catch-all":
        return Candidate(line, Level.KIND_OF_FAILURE if follows else Level.SPECIFIC, choice)
    if line in log.structure.role("noise"):
        return None
    if choice and follows:
        return Candidate(line, Level.LAST_WORDS, choice)
    if line in log.structure.role("wrapper"):
        return Candidate(line, Level.WRAPPER, choice)
    return Candidate(line, Level.KIND_OF_FAILURE if choice else Level.ERROR, choice)
