"""The machine as a probe sees it: where the build ran, its variables, and a search of its files in time."""

import heapq
import os
import stat
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

SECONDS = 3.0  # for all probes together
_SEARCH_SHARE = 0.7  # of that time; the rest is for reading what was found
_MOST_BYTES = 1 << 20
_PREFIXES = ("/opt", "/usr/local", "/usr")
_PREFIX_VARIABLES = ("VIRTUAL_ENV", "CONDA_PREFIX", "CMAKE_PREFIX_PATH")
# Large, and never where a library, header, command or environment is installed.
_SKIPPED = {".git", ".hg", ".cache", "__pycache__", "node_modules", "doc", "man", "locale", "icons", "fonts"}


class Look:
    """`command` is the one that failed, where `logsense run` ran it. Tests give `prefixes` of their own."""

    def __init__(
        self,
        folder: Path | None = None,
        variables: Mapping[str, str] | None = None,
        command: Sequence[str] = (),
        prefixes: Sequence[str] = _PREFIXES,
    ) -> None:
        self.folder = (folder or Path.cwd()).absolute()
        self.variables = dict(os.environ if variables is None else variables)
        self.command, self._prefixes = tuple(command), prefixes
        self.ran_out = False  # a search was cut short, so that nothing was found proves nothing
        self.seconds_left = SECONDS  # the inspector keeps it
        self._search_seconds = SECONDS * _SEARCH_SHARE
        self._listings: list[tuple[str, list[str]]] = []

    @cached_property
    def project(self) -> Path:
        """The repository's root, or else the folder of the build."""
        return next(
            (each for each in (self.folder, *self.folder.parents) if (each / ".git").exists()), self.folder
        )

    def shown(self, path: Path) -> str:
        """Relative inside the working folder, and never with `..`, which no printed command may hold."""
        path, here = Path(os.path.realpath(path)), os.path.realpath(self.folder)
        return str(path.relative_to(here) if path.is_relative_to(here) else path)

    def folders_in(self, variable: str) -> list[Path]:
        return [self.folder / each for each in self.variables.get(variable, "").split(os.pathsep) if each]

    def read(self, path: Path, most: int = _MOST_BYTES) -> bytes:
        """The start of a regular file. Anything else, such as a pipe or a device, is empty."""
        try:
            if not stat.S_ISREG(path.stat().st_mode):
                return b""
            with path.open("rb") as file:
                return file.read(most)
        except (OSError, ValueError):
            return b""

    def find(self, is_wanted: Callable[[str], object]) -> Iterator[Path]:
        """Files and folders by name, the nearest to the project first. Stop as soon as you have enough."""
        index = 0
        while index < len(self._listings) or self._list_one_more():
            folder, names = self._listings[index]
            yield from (Path(folder, name) for name in filter(is_wanted, names))
            index += 1

    def _list_one_more(self) -> bool:
        if self._search_seconds <= 0:
            self.ran_out = True
            return False
        started = time.monotonic()
        listing = next(self._walk, None)
        self._search_seconds -= time.monotonic() - started
        if listing:
            self._listings.append(listing)
        return listing is not None

    @cached_property
    def _walk(self) -> Iterator[tuple[str, list[str]]]:
        return _shallow_first(self._roots())

    def _roots(self) -> list[tuple[int, str]]:
        """Each with its distance from the build, in levels of folders."""
        environments = [each for name in _PREFIX_VARIABLES for each in self.folders_in(name)]
        home = [Path(self.variables["HOME"])] if self.variables.get("HOME") else []
        beside = [self.project.parent] if len(self.project.parts) > 2 else []
        groups = (
            ([self.folder, self.project], 0),
            (environments, 1),
            (beside, 3),
            (home, 3),
            (self._prefixes, 4),
        )
        return [(distance, os.path.realpath(root)) for roots, distance in groups for root in roots]


def _shallow_first(roots: list[tuple[int, str]]) -> Iterator[tuple[str, list[str]]]:
    """Links to folders are not followed, so there is no loop."""
    queue, seen = sorted(roots), set()
    while queue:
        distance, folder = heapq.heappop(queue)
        if folder in seen:
            continue
        seen.add(folder)
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
            for entry in entries:
                if entry.name not in _SKIPPED and entry.is_dir(follow_symlinks=False):
                    heapq.heappush(queue, (distance + 1, entry.path))
        except OSError:
            continue
        yield folder, [entry.name for entry in entries]
