"""The figures of an evaluation, as tables and as a calibration plot."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from logsense.render.phrases import printable
from logsense.training.judging import FIGURES, Outcome, figures

_CONFUSIONS = 10


def print_figures(title: str, rows: Mapping[str, Sequence[Outcome]], console: Console) -> None:
    table = Table(
        "", *FIGURES, title=title, title_justify="left", title_style="bold", box=None, pad_edge=False
    )
    for name, outcomes in rows.items():
        counts = figures(outcomes)
        cells = (f"{counts[f][0] / counts[f][1]:.2f}/{counts[f][1]}" if f in counts else "" for f in FIGURES)
        table.add_row(Text(printable(name)), *cells)
    console.print(table, "")


def grouped(outcomes: Sequence[Outcome], key: Callable[[Outcome], str | None]) -> dict[str, list[Outcome]]:
    groups: dict[str, list[Outcome]] = {}
    for each in outcomes:
        if name := key(each):
            groups.setdefault(name, []).append(each)
    return dict(sorted(groups.items()))


def print_confusions(outcomes: Sequence[Outcome], console: Console) -> None:
    wrong = Counter(
        (each.case.cause, each.report.findings[0].cause, each.report.verdict)
        for each in outcomes
        if each.case.cause and each.report.verdict in ("known", "likely") and each.is_right is False
    )
    table = Table(
        title="Worst confusions", title_justify="left", title_style="bold", box=None, pad_edge=False
    )
    for column in ("n", "verdict", "labelled", "named"):
        table.add_column(column, overflow="fold")
    worst = sorted(wrong.items(), key=lambda item: (item[0][2] != "known", -item[1]))[:_CONFUSIONS]
    for (label, named, verdict), count in worst:
        table.add_row(str(count), verdict, Text(printable(label or "")), named)
    console.print(table, "")


def reliability(outcomes: Sequence[Outcome]) -> dict[str, tuple[float, float, int]]:
    """By kind of evidence: the confidence shown, the share that was right, and the count."""
    judged = [each for each in outcomes if each.report.findings and each.is_right is not None]
    return {
        basis: (
            sum(each.report.findings[0].confidence for each in group) / len(group),
            sum(bool(each.is_right) for each in group) / len(group),
            len(group),
        )
        for basis, group in grouped(judged, lambda each: each.report.findings[0].basis).items()
    }


def print_reliability(outcomes: Sequence[Outcome], console: Console) -> None:
    table = Table("evidence", "shown", "right", "n", title="Calibration", box=None, pad_edge=False)
    table.title_justify, table.title_style = "left", "bold"
    for basis, (shown, right, count) in reliability(outcomes).items():
        table.add_row(basis, f"{shown:.2f}", f"{right:.2f}", str(count))
    console.print(table, "")


def save_plot(outcomes: Sequence[Outcome], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5, 5.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linestyle="--")
    for basis, (shown, right, count) in reliability(outcomes).items():
        axes.scatter(shown, right, s=20 + 8 * count**0.5, alpha=0.7, label=f"{basis} ({count})")
    if axes.collections:
        axes.legend(loc="upper left", fontsize=8, markerscale=0.6)
    axes.set(xlabel="Confidence shown", ylabel="Share that was right", xlim=(0, 1.03), ylim=(0, 1.03))
    axes.set_title("First findings, by kind of evidence")
    figure.savefig(path, dpi=100)
