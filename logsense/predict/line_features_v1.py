"""What the ranker sees of each line that might explain a failure, version 1. Users' models depend on it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Set
from math import log1p

from logsense.extract.log import Log
from logsense.predict.ranker import TEXT_SLOTS, Row
from logsense.predict.tokens_v1 import grams, hashed, words

_LAST_LINES = 30  # before the end of the log, and before a step gives up
_SHORT_INPUT = 60
_MOST_AT_EACH_END = 200
_FAR = 100_000
_LETTER = re.compile(r"[^\W\d_]")
# Words that people use and tools seldom do.
_PERSONAL = re.compile(
    r"\b(?:I(?! \S+[:\]])|[Mm]y|me|[Ww]e|our|[Ii]t|[Tt]his|[Tt]hat|the|a|[Bb]ut|so|when|also|any"
    r"|how|seems?|get|got|tried|here)\b(?= |'|$)"
)
_NO_LEVEL = 5
_PROMPTS = ("$ ", "+ ", "++ ", "Run ", "The command ")


def line_rows(log: Log, levels: Mapping[int, int], set_aside: Set[int]) -> list[Row]:
    """`levels` holds the lines that signatures take for failures: 0 explains the most, 4 only wraps."""
    layout = _Layout(log, levels)
    lines = layout.worth_a_look(set_aside)
    copies = Counter(words(log.lines[line]) for line in lines)
    shapes = Counter(words(log.lines[line])[:3] for line in lines)
    vocabulary = Counter(token for tokens in copies.elements() for token in set(tokens))
    earlier: Counter[tuple[str, ...]] = Counter()
    rows = []
    for line in lines:
        tokens = words(log.lines[line])
        rarity: dict[str, float] = {
            "copies": copies[tokens],
            "same_start": shapes[tokens[:3]],
            "same_start_above": earlier[tokens[:3]],
        }
        rarity["word_rarity"] = sum(1 / vocabulary[token] for token in tokens) / max(1, len(tokens))
        earlier[tokens[:3]] += 1
        rows.append(Row(line, _slots(log, line), {**layout.measures(line), **rarity}))
    return rows


def _slots(log: Log, line: int) -> list[int]:
    features = hashed("own", grams(log.lines[line]))
    for side, step in (("above", -1), ("below", 1)):
        neighbour = log.lines.get(line + step) or log.lines.get(line + 2 * step, "")
        features |= hashed(side, words(neighbour)[:8])
    return sorted({feature % TEXT_SLOTS for feature in features})


class _Layout:
    """Where the landmarks of a log are."""

    def __init__(self, log: Log, levels: Mapping[int, int]) -> None:
        self.log, self.levels = log, levels
        role = log.structure.role
        self.filled = [line for line, text in log.lines.items() if text]
        self.suspects = list(role("suspect"))
        self.commands = [line for line, text in log.lines.items() if text.startswith(_PROMPTS)]
        self.gave_up = log.structure.gave_up
        self.fences = [line for line, text in log.lines.items() if text.count("```") % 2]
        self.wrappers = list(role("wrapper"))
        self.errors = sorted(line for line, level in levels.items() if level < 4)
        self.by_level = [sorted(n for n in levels if levels[n] == level) for level in range(_NO_LEVEL)]
        self.whole = {
            "log_lines": log1p(log.digest.line_count),
            "log_errors": len(self.errors),
            "log_suspects": len(self.suspects),
            "log_fences": len(self.fences),
            "log_gave_up": len(self.gave_up),
            "log_best_level": min(levels.values(), default=_NO_LEVEL),
        }

    def worth_a_look(self, set_aside: Set[int]) -> list[int]:
        filled = self.filled
        lines = {*self.levels, *self.suspects, *(filled if len(filled) <= _SHORT_INPUT else ())}
        for end in (*self.gave_up[:2], *self.gave_up[-1:], _FAR * _FAR):
            index = bisect_left(filled, end)
            lines.update(filled[max(0, index - _LAST_LINES) : index])
        chosen = sorted(
            line for line in lines if line not in set_aside and _LETTER.search(self.log.lines.get(line, ""))
        )
        middle = chosen[_MOST_AT_EACH_END:-_MOST_AT_EACH_END]
        dropped = set(middle) - set(
            [n for n in middle if self.levels.get(n, _NO_LEVEL) < 4][:_MOST_AT_EACH_END]
        )
        return [line for line in chosen if line not in dropped]

    def measures(self, line: int) -> dict[str, float]:
        lines, role = self.log.lines, self.log.structure.role
        text, level = lines[line], self.levels.get(line, _NO_LEVEL)
        end = _next(self.gave_up, line) or self.log.digest.line_count + 1
        start = _previous(self.commands, line)
        peers = self.by_level[level] if level < _NO_LEVEL else self.suspects
        return {
            **self.whole,
            "level": level,
            "is_suspect": line in role("suspect"),
            "is_noise": line in role("noise"),
            "is_command": start == line,
            "is_note": line in role("note"),
            "post": self.log.thread.post(line),
            "place": line / max(1, self.log.digest.line_count),
            "to_end": self.log.digest.line_count - line,
            "to_giving_up": end - line,
            "gave_up_above": bisect_left(self.gave_up, line),
            "gave_up_below": len(self.gave_up) - bisect_left(self.gave_up, line),
            "to_wrapper": (_next(self.wrappers, line + 1) or _FAR + line) - line,
            "from_wrapper": line - (_previous(self.wrappers, line - 1) or -_FAR),
            "from_command": line - start,
            "in_failed_step": end <= self.log.digest.line_count and not _between(self.commands, line, end),
            "in_first_failed_step": end == (self.gave_up or [0])[0]
            and not _between(self.commands, line, end),
            "commands_below": len(self.commands) - bisect_right(self.commands, line),
            "share_to_giving_up": (end - line) / max(1, end - start),
            "commands_before_giving_up": _between(self.commands, line, end),
            "errors_before_giving_up": _between(self.errors, line, end),
            "suspects_before_giving_up": _between(self.suspects, line, end),
            "errors_since_command": _between(self.errors, start, line),
            "errors_above": bisect_left(self.errors, line),
            "errors_below": len(self.errors) - bisect_right(self.errors, line),
            "peers_above": bisect_left(peers, line),
            "peers_below": len(peers) - bisect_right(peers, line),
            "from_error": line - (_previous(self.errors, line - 1) or -_FAR),
            "to_error": (_next(self.errors, line + 1) or _FAR + line) - line,
            "suspects_just_above": _between(self.suspects, line - 9, line),
            "suspects_just_below": _between(self.suspects, line, line + 9),
            "prose": _prose(text),
            "prose_around": (_prose(lines.get(line - 1, "")) + _prose(lines.get(line + 1, ""))) / 2,
            "in_fence": bisect_left(self.fences, line) % 2,
            "from_fence": line - (_previous(self.fences, line) or -_FAR),
            "length": len(text),
            "indent": _indent(text),
            "indent_step_above": _indent(text) - _indent(lines.get(line - 1, "")),
            "indent_step_below": _indent(lines.get(line + 1, "")) - _indent(text),
            "blank_above": not lines.get(line - 1),
            "blank_below": not lines.get(line + 1),
        }


def _next(lines: list[int], line: int) -> int:
    index = bisect_left(lines, line)
    return lines[index] if index < len(lines) else 0


def _previous(lines: list[int], line: int) -> int:
    index = bisect_right(lines, line)
    return lines[index - 1] if index else 0


def _between(lines: list[int], after: int, before: int) -> int:
    return max(0, bisect_left(lines, before) - bisect_right(lines, after))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _prose(text: str) -> int:
    return len(_PERSONAL.findall(text, 0, 400))
