"""The lines that report a failure, with harmless, quoted and usual ones set aside."""

from collections.abc import Set
from enum import IntEnum
from typing import NamedTuple

from logsense.extract.checks import earlier_checks
from logsense.extract.log import Log
from logsense.extract.masking import mask
from logsense.extract.run import Run, echoed_scripts, read_run
from logsense.extract.source_code import is_source_code
from logsense.extract.tested import read_tests
from logsense.reason.causes import Choice, choose_causes
from logsense.report import Tests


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
    odds: float = 0.0  # the ranker's log-odds for a line of an excerpt
    is_doubted: bool = False  # the ranker much prefers another line
    share: float | None = None  # in a whole run: the chance that this is what ended it
    is_survived: bool = False  # the run went on from it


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

    @property
    def is_sure(self) -> bool:
        return self.choice is not None and self.choice.grade in ("holds", "general")


class Triage(NamedTuple):
    log: Log
    run: Run = Run()
    failures: tuple[Candidate, ...] = ()
    harmless: tuple[Choice, ...] = ()
    set_aside: Set[int] = frozenset()  # lines that cannot be the failure
    note: str | None = None
    tests: Tests | None = None


def baseline_key(text: str) -> str:
    return mask(text, keep_zero=True)


def triage_lines(log: Log, baseline: Set[str] = frozenset()) -> Triage:
    """`baseline` has the keys of the lines that a passing run prints."""
    if is_source_code(log.lines, log.digest.line_count):
        return Triage(log, set_aside=set(log.lines), note="The input is source code or a manual.")
    role, choices = log.structure.role, choose_causes(log)
    usual = (
        {line for line, text in log.lines.items() if baseline_key(text) in baseline} if baseline else set()
    )
    failures, harmless, set_aside = [], [], {*role("excuse"), *echoed_scripts(log), *earlier_checks(log)}
    for line in sorted({*choices, *role("failure"), *role("fatal"), *role("wrapper"), *role("job-failed")}):
        choice = choices.get(line)
        if line in set_aside or line not in log.lines:
            continue
        if choice and log.database.causes[choice.match.cause].kind == "harmless":
            harmless.append(choice)
            set_aside.update(range(line, choice.match.hit.last_line + 1))
        elif line not in usual and (candidate := _candidate(line, choice, log)):
            failures.append(candidate)
    set_aside |= usual
    run = read_run(log, {each.line for each in failures}, set_aside)
    return Triage(log, run, tuple(failures), tuple(harmless), set_aside, tests=read_tests(log))


def _candidate(line: int, choice: Choice | None, log: Log) -> Candidate | None:
    follows = bool(choice and choice.match.rule.follows)
    if choice and choice.grade != "catch-all":
        return Candidate(line, Level.KIND_OF_FAILURE if follows else Level.SPECIFIC, choice)
    if line in log.structure.role("noise"):
        return None
    if choice and follows:
        return Candidate(line, Level.LAST_WORDS, choice)
    if line in log.structure.role("wrapper") or line in log.structure.role("job-failed"):
        return Candidate(line, Level.WRAPPER, choice)
    return Candidate(line, Level.KIND_OF_FAILURE if choice else Level.ERROR, choice)
