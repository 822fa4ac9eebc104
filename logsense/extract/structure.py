"""The part that each line plays, from the wordings that have a role, and the units that lines form."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cached_property

from logsense.extract.matcher import Hit, Matcher
from logsense.knowledge.database import Database
from logsense.knowledge.schema import Role
from logsense.threads.thread import Thread

_NOTE_GAP = 6  # a compiler's source excerpt lies between an error and its note
_MOST_NOTES = 2
_ACTION_REACH = 400
_FRAME_REACH = 60
_TOP_FRAMES = 3


class Structure:
    def __init__(
        self, lines: Mapping[int, str], database: Database, matcher: Matcher, thread: Thread
    ) -> None:
        self._lines, self._database, self._matcher, self._thread = lines, database, matcher, thread
        self._roles: dict[str, dict[int, Hit]] = {}

    def role(self, role: Role) -> dict[int, Hit]:
        """The lines that play a role, in order. A wording's `before` and `after` widen its reach."""
        if role not in self._roles:
            lines: dict[int, Hit] = {}
            for wording in self._database.with_role(role):
                before, after = wording.before, wording.after
                for pattern in wording.pattern:
                    for hit in self._matcher.hits(pattern):
                        last = hit.last_line + after if after else hit.line
                        for line in self._in_post_of(hit.line, range(hit.line - before, last + 1)):
                            if line not in lines or len(hit.captures) > len(lines[line].captures):
                                lines[line] = hit
            self._roles[role] = dict(sorted(lines.items()))
        return self._roles[role]

    def _in_post_of(self, line: int, lines: range) -> Iterable[int]:
        post = self._thread.post
        return lines if len(lines) == 1 else (each for each in lines if post(each) == post(line))

    def companions(self, line: int) -> list[int]:
        """The line that leads in to a message, and the notes that follow it."""
        found = [line - 1] if line - 1 in self.role("lead-in") else []
        notes: list[int] = []
        following = line
        while len(notes) < _MOST_NOTES and (following := following + 1) <= (notes or [line])[-1] + _NOTE_GAP:
            if following in self.role("note"):
                notes.append(following)
            elif following in self.role("failure") or following in self.role("wrapper"):
                break
        return found + notes

    def action(self, line: int) -> Hit | None:
        """The header of the build action whose output holds the line."""
        wrappers = self._wrapper_lines
        for start in reversed(wrappers[: bisect_right(wrappers, line)][-4:]):
            hit = self.role("wrapper")[start]
            if line - start > _ACTION_REACH or self._thread.post(start) != self._thread.post(line):
                break
            if "action" in hit.captures:
                return hit
            if "end" in hit.captures:
                break
        return None

    @cached_property
    def gave_up(self) -> list[int]:
        """The lines at which a step ended in failure."""
        return [line for line, hit in self.role("wrapper").items() if "end" in hit.captures]

    @cached_property
    def _wrapper_lines(self) -> list[int]:
        return list(self.role("wrapper"))

    def is_chained(self, earlier: int, later: int) -> bool:
        """Whether the exception at `later` was raised while handling the one at `earlier`."""
        links = self.role("chain")
        return later - earlier < 200 and any(
            line in links for line in range(earlier + 1, min(later, earlier + 6))
        )

    def top_frames(self, line: int) -> list[str]:
        frames = self.role("frame")
        near = [n for n in range(line, line + _FRAME_REACH) if n in frames]
        near = near or [n for n in range(line - _FRAME_REACH, line) if n in frames]
        return [frames[n].captures.get("function", "") for n in near[:_TOP_FRAMES]]
