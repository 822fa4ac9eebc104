"""Which steps the lab has run, and under which build system. A proof lapses when its own step changes."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from logsense.knowledge.database import Database
from logsense.knowledge.drivers import build_system
from logsense.knowledge.flags import forms
from logsense.knowledge.schema import StepTemplate
from logsense.knowledge.templates import PLACEHOLDER
from logsense.locate import data_folder
from logsense.report import Finding, Step

PROOFS_FILE = data_folder("signatures") / "proven.json"


def step_digest(template: StepTemplate) -> str:
    """Of the words and the command. When the step is shown is no part of what the lab tried."""
    return hashlib.sha256(json.dumps([template.text, template.run]).encode()).hexdigest()[:16]


def templates_of(cause: str, database: Database) -> list[StepTemplate]:
    """All that a finding of this cause may print as its fix."""
    steps = [*database.causes[cause].fix, *(step for each in database.wordings.values() for step in each.fix)]
    return [form for step in steps for form in forms(step)]


def digest_of_printed(step: Step, templates: Iterable[StepTemplate]) -> str | None:
    """None also for a step that has lost its command."""
    fitting = [each for each in templates if _fits(each.text, step.text) and _fits(each.run, step.run)]
    closest = max(fitting, key=lambda each: len(PLACEHOLDER.sub("", f"{each.text}{each.run}")), default=None)
    return step_digest(closest) if closest else None


def with_proofs(finding: Finding, database: Database, drivers: Iterable[str]) -> Finding:
    """Marks the printed steps that the lab ran under this build system."""
    system = build_system(drivers)
    proofs = [proof for proof in _proofs().get(finding.cause or "", ()) if proof["driver"] == system]
    if not finding.cause or not proofs:
        return finding
    templates = templates_of(finding.cause, database)
    digests = [digest_of_printed(step, templates) for step in finding.fix]
    proofs = [proof for proof in proofs if set(proof["steps"]) <= set(digests)]
    steps = (
        replace(step, proven=_tools([proof for proof in proofs if digest in proof["steps"]]))
        for step, digest in zip(finding.fix, digests, strict=True)
    )
    return replace(finding, fix=tuple(steps), proven=_tools(proofs))


def proven_on(cause: str, database: Database, step: StepTemplate | None = None) -> tuple[str, ...]:
    """The tools, with versions, on which this step, or any of the cause, turned a failure into a pass."""
    if not (proofs := _proofs().get(cause)):
        return ()
    current = set(map(step_digest, templates_of(cause, database)))
    proofs = [proof for proof in proofs if set(proof["steps"]) <= current]
    wanted = set(map(step_digest, forms(step))) if step else current
    return _tools([proof for proof in proofs if wanted.intersection(proof["steps"])])


def _tools(proofs: Sequence[dict[str, Any]]) -> tuple[str, ...]:
    return tuple(sorted({tool for proof in proofs for tool in proof["tools"]}))


def _fits(template: str | None, printed: str | None) -> bool:
    """Whether some values make the one of the other."""
    if template is None or printed is None:
        return template is printed
    first, *rest = PLACEHOLDER.split(template)[:: PLACEHOLDER.groups + 1]
    if not rest:
        return printed == first
    position = len(first)
    for words in rest[:-1]:
        if (position := printed.find(words, position)) < 0:
            return False
        position += len(words)
    return printed.startswith(first) and printed[position:].endswith(rest[-1])


@cache
def _proofs() -> dict[str, list[dict[str, Any]]]:
    return dict(json.loads(PROOFS_FILE.read_bytes())["causes"]) if PROOFS_FILE.exists() else {}
