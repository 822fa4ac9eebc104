"""A configure step's own log, such as config.log, where all checks but the last may fail without harm."""

from itertools import pairwise

from logsense.extract.log import Log

_LONGEST_CHECK = 600  # lines; with more between two checks, they are of different logs


def earlier_checks(log: Log) -> set[int]:
    post = log.thread.post
    return {
        line
        for start, end in pairwise(log.structure.role("check"))
        if end - start <= _LONGEST_CHECK and post(start) == post(end)
        for line in range(start, end)
    }


def is_in_fatal_check(log: Log, line: int) -> bool:
    """Whether configure gave up over this very check. Then its test program's errors are the failure."""
    role = log.structure.role
    ends = [*role("check-fatal"), *[log.digest.line_count + 1] * log.ends_in_fatal_check]
    end = next((each for each in ends if 0 <= each - line <= _LONGEST_CHECK), None)
    return end is not None and max((start for start in role("check") if start < end), default=end) <= line
