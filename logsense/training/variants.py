"""Other ways in which a whole run might have reached us. Without them, models learn only its end."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from logsense.training.cases import NO_FAILURE, Case
from logsense.training.samples import Sample

_SHORTEST, _CLOSING_LINES = 150, 30
_LONGEST_ERROR = 12


def survivable_errors(samples: Sequence[Sample]) -> list[bytes]:
    """Short excerpts of failures in which no tool gives up."""
    short = (s for s in samples if s.case.right_lines and s.log.digest.line_count <= _LONGEST_ERROR)
    return [
        s.case.content.strip(b"\n")
        for s in short
        if not (s.log.structure.gave_up or s.log.structure.role("fatal"))
    ]


def variants_of(sample: Sample, errors: Sequence[bytes], seed: int) -> Iterator[Case]:
    case, role = sample.case, sample.log.structure.role
    if not sample.triage.run.is_whole:
        return
    lines, rng = case.content.split(b"\n"), random.Random(f"{seed} {case.id}")
    # Without the CI service's verdict, as when the same commands run in a terminal.
    if (end := min((*role("job-failed"), *role("job-passed"), *role("job-end")), default=0)) > _SHORTEST:
        right = frozenset(line for line in case.right_lines if line < end)
        shown = {each.line for each in sample.triage.failures if each.line < end}
        # A failure that nothing else shows cannot be learned.
        if case.is_healthy or (
            (right or not case.right_lines)
            and not shown.isdisjoint(right or range(end - _CLOSING_LINES, end))
        ):
            yield replace(case, content=b"\n".join(lines[: end - 1]), right_lines=right)
    # With an error that it went on from. Few real logs have one that looks as grave as a failure does.
    end = (sample.triage.run.end if case.is_healthy else min(case.right_lines, default=0)) - _CLOSING_LINES
    if (
        errors
        and end > _CLOSING_LINES
        and not case.is_cut_off
        and rng.random() < (1 if case.is_healthy else 0.25)
    ):
        error, at = rng.choice(errors).split(b"\n"), end - int((end - 1) * rng.random() ** 3)
        right = frozenset(line + len(error) for line in case.right_lines)
        yield replace(case, content=b"\n".join([*lines[:at], *error, *lines[at:]]), right_lines=right)
    # Stopped before anything went wrong.
    end = len(lines) if case.is_healthy else min(case.right_lines, default=0)
    if end > _SHORTEST and (case.is_healthy or rng.random() < 0.5):
        start = b"\n".join(lines[: int(end * rng.uniform(0.5, 0.9))])
        yield replace(case, content=start, cause=NO_FAILURE, right_lines=frozenset(), is_cut_off=True)
