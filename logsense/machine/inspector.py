"""Runs the probes that signatures name, each question once, and all of them within one budget of time."""

import threading
import time
from collections.abc import Callable, Mapping, Set
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from logsense.knowledge.probing import Sight
from logsense.machine.look import SECONDS, Look
from logsense.machine.tool_logs import read_tool_log

_Result = TypeVar("_Result")
_OUT_OF_TIME = (
    f"The look at this machine ran out of its {SECONDS:g} seconds, so it may have missed something."
)


class Inspector:
    def __init__(self, look: Look) -> None:
        self.look = look
        self._sights: dict[object, Sight] = {}
        self._checked: dict[int, dict[str, None]] = {}

    @property
    def command(self) -> tuple[str, ...]:
        return self.look.command

    def for_another_log(self) -> "Inspector":
        """It shares the answers and the budget, but its lines are other lines."""
        other = Inspector(self.look)
        other._sights = self._sights
        return other

    def describe(self, facts: Set[str]) -> str | None:
        """The part of `logsense env` that has these facts. It takes half of the time left, at most."""
        if not facts or self.look.seconds_left <= 0:
            return None
        from logsense.machine.probe import describe_machine, probes_for
        from logsense.machine.probe_host import Host

        if not (probes := probes_for(facts)):
            return None
        seconds, started = self.look.seconds_left / 2, time.monotonic()
        host = Host(variables=self.look.variables, folder=self.look.folder, seconds=seconds)
        text = describe_machine(host, probes, seconds)
        self.look.seconds_left -= time.monotonic() - started
        return text

    def tool_log(self, path: Path, name: str, starts: str) -> bytes | None:
        return self._within_budget(lambda: read_tool_log(path, name, starts))

    def see(self, probe: str, arguments: Mapping[str, str], line: int) -> Sight:
        question = probe, *sorted(arguments.items())
        if question not in self._sights:
            self._sights[question] = self._in_time(probe, arguments)
        self._checked.setdefault(line, {}).update(dict.fromkeys(self._sights[question].checked))
        return self._sights[question]

    def checked(self, line: int) -> tuple[str, ...]:
        return tuple(self._checked.get(line, ()))

    def _in_time(self, probe: str, arguments: Mapping[str, str]) -> Sight:
        function = import_module(f"logsense.machine.probes.{probe.replace('-', '_')}").probe

        def run() -> Sight:
            try:
                sight: Sight = function(self.look, **arguments)
            except Exception as error:  # a damaged file must not cost the report
                return Sight(checked=(f"The {probe} probe failed, with {type(error).__name__}.",))
            return sight

        if (sight := self._within_budget(run)) is None:
            return Sight(checked=(_OUT_OF_TIME,))
        if self.look.ran_out and not sight.fields:
            return sight._replace(checked=(*sight.checked, _OUT_OF_TIME))
        return sight

    def _within_budget(self, read: Callable[[], _Result]) -> _Result | None:
        """In a thread, since reading a dead mount never returns."""
        if self.look.seconds_left <= 0:
            return None
        results: list[_Result] = []
        thread, started = (
            threading.Thread(target=lambda: results.append(read()), daemon=True),
            time.monotonic(),
        )
        thread.start()
        thread.join(self.look.seconds_left)
        self.look.seconds_left -= time.monotonic() - started
        return results[0] if results else None
