"""Cases read once, so that models can be fitted and judged on them many times."""

import io
from dataclasses import dataclass
from functools import cached_property

from logsense.errors import InputError, LogsenseError
from logsense.extract.log import Log, read_log
from logsense.extract.scan import scan
from logsense.ingest.source import read_stream
from logsense.knowledge.database import Database
from logsense.predict.features import FEATURES, LATEST
from logsense.predict.ranker import Row
from logsense.reason.scoring import rows_of_excerpt, rows_of_run
from logsense.reason.triage import Level, Triage, triage_lines
from logsense.training.cases import Case


@dataclass(frozen=True)
class Sample:
    case: Case
    triage: Triage
    format: int = LATEST  # of the models that will see it

    @property
    def log(self) -> Log:
        return self.triage.log

    @cached_property
    def rows(self) -> list[Row]:
        is_whole = self.triage.run.is_whole
        return rows_of_run(self.triage) if is_whole else rows_of_excerpt(self.triage, FEATURES[self.format])

    @property
    def telling_lines(self) -> set[int]:
        """The right lines, less those that only wrap another, unless that leaves none."""
        right = {row.line for row in self.rows} & self.case.right_lines
        return right - {each.line for each in self.triage.failures if each.level == Level.WRAPPER} or right

    @cached_property
    def key_line(self) -> int | None:
        """Of the right lines, the one that says the most."""
        levels = {candidate.line: candidate.level for candidate in self.triage.failures}
        suspects = self.log.structure.role("suspect")
        right = [line for line in self.case.right_lines if self.log.lines.get(line)]
        return min(right, key=lambda line: (levels.get(line, 9), line not in suspects, line), default=None)


def log_of(content: bytes, database: Database) -> Log:
    blocks = (block for member in read_stream(io.BytesIO(content)) for block in member.blocks)
    return read_log(scan(blocks, database), database)


def read_sample(case: Case, database: Database, model_format: int = LATEST) -> Sample:
    try:
        log = log_of(case.content, database)
    except InputError as error:
        raise LogsenseError(f"case {case.id}: {error}") from error
    return Sample(case, triage_lines(log), model_format)
