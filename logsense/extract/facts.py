"""Facts about the machine, as seen from one line of a log or thread."""

from typing import NamedTuple

from logsense.extract.matcher import Hit, Matcher
from logsense.knowledge.database import Database
from logsense.knowledge.probing import Machine
from logsense.knowledge.tables import look_up
from logsense.knowledge.templates import fill_text
from logsense.report import Fact
from logsense.threads.thread import Thread

# The log's own tool output says what really ran, so it outranks a description of the machine.
_TRUST = {"tool": 3, "env": 2, "form": 1, "hint": 0}
_MOST_VALUES = 8


class _Reading(NamedTuple):
    value: str
    line: int | None
    post: int
    trust: int


class Facts:
    """`environment` is the output of `logsense env`, where the user gave it."""

    def __init__(
        self,
        database: Database,
        matcher: Matcher,
        thread: Thread,
        environment: Matcher | None,
        machine: Machine | None = None,
    ) -> None:
        self._matcher, self._thread, self._environment = matcher, thread, environment
        self._database, self._machine = database, machine
        self._readings: dict[str, list[_Reading]] = {}
        self._best: dict[tuple[str, int], list[_Reading]] = {}

    def all_at(self, line: int) -> dict[str, Fact]:
        return {name: fact for name in self._database.facts if (fact := self.at(name, line))}

    def at(self, name: str, line: int) -> Fact | None:
        """The most trusted reading in the line's post, else in its author's others; then the nearest."""
        if name not in self._database.facts:
            return None
        readings = self._best_in_post(name, self._thread.post(line))
        if not readings:
            return None
        entry = self._database.facts[name]
        if entry.many:
            chosen = readings[0]
            values = tuple(dict.fromkeys(reading.value for reading in readings))[:_MOST_VALUES]
        else:
            chosen = min(readings, key=lambda reading: abs((reading.line or 0) - line))
            values = (chosen.value,)
        return Fact(value=chosen.value, line=chosen.line, label=entry.label, values=values, post=chosen.post)

    def _best_in_post(self, name: str, post: int) -> list[_Reading]:
        if (name, post) not in self._best:
            near = [(d, r) for r in self._read(name) if (d := self._thread.distance(post, r.post))]
            nearest = min((distance for distance, _ in near), default=None)
            readings = sorted((r for d, r in near if d == nearest), key=lambda reading: -reading.trust)
            least = readings[0].trust if readings else 0
            if self._database.facts[name].many:
                least = min(least, _TRUST["form"])  # a form may name the card that the tool overlooked
            self._best[name, post] = [reading for reading in readings if reading.trust >= least]
        return self._best[name, post]

    def _read(self, name: str) -> list[_Reading]:
        if name in self._readings:
            return self._readings[name]
        readings = self._readings[name] = []
        entry = self._database.facts[name]
        for read in entry.read:
            template, trust = read.value, _TRUST[read.trust]
            for pattern in read.pattern:
                for hit in self._matcher.hits(pattern):
                    if value := _value(template, hit):
                        readings.append(_Reading(value, hit.line, self._thread.post(hit.line), trust))
                for hit in self._environment.hits(pattern) if self._environment else ():
                    if value := _value(template, hit):
                        readings.append(_Reading(value, None, 0, trust and _TRUST["env"]))
        if entry.log_first and any(each.line and each.trust for each in readings):
            readings[:] = [each for each in readings if each.line]
        for lookup in entry.derive:
            table = self._database.tables[lookup.table]
            for source in list(self._read(lookup.key)) if lookup.key in self._database.facts else ():
                trust = min(source.trust, _TRUST["form"])
                cells = look_up(table, source.value, lookup.column)
                readings += [source._replace(value=cell, trust=trust) for cell in cells]
        if entry.probe and self._machine and not readings:
            seen = self._machine.see(entry.probe, {}, 0).fields.get(name, ())
            readings += [_Reading(value, None, 0, _TRUST["env"]) for value in seen]
        readings.sort(key=lambda reading: reading.line or 0)
        return readings


def _value(template: str, hit: Hit) -> str | None:
    value = fill_text(template, lambda name: (hit.captures[name],) if name in hit.captures else ())
    return " ".join(value.lower().split()) if value else None
