"""One trial: the tool fails, logsense names the cause, its fix is applied, and the same command passes."""

import json
import re
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import logsense
from logsense.knowledge.drivers import build_system
from logsense.knowledge.loading import load_database
from logsense.knowledge.proofs import digest_of_printed, templates_of
from logsense.machine.look import Look
from logsense.machine.probes.project import probe
from logsense.report import Step

from .recipe import Action, Trial
from .shell import Shell, TookTooLong
from .toolbox import Toolbox

Json = Mapping[str, Any]


class NotProven(Exception):
    pass


@dataclass
class Outcome:
    status: Literal["proven", "held", "failed", "skipped"] = "failed"
    tool: str = ""
    reason: str = ""
    failing: str = ""
    passing: str = ""
    applied: list[dict[str, str]] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # the digests of those that were applied
    driver: str = ""
    run_by: str = ""  # where the log shows no driver, the one that the command names


def json_report(log: str) -> Json:
    return logsense.diagnose(log).to_dict()


def attempt(trial: Trial, toolbox: Toolbox, report_on: Callable[[str], Json] = json_report) -> Outcome:
    if missing := [key for key in trial.needs if not toolbox.label(key)]:
        return Outcome("skipped", reason=f"needs {', '.join(missing)}")
    outcome = Outcome(tool=toolbox.label(trial.needs[0]) or "")
    with toolbox.shell(list(trial.needs), trial.seconds) as shell:
        try:
            _prepare(trial, shell)
            _see_it_fail(trial, shell, outcome)
            report = (
                _inspected(trial, outcome.failing, shell) if trial.inspect else report_on(outcome.failing)
            )
            _check_words(trial, report)
            if trial.fix:
                _follow_the_fix(trial, report, shell, outcome)
            outcome.status = "proven" if trial.fix else "held"
        except (NotProven, TookTooLong) as error:
            outcome.reason = str(error)
    return outcome


def _follow_the_fix(trial: Trial, report: Json, shell: Shell, outcome: Outcome) -> None:
    steps = _printed_fix(trial, report)[: 1 if trial.inspect else None]
    outcome.applied = [_apply(action, steps, shell) for action in trial.fix]
    outcome.passing = _must_pass(shell, trial.command, "it still fails after the fix")
    templates = templates_of(trial.cause, load_database())
    printed = (Step(text=step["step"], run=step.get("run")) for step in outcome.applied)
    outcome.steps = [digest for step in printed if (digest := digest_of_printed(step, templates))]
    outcome.driver = build_system(report.get("facts", {}).get("driver", {}).get("values", ()))
    outcome.run_by = "" if outcome.driver else driver_of_command(trial.command, Path(shell.env["PWD"]))


def driver_of_command(command: str, folder: Path) -> str:
    """As `logsense run` would see it."""
    return build_system(probe(Look(folder, {}, ["bash", "-c", command])).fields.get("driver", ()))


def _check_words(trial: Trial, report: Json) -> None:
    if trial.never and not report["findings"]:
        raise NotProven("logsense said clean")
    for finding in report["findings"]:
        for step in [*finding["fix"], *(finding.get("ask") or ())]:
            if any(words in (step["run"] or "") for words in trial.never):
                raise NotProven(f"a look-alike got the command {step['run']}")
    if trial.names:
        first = "".join(f"{step['text']} {step['run'] or ''}" for step in _printed_fix(trial, report)[:1])
        if missing := [words for words in trial.names if words not in first]:
            raise NotProven(f"the first step does not name {', '.join(missing)}: {first}")


def _inspected(trial: Trial, log: str, shell: Shell) -> Json:
    """From inside the trial's shell, with its folder and variables."""
    path = Path(shell.env["TMPDIR"], "failing.log")
    path.write_text(log, encoding="utf-8")
    # The trial's own PYTHONPATH must reach the probes, and must not decide what logsense imports.
    start = f"import runpy, sys; sys.path.insert(0, {str(Path(logsense.__file__).parents[1])!r})"
    python = [
        sys.executable,
        "-I",
        "-c",
        f"{start}; runpy.run_module('corpus.lab.reporting', None, '__main__')",
    ]
    arguments = [str(path), trial.command] if trial.inspect == "run" else [str(path)]
    ran = shell.run(shlex.join([*python, *arguments]), strict=False)
    if ran.status:
        raise NotProven(f"logsense failed\n{ran.output}")
    report: Json = json.loads(ran.output)
    return report


def _prepare(trial: Trial, shell: Shell) -> None:
    for name, text in trial.files.items():
        path = Path(shell.env["PWD"], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text if text.endswith("\n") else text + "\n", encoding="utf-8")
    shell.env.update(trial.env)
    _must_pass(shell, trial.setup, "the setup failed")


def _see_it_fail(trial: Trial, shell: Shell, outcome: Outcome) -> None:
    ran = shell.run(trial.command)
    outcome.failing = ran.output
    if ran.status == 0:
        raise NotProven("the command did not fail")
    if not any(key in ran.output for key in trial.keys):
        raise NotProven("it failed with none of the recipe's keys")
    if shell.run(trial.command).status == 0:
        raise NotProven("a second run passes with no fix")


def _printed_fix(trial: Trial, report: Json) -> Sequence[Json]:
    first: Json = report["findings"][0] if report["findings"] else {"cause": None}
    if first["cause"] != trial.cause or report["verdict"] not in ("known", "likely"):
        raise NotProven(f"logsense said {report['verdict']}: {first['cause']}")
    return list(first["fix"])


def _apply(action: Action, steps: Sequence[Json], shell: Shell) -> dict[str, str]:
    """The step's own command always runs. An edit does what only the step's text says."""
    chosen = [step for step in steps if action.step in step["text"]]
    if len(chosen) != 1:
        printed = "".join(f"\n  {step['text']}" for step in steps)
        raise NotProven(f"{len(chosen)} printed steps say {action.step!r}:{printed}")
    text, run = chosen[0]["text"], chosen[0]["run"] or ""
    if not run and not action.edit:
        raise NotProven(f"the step has no command, and the recipe no edit: {text}")
    if run and ("root" in chosen[0]["caution"] or re.search(r"\bsudo\b", run)):
        raise NotProven(f"the lab runs no fix that needs root: {run}")
    if run:
        ran = shell.run(run, strict=False)
        # Before an edit the command only looks something up, and `find` or `grep` may well return 1.
        if ran.status > (1 if action.edit else 0):
            raise NotProven(f"the printed command failed: {run}\n{ran.output}")
        shell.env["STEP_OUTPUT"] = ran.output[:10_000]
    if action.edit:
        shell.env["STEP_TEXT"] = text
        _must_pass(shell, action.edit, "the edit failed")
    return {name: value for name, value in (("step", text), ("run", run), ("edit", action.edit)) if value}


def _must_pass(shell: Shell, script: str, otherwise: str) -> str:
    ran = shell.run(script)
    if ran.status != 0:
        raise NotProven(f"{otherwise}\n{ran.output}")
    return ran.output
