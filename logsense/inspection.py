"""A second go at a log that failed on this machine: with the facts it lacks, and the logs it names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from logsense.extract.digest import Digest
from logsense.extract.log import Log
from logsense.extract.scan import scan
from logsense.knowledge.schema import Test, Wording, parts
from logsense.machine.inspector import Inspector
from logsense.machine.look import Look
from logsense.reason.diagnosis import Diagnosis, Inputs, diagnose_log
from logsense.reason.members import place
from logsense.report import Finding, Report, verdict_of

_MOST_POINTERS = 3
_AFTER_A_CHECK = 6  # lines; an error further below a failed check is about something else


class Inspection:
    def __init__(self, command: Sequence[str]) -> None:
        self._inspector = Inspector(Look(command=command))

    def diagnose(self, digest: Digest, inputs: Inputs) -> Diagnosis:
        """The pointers in a file that the log points to are not followed."""
        outer = self._with_facts(digest, inputs)
        if not outer.report.findings:
            return outer
        first, database = outer.report.findings[0], inputs.database
        for name, path in list(dict.fromkeys(self._pointers(outer.triage.log, first)))[:_MOST_POINTERS]:
            pointer = database.wordings[name]
            if text := self._inspector.tool_log(path, _own_name(pointer), pointer.starts or ""):
                plain = inputs._replace(posts=None, status=None, ends_in_fatal_check=pointer.of_checks)
                inner = self._with_facts(scan([text], database), plain).report
                if inner.findings and _explains_better(inner.findings[0], first, pointer):
                    inner = place(inner, self._inspector.look.shown(path), None)
                    return outer._replace(report=_led_by(inner, outer.report))
        return outer

    def _with_facts(self, digest: Digest, inputs: Inputs) -> Diagnosis:
        first = diagnose_log(digest, inputs, self._inspector.for_another_log())
        if inputs.environment is not None or not (described := self._inspector.describe(_lacking(first))):
            return first
        inputs = inputs._replace(environment=scan([described.encode()], inputs.database))
        return diagnose_log(digest, inputs, self._inspector.for_another_log())

    def _pointers(self, log: Log, first: Finding) -> Iterator[tuple[str, Path]]:
        """Each with the name of its wording."""
        follows_a_check = any(
            0 <= first.line - n <= _AFTER_A_CHECK for n in log.structure.role("check-failed")
        )
        for name, wording in log.database.wordings.items():
            if wording.role != "pointer" or not wording.file or not wording.starts:
                continue
            if _gives_way(first, wording) and (follows_a_check or not wording.of_checks):
                hits = [hit for pattern in wording.pattern for hit in log.matcher.hits(pattern)]
                paths = [Path(hit.captures["path"]) for hit in hits if "path" in hit.captures]
                paths += [
                    Path(hit.captures["folder"], wording.file) for hit in hits if "folder" in hit.captures
                ]
                if hits and not paths:
                    folder = self._inspector.see("project", {}, 0).fields.get("build_folder", ())
                    paths = [Path(*folder, wording.file)]
                yield from ((name, self._inspector.look.folder / path) for path in paths)


def _lacking(diagnosis: Diagnosis) -> set[str]:
    """The facts that the first finding's conditions ask for, and the log does not show."""
    lead = next(iter(diagnosis.judgement.failures), None)
    if lead is None or lead.choice is None:
        return set()
    log, matches = diagnosis.triage.log, (lead.choice.match, *lead.choice.rivals)
    steps = log.database.causes[lead.choice.match.cause].fix
    names = {part.name.partition(".")[0] for part in parts(steps) if isinstance(part, Test)}
    names -= lead.choice.match.scope.captures.keys()
    names.update(name for match in matches for name in match.scope.missing_facts)
    return {name for name in names if name in log.database.facts and not log.facts.at(name, lead.line)}


def _own_name(pointer: Wording) -> str:
    return PurePosixPath(pointer.file or "").name


def _gives_way(outer: Finding, pointer: Wording) -> bool:
    return not outer.is_specific or outer.cause in pointer.explains


def _explains_better(inner: Finding, outer: Finding, pointer: Wording) -> bool:
    """A log of checks ends with the very error that pointed to it, so there only a cause says more."""
    if outer.is_specific and not inner.is_specific and inner.cause is None:
        return False
    return inner.cause not in (None, outer.cause) or not pointer.of_checks


def _led_by(inner: Report, outer: Report) -> Report:
    findings = (inner.findings[0], *outer.findings)
    return replace(
        outer,
        verdict=verdict_of(findings),
        findings=findings,
        facts={**outer.facts, **inner.facts},
        unsupported=inner.unsupported or outer.unsupported,
    )
