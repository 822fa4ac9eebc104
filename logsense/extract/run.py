"""What the tools' own markers say of a run: how it ended, and in which step."""

from bisect import bisect_left
from collections.abc import Iterator, Set
from itertools import islice
from typing import Literal, NamedTuple

from logsense.cleaning.prefixes import is_error_annotation
from logsense.extract.log import Log

_EXCERPT_LINES = 60  # no longer than this, it was cut out for a reason
_OPENING_LINES, _CLOSING_LINES, _SUMMARY_LINES = 25, 6, 30
_DYING_LINES = 200  # a closing line of success may be only the last of a crash
_FENCES_OF_TWO_PASTES = 3  # one block opened and closed, and the next opened


class Run(NamedTuple):
    is_post: bool = False  # a person put it together
    is_whole: bool = False  # neither a post nor an excerpt
    stated: Literal["passed", "failed"] | None = None
    start: int = 0  # of the CI step that failed, or else that ran last; 0 where there are none
    end: int = 0  # what follows this line is tidying up
    is_over: bool = False  # the CI service has begun to tidy up


def read_run(log: Log, errors: Set[int], ignored: Set[int]) -> Run:
    """A marker of failure among the `ignored` lines does not count."""
    role = log.structure.role
    opening = list(islice((line for line, text in log.lines.items() if text), _EXCERPT_LINES + 1))
    is_post = log.thread.is_conversation or any(line in role("post") for line in opening[:_OPENING_LINES])
    passed = max(role("job-passed"), default=0)
    failed = next((line for line in role("job-failed") if line > passed and line not in ignored), 0)
    last_step = max(role("job-step"), default=0)
    tidying = next((line for line in role("job-end") if line > last_step), 0)
    if tidying and last_step and not failed:  # the service has closed the job: it says so if a step failed
        closing = (_last_text(log, end) for end in (*role("job-step"), tidying))
        failed = next(
            (n for n in closing if n not in ignored and is_error_annotation(log.digest.raw_text(n))), 0
        )
        passed = tidying
    end = failed or tidying or log.digest.line_count + 1
    stated: Literal["passed", "failed"] | None = "failed" if failed else "passed" if passed else None
    if is_post or not stated:
        stated = _closing_words(log, log.digest.line_count + 1 if is_post else end, errors, ignored)
    start = max((line for line in role("job-step") if line < end), default=0)
    if (marker := role("job-failed").get(failed)) and (command := marker.captures.get("command")):
        start = max((n for n, text in log.lines.items() if n < end and text.endswith(command)), default=start)
    return Run(is_post, not is_post and len(opening) > _EXCERPT_LINES, stated, start, end, bool(tidying))


def _last_text(log: Log, end: int) -> int:
    return next((line for line in range(end - 1, end - _CLOSING_LINES, -1) if log.lines.get(line)), 0)


def _closing_words(
    log: Log, end: int, errors: Set[int], ignored: Set[int]
) -> Literal["passed", "failed"] | None:
    """A tool's summary counts in the last lines only: a script may have gone on after an earlier one."""
    role = log.structure.role
    last = [line for line, text in log.lines.items() if text and line < end][-_SUMMARY_LINES:]
    retry = max((line for line in role("retry") if line < end), default=0)
    if any(line in last and line > retry and line not in ignored for line in log.structure.gave_up):
        return "failed"
    # What dies after it was asked to stop has not failed.
    asked = next((line for line in role("shutdown") if line > end - _DYING_LINES), end)
    fatal = [
        line for line in role("fatal") if max(retry, end - _DYING_LINES) < line < asked and line in errors
    ]
    if fatal:
        return "failed" if fatal[-1] in last[-_CLOSING_LINES:] else None
    patterns = (pattern for wording in log.database.with_role("success") for pattern in wording.pattern)
    final = {
        hit.line for pattern in patterns for hit in log.matcher.hits(pattern) if "step" not in hit.captures
    }
    alarms = {line for line in last if line in role("suspect") or line in errors}
    for line in reversed(last[-_CLOSING_LINES:]):
        if line in role("success"):
            # One step's success settles only an error that was tried again.
            if line not in final and not 0 < retry >= max(alarms - {line}, default=0):
                continue
            fences = sum(text.count("```") for number, text in log.lines.items() if number < line)
            return None if log.thread.post(line) or fences >= _FENCES_OF_TWO_PASTES else "passed"
        if line in errors and line < asked:
            break
    return None


def echoed_scripts(log: Log) -> Iterator[int]:
    """The lines in which a CI service shows a step's script before it runs it."""
    steps = list(log.structure.role("job-step"))
    for end in log.structure.role("script-end"):
        start = steps[index - 1] if (index := bisect_left(steps, end)) else end
        yield from range(start, end) if all(line in log.lines for line in range(start, end)) else ()


def running_command(log: Log, run: Run, line: int) -> str | None:
    """Of the innermost step that the line lies in, as far as the log shows one."""
    if (marker := log.structure.role("job-failed").get(run.end)) and "command" in marker.captures:
        return marker.captures["command"]
    starts = {**log.structure.role("job-step"), **log.structure.role("step")}
    start = max((each for each in starts if each <= line), default=None)
    return starts[start].captures.get("command") if start else None
