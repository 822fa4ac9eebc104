"""python -m corpus.lab: choose trials, run them, record the results."""

import os
import sys
import textwrap
import time
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from logsense.errors import LogsenseError
from logsense.knowledge.loading import load_database
from logsense.knowledge.proofs import step_digest, templates_of

from .proof import Outcome, attempt
from .recipe import Trial, read_trials
from .record import Record
from .scrub import scrub
from .toolbox import HERE, Toolbox, read_tools

ROOT = HERE.parent.parent
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def lab(
    names: Annotated[list[str] | None, typer.Argument(help="Areas, causes or trials. Default: all.")] = None,
    stale: Annotated[bool, typer.Option("--stale", help="Only trials with no current proof.")] = False,
    quick: Annotated[bool, typer.Option("--quick", help="Only trials that need gcc and Python.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Record nothing; a skip is a failure.")] = False,
    install: Annotated[bool, typer.Option("--install", help="First install the missing tools.")] = False,
) -> None:
    """Make real tools fail, apply the fix that logsense prints, and see them pass."""
    toolbox = Toolbox(Path(os.environ.get("LAB_DIR") or ROOT / ".lab"), read_tools())
    everything = read_trials()
    fixes = _current_fixes(everything)
    record = Record(ROOT, fixes)
    trials = [
        trial
        for trial in _named(everything, names or [])
        if (trial.is_quick or not quick) and not (stale and record.is_current(trial))
    ]
    if install:
        toolbox.install(sorted({key for trial in trials for key in trial.needs}))
    counts: Counter[str] = Counter()
    for key, group in groupby(sorted(trials, key=_main_tool), _main_tool):
        try:
            for trial in group:
                started = time.monotonic()
                outcome = attempt(trial, toolbox)
                _show(trial, outcome, time.monotonic() - started)
                counts[outcome.status] += 1
                if not check:
                    record = Record(ROOT, fixes)  # read again: a run of other tools may have added to it
                    record.add(trial, outcome, lambda text: scrub(text, toolbox.folder))
                    record.save(everything)
        finally:
            toolbox.stop(key)
    record = Record(ROOT, fixes)
    if not check:
        record.save(everything)
    print(
        f"{counts['proven']} trials proven, {counts['failed']} failed, {counts['skipped']} skipped. "
        f"{counts['held']} with no fix to run held. {len(record.proofs())} causes have a recorded proof."
    )
    raise typer.Exit(1 if counts["failed"] or (check and counts["skipped"]) else 0)


def _main_tool(trial: Trial) -> str:
    return trial.needs[0]


def _current_fixes(trials: list[Trial]) -> dict[str, set[str]]:
    database = load_database()
    if unknown := sorted({trial.recipe for trial in trials if trial.cause not in database.causes}):
        raise LogsenseError(f"No signature for the recipe {', '.join(unknown)}.")
    return {trial.cause: set(map(step_digest, templates_of(trial.cause, database))) for trial in trials}


def _named(trials: list[Trial], names: list[str]) -> list[Trial]:
    def names_of(trial: Trial) -> set[str]:
        return {trial.cause.partition(".")[0], trial.cause, trial.recipe, trial.id}

    if unknown := set(names).difference(*map(names_of, trials)):
        raise LogsenseError(f"No recipe for {', '.join(sorted(unknown))}.")
    return [trial for trial in trials if not names or names_of(trial) & set(names)]


def _show(trial: Trial, outcome: Outcome, seconds: float) -> None:
    print(f"{outcome.status:8}{trial.id:58}{seconds:4.0f} s  {outcome.tool or outcome.reason}", flush=True)
    if outcome.status == "failed":
        for text in (outcome.reason, outcome.failing):
            lines = text.splitlines()
            shown = lines if len(lines) <= 16 else [*lines[:8], "...", *lines[-7:]]
            print(textwrap.indent("\n".join(line[:300] for line in shown), "    | "), end="\n\n", flush=True)


if __name__ == "__main__":
    try:
        app(prog_name="python -m corpus.lab")
    except LogsenseError as error:
        print(f"lab: {error}", file=sys.stderr)
        sys.exit(2)
