"""What the lab keeps: each trial's result, its two logs as labelled cases, and the proofs that ship."""

import json
from collections.abc import Callable, Iterable, Mapping, Set
from pathlib import Path
from typing import Any

from logsense.errors import LogsenseError

from .proof import Outcome
from .recipe import Trial

FORMAT = 2


class Record:
    """`fixes` has the digests of the steps that each cause can print now."""

    def __init__(self, root: Path, fixes: Mapping[str, Set[str]]) -> None:
        self._results_file = root / "corpus/lab/results.json"
        self._cases_file = root / "corpus/cases/lab.jsonl"
        self._proofs_file = root / "signatures/proven.json"
        self._fixes = fixes
        self.results: dict[str, dict[str, Any]] = {}
        if self._results_file.exists():
            stored = json.loads(self._results_file.read_bytes())
            if stored["format"] != FORMAT:
                raise LogsenseError(f"{self._results_file} has format {stored['format']}, not {FORMAT}.")
            self.results = stored["trials"]
        lines = self._cases_file.read_bytes().splitlines() if self._cases_file.exists() else []
        self._cases = {case["id"]: case for case in map(json.loads, lines)}

    def is_current(self, trial: Trial) -> bool:
        result = self.results.get(trial.id, {})
        return result.get("recipe") == trial.digest and self._still_holds(result)

    def _still_holds(self, result: Mapping[str, Any]) -> bool:
        return result["cause"] in self._fixes and set(result["steps"]) <= self._fixes[result["cause"]]

    def add(self, trial: Trial, outcome: Outcome, scrub: Callable[[str], str]) -> None:
        """A skipped trial changes nothing. A failed one loses its proof, and keeps its earlier logs."""
        if outcome.status == "failed":
            self.results.pop(trial.id, None)
        if outcome.status not in ("proven", "held"):
            return
        self.results[trial.id] = {
            "cause": trial.cause,
            "tool": outcome.tool,
            "recipe": trial.digest,
            "driver": outcome.driver,
            **({"run_by": outcome.run_by} if outcome.run_by else {}),
            "steps": outcome.steps,
            "applied": [{name: scrub(text) for name, text in step.items()} for step in outcome.applied],
        }
        if outcome.status == "held":  # no fix has confirmed the label of its log
            return
        if trial.inspect:  # its label may rest on the look, which a stored log cannot repeat
            return
        keys = [key for key in trial.keys if key in outcome.failing]
        logs = (("fails", trial.cause, outcome.failing), ("passes", "none", outcome.passing))
        for state, cause, log in logs:
            case_id = f"lab:{trial.id}:{state}"
            self._cases.pop(case_id, None)
            if log.strip():
                self._cases[case_id] = {
                    "id": case_id,
                    "project": trial.recipe,
                    "tool": outcome.tool,
                    "cause": cause,
                    "also": [],
                    "basis": "confirmed",
                    "keys": keys if state == "fails" else [],
                    "log": scrub(log),
                }

    def proofs(self) -> dict[str, list[dict[str, Any]]]:
        tools: dict[tuple[str, tuple[str, ...], str], set[str]] = {}
        for result in self.results.values():
            if result["steps"] and self._still_holds(result):
                for driver in (result["driver"], result.get("run_by", result["driver"])):
                    key = result["cause"], tuple(result["steps"]), driver
                    tools.setdefault(key, set()).add(result["tool"])
        proofs: dict[str, list[dict[str, Any]]] = {}
        for (cause, steps, driver), labels in sorted(tools.items()):
            proofs.setdefault(cause, []).append({"steps": steps, "driver": driver, "tools": sorted(labels)})
        return proofs

    def save(self, all_trials: Iterable[Trial]) -> None:
        """Only what belongs to a recipe that no longer exists is dropped."""
        ids = {trial.id for trial in all_trials}
        self.results = {name: self.results[name] for name in sorted(self.results.keys() & ids)}
        cases = [case for name, case in sorted(self._cases.items()) if name.split(":")[1] in ids]
        _write(self._results_file, json.dumps({"format": FORMAT, "trials": self.results}, indent=1) + "\n")
        _write(self._cases_file, "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases))
        _write(self._proofs_file, json.dumps({"format": FORMAT, "causes": self.proofs()}, indent=1) + "\n")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
