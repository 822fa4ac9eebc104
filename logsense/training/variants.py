"""Other ways in which a whole run might have reached us. Without them, models learn only its end."""

import random
from collections.abc import Iterator
from dataclasses import replace

from logsense.training.cases import NO_FAILURE, Case
from logsense.training.samples import Sample

_SHORTEST, _CLOSING_LINES = 150, 30


def variants_of(sample: Sample, seed: int) -> Iterator[Case]:
    case, role = sample.case, sample.log.structure.role
    if not sample.triage.run.is_whole:
        return
    lines, rng = case.content.split(b"\n"), random.Random(f"{seed} {case.id}")
    # Without the CI service's verdict, as when the same commands run in a terminal.
    if (end := min((*role("job-failed"), *role("job-passed"), *role("job-end")), default=0)) > _SHORTEST:
        right = frozenset(line for line in case.right_lines if line < end)
        errors = {each.line for each in sample.triage.failures if each.line < end}
        # A failure that nothing else shows cannot be learned.
        if case.is_healthy or (
            (right or not case.right_lines)
            and not errors.isdisjoint(right or range(end - _CLOSING_LINES, end))
        ):
            yield replace(case, content=b"\n".join(lines[: end - 1]), right_lines=right)
    # Stopped before anything went wrong.
    end = len(lines) if case.is_healthy else min(case.right_lines, default=0)
    if end > _SHORTEST and (case.is_healthy or rng.random() < 0.5):
        start = b"\n".join(lines[: int(end * rng.uniform(0.5, 0.9))])
        yield replace(case, content=start, cause=NO_FAILURE, right_lines=frozenset(), is_cut_off=True)
