"""What signatures can ask of the machine. `machine/probes/` answers."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

FIELD = "__"  # `found.folder` in a file is the name `found__folder`


class Sight(NamedTuple):
    """What a probe saw. A field that is left out is unknown; `state` sums up the others in a word."""

    fields: Mapping[str, tuple[str, ...]] = {}
    checked: tuple[str, ...] = ()  # in sentences, for the user


class Machine(Protocol):
    @property
    def command(self) -> tuple[str, ...]:
        """The words of the command that failed, where they are known."""

    def see(self, probe: str, arguments: Mapping[str, str], line: int) -> Sight: ...

    def checked(self, line: int) -> tuple[str, ...]:
        """All that probes have seen on account of this line."""
