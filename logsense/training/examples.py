"""What the classifier learns from: labelled cases, the signatures themselves, and lines that they match."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from logsense.errors import InputError, LogsenseError
from logsense.extract.log import Log
from logsense.extract.masking import mask
from logsense.knowledge.database import Database
from logsense.predict.cause_features_v2 import cause_features, text_features
from logsense.predict.classifier import NO_CAUSE
from logsense.reason.triage import triage_lines
from logsense.training.cases import read_records
from logsense.training.fit_classifier import Example
from logsense.training.samples import Sample, log_of
from logsense.training.wordings import wordings_of

_WORDING_WEIGHT, _PROSE_WEIGHT = 0.4, 1.5  # a pattern has many wordings, and a cause one title
_MINED_PER_CAUSE = 25


@dataclass(frozen=True)
class Lesson:
    """An example with its origin, so that cross-validation can hold back all that stems from a case."""

    example: Example
    group: str = ""
    key_text: str = ""
    patterns: frozenset[str] = frozenset()  # of specific causes: those that match its line, or that it spells


def from_samples(samples: Iterable[Sample]) -> Iterator[Lesson]:
    for sample in samples:
        case, causes = sample.case, sample.log.database.causes
        if case.is_healthy or sample.key_line is None:
            continue
        cause = sample.log.database.current_id(case.cause or "")
        if cause in causes and not causes[cause].catch_all:
            yield _lesson(cause, sample.log, sample.key_line, case.group, 1.0)
        # A label may be older than the signature that now explains its line.
        elif not any(c.is_specific and c.line in case.right_lines for c in sample.triage.failures):
            yield _lesson(
                cause if cause in causes else NO_CAUSE, sample.log, sample.key_line, case.group, 1.0
            )


def from_signatures(database: Database) -> Iterator[Lesson]:
    for cause in database.active_causes():
        signature = database.causes[cause]
        for text in signature.examples.hit:
            log = log_of(text.encode(), database)
            lines = triage_lines(log)
            found = [c.line for c in lines.failures if c.cause == cause] + [
                c.match.hit.line for c in lines.harmless
            ]
            yield from (_lesson(cause, log, line, "", 1.0) for line in found[:1])
        if _is_negative(cause, database):
            continue
        for text in (signature.title, signature.why):
            yield Lesson(Example(cause, text_features(text), _PROSE_WEIGHT))
        for pattern in dict.fromkeys(p for rule in signature.match for p in database.patterns(rule)):
            for text in wordings_of(pattern):
                yield Lesson(
                    Example(cause, text_features(text), _WORDING_WEIGHT), patterns=frozenset([pattern])
                )
    yield from _from_other_errors(database)


def _from_other_errors(database: Database) -> Iterator[Lesson]:
    """The errors of many tools that are known as errors, and have no cause."""
    for wording in database.with_role("failure"):
        for text in wording.examples.hit:
            log = log_of(text.encode(), database)
            failures = triage_lines(log).failures
            if failures and not any(c.is_specific for c in failures):
                yield _lesson(failures[0].cause or NO_CAUSE, log, failures[0].line, "", 1.0)


def from_unlabelled(path: Path, database: Database, labelled: set[str]) -> Iterator[Lesson]:
    """Issues with `title` and `body`. A line that a signature is sure of counts as labelled by it."""
    counts: Counter[str] = Counter()
    for where, issue in read_records(path):
        if not isinstance(issue.get("body", 0), str | None):
            raise LogsenseError(f"{where}: an issue needs a `body`")
        if str(issue.get("id")) in labelled:
            continue
        try:
            log = log_of((issue["body"] or "").encode("utf-8", "replace"), database)
        except InputError:
            continue
        failures = triage_lines(log).failures
        sure = [c for c in failures if c.choice and c.choice.grade in ("holds", "general")]
        if sure and sure[0].cause and counts[sure[0].cause] < _MINED_PER_CAUSE:
            counts[sure[0].cause] += 1
            yield _lesson(sure[0].cause, log, sure[0].line, str(issue.get("html_url", "")), 0.5)
        elif failures and not any(c.is_specific for c in failures):
            line = min(failures, key=lambda c: (c.level, c.line)).line
            yield _lesson(NO_CAUSE, log, line, str(issue.get("html_url", "")), 0.2)


def _lesson(cause: str, log: Log, line: int, group: str, weight: float) -> Lesson:
    database = log.database
    example = Example(cause, cause_features(log, line), weight, _is_negative(cause, database))
    patterns = frozenset(
        pattern
        for pattern in log.matcher.possible_patterns()
        if any(not database.causes[each].catch_all for each in database.causes_by_pattern.get(pattern, ()))
        and any(hit.line <= line <= hit.last_line for hit in log.matcher.hits(pattern))
    )
    return Lesson(example, group, mask(log.lines[line]), patterns)


def _is_negative(cause: str, database: Database) -> bool:
    return cause == NO_CAUSE or database.causes[cause].catch_all or database.causes[cause].kind == "harmless"
