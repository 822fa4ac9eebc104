"""Confidence rates, pooled by the kind of evidence, from results on cases that were new when scored."""

from collections import Counter
from collections.abc import Iterable

from logsense.locate import data_folder
from logsense.predict.confidence import Rates, pool
from logsense.predict.models import Models
from logsense.training.cases import read_records
from logsense.training.judging import Outcome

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


def model_results(outcomes: Iterable[Outcome], *, in_a_run: bool) -> list[tuple[str, bool]]:
    """`outcomes` come from cross-validation, so the models had not seen them."""
    results = []
    for each in (
        each
        for each in outcomes
        if each.report.findings
        and (each.marks.get("line") is not None or not in_a_run or each.case.is_healthy)
    ):
        basis = each.report.findings[0].basis
        if in_a_run and not basis.startswith("classifier"):
            # The cause needs its line to be right, and no label that speaks against it.
            results.append(
                (pool(basis, in_a_run=True), each.is_right is not False and each.marks.get("line", False))
            )
        elif each.is_right is not None and basis.startswith(_BY_MODELS):
            results.append((basis, each.is_right))
    return results


def fit_rates(results: Iterable[tuple[str, bool]]) -> Rates:
    counts = Counter((pool(basis), right) for basis, right in results)
    bases = sorted({basis for basis, _ in counts})
    return Rates(
        {basis: (counts[basis, True], counts[basis, True] + counts[basis, False]) for basis in bases}
    )
