"""The one name of a build system, from the values of the fact `driver`."""

from collections.abc import Iterable

# These only carry out what another tool has planned, and that tool decides where a flag must go.
_SUBORDINATE = {"make", "ninja", "setuptools"}


def build_system(drivers: Iterable[str]) -> str:
    """Such as "cmake" for CMake over Ninja, or "cmake+pip". Empty with no driver."""
    given = set(drivers)
    return "+".join(sorted(given - _SUBORDINATE or given))
