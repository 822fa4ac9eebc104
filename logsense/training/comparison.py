"""The same cases under grep, signatures alone, models alone, and both."""

import re

from logsense.predict.models import Models
from logsense.reason.triage import Triage
from logsense.report import Finding, Report, verdict_of
from logsense.training.judging import Outcome, judge
from logsense.training.pipeline import outcome
from logsense.training.samples import Sample

_GREP = re.compile(rb"error|fail", re.IGNORECASE)


def grep(sample: Sample, _models: Models) -> Outcome:
    """The first three lines that `grep -iE 'error|fail'` prints."""
    lines = (n for n, line in enumerate(sample.case.content.split(b"\n"), 1) if _GREP.search(line))
    findings = tuple(
        Finding(cause=None, title="", confidence=0.0, by="ranker", line=line, text="")
        for line, _ in zip(lines, range(3), strict=False)
    )
    return judge(
        sample.case, Report(source="", verdict=verdict_of(findings), findings=findings), sample.log.database
    )


def signatures_alone(sample: Sample, models: Models) -> Outcome:
    return outcome(sample, models._replace(ranker=None, classifier=None, run=None))


def without_causes(sample: Sample) -> Sample:
    """No signature or error wording marks any line, so the models have only the text and its layout."""
    return Sample(sample.case, Triage(sample.log, sample.triage.run, set_aside=sample.triage.set_aside))
