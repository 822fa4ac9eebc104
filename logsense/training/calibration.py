"""Confidence rates, pooled by the kind of evidence, from results on cases that were new when scored."""

from collections import Counter
from collections.abc import Iterable

from logsense.locate import data_folder
from logsense.predict.confidence import Rates, pool
from logsense.predict.models import Models
from logsense.reason.guessing import guess_line
from logsense.training.cases import read_records
from logsense.training.judging import Outcome
from logsense.training.samples import Sample

_BY_MODELS = ("line", "classifier", "doubted")


def first_results() -> list[tuple[str, bool]]:
    """How causes fared on cases before anyone had read them. Later scores would only measure memory."""
    records = (record for _, record in read_records(data_folder("corpus") / "first-results.jsonl"))
    return [
        (r["basis"], r["right"])
        for r in records
        if r["verdict"] in ("known", "likely") and r["right"] is not None
    ]


def run_results(models: Models | None) -> list[tuple[str, bool]]:
    """How the models that a training builds on fared on whole runs."""
    counts = models.rates.counts.items() if models else ()
    return [
        (name, n < right) for name, (right, total) in counts if name.startswith("run ") for n in range(total)
    ]


def model_result(sample: Sample, outcome: Outcome) -> tuple[str, bool] | None:
    """The first finding's kind of evidence, and whether it was right. The models must not have seen it."""
    if not outcome.report.findings:
        return None
    first = outcome.report.findings[0]
    if not sample.triage.run.is_whole or first.basis.startswith("classifier"):
        return (
            (first.basis, outcome.is_right)
            if outcome.is_right is not None and first.basis.startswith(_BY_MODELS)
            else None
        )
    if not (sample.case.right_lines or sample.case.is_healthy):
        return None
    # In a run, a cause is right if the labelled message has it, and no label of the cause speaks against it.
    lines = [c.line + n for c in sample.triage.failures if c.cause == first.cause for n in (-1, 0, 1)]
    is_on_it = not sample.case.right_lines.isdisjoint(lines if first.is_specific else [first.line])
    return pool(first.basis, in_a_run=True), is_on_it and outcome.is_right is not False


def reworded_results(sample: Sample, models: Models) -> list[tuple[str, bool]]:
    """The classifier on a line that a signature explains: with its patterns held back, a new wording.

    The signatures were fitted to the corpus, so hardly a line with a known cause is left to it otherwise.
    """
    case, database, line = sample.case, sample.log.database, sample.key_line
    is_explained = any(each.is_specific and each.line == line for each in sample.triage.failures)
    labels = [c for c in map(database.current_id, (case.cause or "", *case.also)) if c in database.causes]
    if line is None or not is_explained or all(database.causes[label].catch_all for label in labels):
        return []
    guess = guess_line(sample.log, line, models, as_if_unmatched=True)
    right = {cause for label in labels for cause in (label, *database.ancestors(label))}
    return [(guess.basis, guess.cause in right)] if guess.cause else []


def fit_rates(results: Iterable[tuple[str, bool]]) -> Rates:
    counts = Counter((pool(basis), right) for basis, right in results)
    bases = sorted({basis for basis, _ in counts})
    return Rates(
        {basis: (counts[basis, True], counts[basis, True] + counts[basis, False]) for basis in bases}
    )
