"""What the models see of a whole run and its lines, version 2. Users' models depend on it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import accumulate, pairwise
from math import exp, log, log1p
from typing import NamedTuple

from logsense.extract.log import Log
from logsense.extract.run import Run
from logsense.predict.ranker import TEXT_SLOTS, Row
from logsense.predict.tokens_v1 import grams, hashed, words

_LAST_LINES = 30  # before the end, and before a step gives up
_MOST_OF_A_KIND = 80  # errors, and other suspect lines; from each end
_CALM = 12  # so many ordinary lines part two bursts of errors
_SHUTDOWN_LINES = 100
_SUREST = 8.0  # log-odds
_FAR = 100_000
_WRAPPER, _NO_LEVEL = 4, 5
_HEAD_STARTS = (0.5, 0.0, 0.0, 0.0, -2.0, 0.0)  # log-odds, by level
_OUTSIDE, _WARNING, _HEADING, _FATAL = 3.0, 2.0, 0.7, 1.0
_NO_DIGITS = str.maketrans("", "", "0123456789")


class Mark(NamedTuple):
    """What the signatures say of a line."""

    level: int = _NO_LEVEL  # 0 explains the most, 4 only wraps
    is_sure: bool = False  # of its specific cause
    is_transient: bool = False
    cascades: bool = False
    fails_a_test: bool = False  # it is the message of a test that failed


def run_rows(log: Log, run: Run, marks: Mapping[int, Mark], set_aside: Set[int]) -> list[Row]:
    layout = _Layout(log, run, marks)
    lines = layout.worth_a_look(set_aside)
    shapes = {line: words(log.lines[line]) for line in lines}
    copies, starts = Counter(shapes.values()), Counter(shape[:3] for shape in shapes.values())
    earlier: Counter[object] = Counter()
    rows = []
    for line, shape in shapes.items():
        start = shape[:3], run.start <= line
        novelty = {
            "copies": copies[shape],
            "copies_above": earlier[shape],
            "same_start": starts[shape[:3]],
            "same_start_above": earlier[start],
        }
        earlier.update((shape, start))
        rows.append(Row(line, _slots(log, line), layout.measures(line) | novelty))
    return rows


def _slots(log: Log, line: int) -> list[int]:
    features = hashed("own", grams(log.lines[line]))
    for side, step in (("above", -1), ("below", 1)):
        features |= hashed(side, words(log.lines.get(line + step) or log.lines.get(line + 2 * step, ""))[:8])
    return sorted({feature % TEXT_SLOTS for feature in features})


def head_starts(rows: Sequence[Row]) -> list[float]:
    """The key line lies in the step that failed, and is neither a wrapper nor what a tool only warns of."""
    return [
        _HEAD_STARTS[int(row.measures["level"])]
        - _OUTSIDE * (row.measures["is_before_step"] or row.measures["to_end"] <= 0)
        + _FATAL * row.measures["is_fatal"]
        - _HEADING * row.measures["is_heading"]
        - _WARNING * is_softened(row)
        for row in rows
    ]


def is_softened(row: Row) -> bool:
    """Its tool only warns of it, or had been asked to stop."""
    return bool(
        row.measures["is_warning"]
        or row.measures["is_noise"]
        or row.measures["from_shutdown"] < _SHUTDOWN_LINES
    )


def failure_features(rows: Sequence[Row], odds: Sequence[float]) -> dict[str, float]:
    """`odds` are each row's log-odds against the run having no failure."""
    # What a tool only warns of cannot be why a run failed.
    pairs = [(own, row.measures) for own, row in zip(odds, rows, strict=True) if not is_softened(row)]
    best, line = max(pairs, key=lambda pair: pair[0], default=(-_SUREST, rows[0].measures))
    total = best + log(sum(exp(own - best) for own, _ in pairs) or 1)
    return {
        "odds": max(-_SUREST, min(total, _SUREST)),
        "ends_mid_work": line["ends_mid_work"],
        "calm_to_end": log1p(line["calm_to_end"]),
        "calm_after_last_error": log1p(line["calm_after_last_error"]),
        "gave_up": min(line["gave_up_to_end"], 1),
        "failed_tests": min(line["failed_tests_above"] + line["failed_tests_to_end"], 1),
        "is_error": line["level"] < _NO_LEVEL,
        "is_fatal": line["is_fatal"],
        "is_handled": line["to_handled"] < 4,
        "goes_on_serving": log1p(line["handled_to_end"]),
        "is_shutting_down": line["from_shutdown"] < _SHUTDOWN_LINES,
        "success_below": min(line["successes_to_end"], 1),
    }


def ending_features(log: Log) -> dict[str, float]:
    """How the log ends: with a result, or in the middle of what it was doing."""
    last = [text for text in log.lines.values() if text][-4:]
    tokens = {word for text in last for word in words(text)}
    features = dict.fromkeys(map(str, hashed("end", tuple(tokens))), 1 / max(1, len(tokens)) ** 0.5)
    return features | {f"repeats_{n}": float(repeats) for n, repeats in enumerate(_repeats(log), 1)}


def _repeats(log: Log) -> list[bool]:
    """Whether each of the last three lines, from the last, is one more of a kind."""
    shapes = [text[:20].translate(_NO_DIGITS) for text in list(filter(None, log.lines.values()))[-200:]]
    return [n <= len(shapes) and shapes[-n] in shapes[:-n] for n in (1, 2, 3)]


class _Layout:
    """Where the landmarks of a run are."""

    def __init__(self, log: Log, run: Run, marks: Mapping[int, Mark]) -> None:
        self.log, self.run, self.marks, role = log, run, marks, log.structure.role
        self.filled = [line for line, text in log.lines.items() if text]
        self.marked = sorted(line for line, mark in marks.items() if mark.level < _NO_LEVEL)
        self.messages = sorted(line for line, mark in marks.items() if mark.fails_a_test)
        self.errors = [line for line in self.marked if marks[line].level < _WRAPPER]
        self.by_level = [[n for n in self.marked if marks[n].level == level] for level in range(_NO_LEVEL)]
        self.suspects, self.wrappers = list(role("suspect")), list(role("wrapper"))
        self.tracebacks, self.chains = list(role("traceback")), list(role("chain"))
        self.handled, self.shutdowns = sorted({*role("handled"), *role("retry")}), list(role("shutdown"))
        self.successes, self.steps = list(role("success")), sorted({*role("step"), *role("job-step")})
        self.failed_tests = [line for line, hit in role("test-failed").items() if hit.line == line]
        self.prompts = [line for line, text in log.lines.items() if text.startswith(("$ ", "+ "))]
        # A line that was not kept counts as calm; a blank, indented or suspect one does not.
        self.busy = [
            line
            for line, text in log.lines.items()
            if not text or text[0] in " \t" or line in role("suspect") or line in marks
        ]
        before_end = [line for line in self.marked if line < run.end]
        gaps = [self.calm(a, b) for a, b in pairwise([*before_end, run.end])]
        self.longest_gaps = list(accumulate(reversed(gaps), max))[::-1]
        self.bursts = [b for a, b in pairwise([-_FAR, *self.marked]) if self.calm(a, b) >= _CALM]
        self.whole = {
            "test_messages": _between(self.messages, run.start, run.end),
            "ends_mid_work": _repeats(log)[0],
            "has_steps": bool(run.start or self.prompts),
            "calm_after_last_error": gaps[-1] if gaps else _FAR,
            "best_level_in_step": min(
                (marks[n].level for n in before_end if n > run.start), default=_NO_LEVEL
            ),
        }

    def calm(self, after: int, before: int) -> int:
        return max(0, before - after - 1 - _between(self.busy, after, before))

    def worth_a_look(self, set_aside: Set[int]) -> list[int]:
        run, gave_up = self.run, self.log.structure.gave_up
        lines = set[int]()
        for kind in (self.by_level[0], self.marked, self.suspects, self.failed_tests, self.messages):
            in_step = kind[bisect_left(kind, run.start) : bisect_left(kind, run.end)]
            different = sorted(
                {self.log.lines.get(n, "")[-80:].translate(_NO_DIGITS): n for n in reversed(in_step)}.values()
            )
            for some, count in ((different, _MOST_OF_A_KIND), (in_step, _MOST_OF_A_KIND // 2), (kind, 20)):
                lines.update(some[:count], some[-count:])
        for end in (*gave_up[:2], *gave_up[-1:], run.end):
            index = bisect_left(self.filled, end)
            lines.update(self.filled[max(0, index - _LAST_LINES) : index])
        lines -= set_aside
        return sorted(line for line in lines if any(map(str.isalpha, self.log.lines.get(line, ""))))

    def measures(self, line: int) -> dict[str, float]:
        lines, role, run, gave_up = (
            self.log.lines,
            self.log.structure.role,
            self.run,
            self.log.structure.gave_up,
        )
        text, mark = lines[line], self.marks.get(line, Mark())
        peers = self.by_level[mark.level] if mark.level < _NO_LEVEL else self.suspects
        burst_start, burst_end = _previous(self.bursts, line), _next(self.bursts, line + 1)
        traceback, index = _previous(self.tracebacks, line), bisect_left(self.marked, line)
        step_start = max(run.start, _previous(self.prompts, min(line, run.end)))
        next_mark = min(_next(self.marked, line + 1), run.end)
        return {
            **self.whole,
            **mark._asdict(),
            "is_suspect": line in role("suspect"),
            "is_noise": line in role("noise"),
            "is_note": line in role("note"),
            "is_fatal": line in role("fatal"),
            "is_test_detail": line in role("test-detail"),
            "is_test_name": line in role("test-failed") and role("test-failed")[line].line == line,
            "test_messages_above": _between(self.messages, run.start, line),
            "is_test_totals": line in role("test-totals"),
            "from_failed_test": line - _previous(self.failed_tests, line - 1),
            "failed_tests_above": _between(self.failed_tests, run.start, line),
            "failed_tests_to_end": _between(self.failed_tests, line, run.end),
            "is_warning": line in role("warning"),
            "handled_to_end": _between(self.handled, line, run.end),
            "is_job_marker": line in role("job-failed"),
            "is_before_step": line <= run.start,
            "to_end": run.end - line,
            "calm_to_end": self.calm(line, run.end),
            "longest_calm_to_end": max([self.calm(line, next_mark), *self.longest_gaps[index : index + 1]]),
            "calm_to_error": self.calm(line, next_mark),
            "calm_from_error": self.calm(_previous(self.marked, line - 1), line),
            "bursts_to_end": _between(self.bursts, line, run.end),
            "bursts_in_step_above": _between(self.bursts, step_start, line),
            "prompts_to_end": _between(self.prompts, line, run.end),
            "steps_to_end": _between(self.steps, line, run.end),
            "successes_to_end": _between(self.successes, line, run.end),
            "to_giving_up": _next(gave_up, line) - line,
            "calm_to_giving_up": self.calm(line, min(_next(gave_up, line), run.end)),
            "prompts_to_giving_up": _between(self.prompts, line, _next(gave_up, line)),
            "gave_up_above": _between(gave_up, run.start, line),
            "gave_up_to_end": _between(gave_up, line, run.end),
            "to_wrapper": _next(self.wrappers, line + 1) - line,
            "from_wrapper": line - _previous(self.wrappers, line - 1),
            "is_in_action": self.log.structure.action(line) is not None,
            "errors_in_step_above": _between(self.errors, step_start, line),
            "errors_to_end": _between(self.errors, line, run.end),
            "errors_in_burst_above": _between(self.errors, burst_start - 1, line),
            "errors_in_burst_below": _between(self.errors, line, burst_end),
            "peers_in_burst_above": _between(peers, burst_start - 1, line),
            "peers_in_step_above": _between(peers, step_start, line),
            "peers_to_end": _between(peers, line, run.end),
            "causes_in_burst": _between(self.by_level[0], burst_start - 1, burst_end),
            "causes_to_end": _between(self.by_level[0], line, run.end),
            "from_error": line - _previous(self.errors, line - 1),
            "to_error": _next(self.errors, line + 1) - line,
            "suspects_just_above": _between(self.suspects, line - 9, line),
            "suspects_just_below": _between(self.suspects, line, line + 9),
            "suspects_to_end": _between(self.suspects, line, run.end),
            "from_traceback": line - traceback,
            "errors_since_traceback": _between(self.errors, traceback, line) if traceback > 0 else _FAR,
            "tracebacks_in_burst_above": _between(self.tracebacks, burst_start - 1, line),
            "tracebacks_to_end": _between(self.tracebacks, line, run.end),
            "to_chain": _next(self.chains, line) - line,
            "is_raised_from_another": traceback > 0 and traceback - _previous(self.chains, traceback) < 4,
            "to_handled": _next(self.handled, line) - line,
            "from_handled": line - _previous(self.handled, line),
            "from_shutdown": line - _previous(self.shutdowns, line),
            "length": len(text),
            "is_heading": text.endswith(":"),
            "indent": _indent(text),
            "indent_step_above": _indent(text) - _indent(lines.get(line - 1, "")),
            "indent_step_below": _indent(lines.get(line + 1, "")) - _indent(text),
            "blank_above": not lines.get(line - 1),
            "blank_below": not lines.get(line + 1),
        }


def _next(lines: list[int], line: int) -> int:
    index = bisect_left(lines, line)
    return lines[index] if index < len(lines) else line + _FAR


def _previous(lines: list[int], line: int) -> int:
    index = bisect_right(lines, line)
    return lines[index - 1] if index else -_FAR


def _between(lines: list[int], after: int, before: int) -> int:
    return max(0, bisect_left(lines, before) - bisect_right(lines, after))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
