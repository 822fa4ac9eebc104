"""What conditions and fixes can see from one line."""

from collections.abc import Mapping
from typing import NamedTuple

from logsense.extract.demangle import demangle
from logsense.extract.log import Log
from logsense.knowledge.probing import FIELD, Sight
from logsense.knowledge.schema import Lookup, Probe, Values
from logsense.knowledge.tables import look_up
from logsense.knowledge.templates import fill_argument
from logsense.knowledge.versions import version_parts

_NUMBERS_KEPT = {"major": 1, "release": 2}
_LONGEST_STACK, _WIDEST_FRAME = 400, 8  # in lines


class Scope(NamedTuple):
    """A name is a capture, else a look-up of the signature in a table or on the machine, else a fact."""

    log: Log
    line: int
    captures: Mapping[str, str] = {}
    lookups: Values = {}
    facts: tuple[str, ...] = ()  # those that conditions have asked for so far
    seen_lines: tuple[int, ...] = ()  # those that `seen` conditions have found so far

    @property
    def used_facts(self) -> list[str]:
        return [name for name in self.facts if self.log.facts.at(name, self.line)]

    @property
    def missing_facts(self) -> list[str]:
        return [name for name in self.facts if not self.log.facts.at(name, self.line)]

    def values(self, name: str) -> tuple[str, ...]:
        name, _, part = name.partition(".")
        if part == "line":
            fact = self.log.facts.at(name, self.line)
            return (str(fact.line),) if fact and fact.line else ()
        values = self._whole_values(name)
        if not part:
            return values
        versions = filter(None, map(version_parts, values))
        return tuple(".".join(map(str, numbers[: _NUMBERS_KEPT[part]])) for numbers in versions)

    def asking(self, name: str) -> "Scope":
        """With the fact behind the name on record."""
        name, _, part = name.partition(".")
        if name in self.captures or part == "line":
            return self
        if isinstance(lookup := self.lookups.get(name), Lookup):
            return self._replace(facts=self._without(name).asking(lookup.key).facts)
        return self._replace(facts=(*self.facts, name)) if name in self.log.database.facts else self

    def _whole_values(self, name: str) -> tuple[str, ...]:
        if name in self.captures:
            return (self.captures[name],)
        if name == "demangled" and "symbol" in self.captures:
            return (demangle(self.captures["symbol"]),)
        probed, _, field = name.partition(FIELD)
        if isinstance(probe := self.lookups.get(probed), Probe):
            return self._without(probed)._see(probe).fields.get(field or "state", ())
        if isinstance(lookup := self.lookups.get(name), Lookup):
            table, keys = self.log.database.tables[lookup.table], self._without(name).values(lookup.key)
            return tuple(dict.fromkeys(cell for key in keys for cell in look_up(table, key, lookup.column)))
        fact = self.log.facts.at(name, self.line)
        return fact.values if fact else ()

    def arguments(self, probe: Probe) -> dict[str, str] | None:
        """Those that can be filled; None where the log does not say what to look for."""
        templates = {key: text for key, text in probe._asdict().items() if text and key != "probe"}
        filled = {key: text for key in templates if (text := fill_argument(templates[key], self.values))}
        if probe.files:
            filled["files"] = "\n".join(self._files_above(probe.files))
        return None if "name" in templates and "name" not in filled else filled

    def _files_above(self, wording: str) -> list[str]:
        """Those of the unbroken stack that ends at this line, the outermost first."""
        entry = self.log.database.wordings.get(wording)
        hits = [hit for pattern in (entry.pattern if entry else ()) for hit in self.log.matcher.hits(pattern)]
        near = (hit for hit in hits if 0 <= self.line - hit.line < _LONGEST_STACK and "file" in hit.captures)
        files, below = [], self.line
        for hit in sorted(near, key=lambda hit: -hit.line):
            if below - hit.line > _WIDEST_FRAME:
                break
            files.append(hit.captures["file"])
            below = hit.line
        return files[::-1]

    def _see(self, probe: Probe) -> Sight:
        if self.log.machine is None or (arguments := self.arguments(probe)) is None:
            return Sight()
        return self.log.machine.see(probe.probe, arguments, self.line)

    def _without(self, lookup: str) -> "Scope":
        """A look-up is out of reach while its own key is read, so there is no loop."""
        return self._replace(lookups={name: each for name, each in self.lookups.items() if name != lookup})
