"""Runs the probes that signatures name, each question once, and all of them within one budget of time."""

import threading
import time
from collections.abc import Mapping
from importlib import import_module

from logsense.knowledge.probing import Sight
from logsense.machine.look import SECONDS, Look

_OUT_OF_TIME = (
    f"The look at this machine ran out of its {SECONDS:g} seconds, so it may have missed something."
)


class Inspector:
    def __init__(self, look: Look) -> None:
        self.look = look
        self._sights: dict[object, Sight] = {}
        self._checked: dict[int, dict[str, None]] = {}

    def see(self, probe: str, arguments: Mapping[str, str], line: int) -> Sight:
        question = probe, *sorted(arguments.items())
        if question not in self._sights:
            self._sights[question] = self._in_time(probe, arguments)
        self._checked.setdefault(line, {}).update(dict.fromkeys(self._sights[question].checked))
        return self._sights[question]

    def checked(self, line: int) -> tuple[str, ...]:
        return tuple(self._checked.get(line, ()))

    def _in_time(self, probe: str, arguments: Mapping[str, str]) -> Sight:
        """In a thread, since reading a dead mount never returns."""
        if self.look.seconds_left <= 0:
            return Sight(checked=(_OUT_OF_TIME,))
        function = import_module(f"logsense.machine.probes.{probe.replace('-', '_')}").probe
        sights: list[Sight] = []

        def run() -> None:
            try:
                sights.append(function(self.look, **arguments))
            except Exception as error:  # a damaged file must not cost the report
                sights.append(Sight(checked=(f"The {probe} probe failed, with {type(error).__name__}.",)))

        thread, started = threading.Thread(target=run, daemon=True), time.monotonic()
        thread.start()
        thread.join(self.look.seconds_left)
        self.look.seconds_left -= time.monotonic() - started
        sight = sights[0] if sights else Sight()
        if not sights or (self.look.ran_out and not sight.fields):
            return sight._replace(checked=(*sight.checked, _OUT_OF_TIME))
        return sight
