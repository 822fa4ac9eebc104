"""The project's own files, listed apart from the search of the machine, which takes much longer."""

import os
import re
import time
from collections import deque
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from logsense.machine.look import Look
from logsense.machine.probes.sights import real, text_of

_SECONDS = 0.5
_SKIPPED = {".git", ".cache", "node_modules", "site-packages", "conda-meta"}


def own_files(look: Look, is_wanted: Callable[[str], object]) -> list[Path]:
    """The nearest first."""
    return [Path(folder, name) for folder, names in _listings(look) for name in filter(is_wanted, names)]


def in_project(look: Look, path: Path) -> bool:
    """A wheel that is installed inside the project is no part of it."""
    return "site-packages" not in path.parts and any(map(path.is_relative_to, _roots(look)))


def cmake_source(look: Look, cache: Path) -> Path | None:
    found = re.search(r"^CMAKE_HOME_DIRECTORY:INTERNAL=(.+)", text_of(look, cache), re.MULTILINE)
    return real(Path(found[1])) if found else None


@lru_cache(maxsize=1)
def _roots(look: Look) -> list[Path]:
    """A build folder may lie outside its source."""
    source = cmake_source(look, look.folder / "CMakeCache.txt")
    return [real(look.folder), real(look.project), *filter(None, [source])]


@lru_cache(maxsize=1)
def _listings(look: Look) -> list[tuple[str, list[str]]]:
    queue, deadline = deque(map(str, _roots(look))), time.monotonic() + _SECONDS
    listings: dict[str, list[str]] = {}
    while queue and time.monotonic() < deadline:
        if (folder := queue.popleft()) in listings:
            continue
        try:
            with os.scandir(folder) as listing:
                entries = sorted(
                    (each for each in listing if each.name not in _SKIPPED), key=lambda e: e.name
                )
            queue += [each.path for each in entries if each.is_dir(follow_symlinks=False)]
        except OSError:
            continue
        listings[folder] = [each.name for each in entries]
    return list(listings.items())
