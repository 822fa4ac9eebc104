"""The database to use: the built-in one from its index, with the user's folders over it.

A wheel ships the index, and a checkout makes it again when it is stale.
"""

import contextlib
import os
import pickle
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from logsense.errors import SignatureError
from logsense.knowledge.database import Database, Packed
from logsense.knowledge.prefilter import Prefilter
from logsense.locate import IS_CHECKOUT, data_folder

INDEX_NAME = "index.bin"
_BUILT_IN = data_folder("signatures")
_MOST_PATTERNS_APART = 100  # after a small edit, the compiled patterns are used again


def load_database(folders: Sequence[Path] = ()) -> Database:
    """A changed folder is read again."""
    stamps = tuple(_stamp(folder, ".toml") if folder.is_dir() else None for folder in folders)
    return (
        _built_in()
        if all(stamp == 0 for stamp in stamps)
        else _with_folders(tuple(map(Path.absolute, folders)), stamps)
    )


@lru_cache(maxsize=8)
def _with_folders(folders: tuple[Path, ...], _stamps: object) -> Database:
    return _compiled(folders, _built_in())


def _compiled(folders: Sequence[Path], base: Database) -> Database:
    from logsense.knowledge.compiling import compile_folders

    database, _, problems = compile_folders(folders, base)
    if problems:
        raise SignatureError(problems[0])
    return database


@cache
def _built_in() -> Database:
    stamp = _stamp(_BUILT_IN, ".toml") if IS_CHECKOUT else 0
    stored_stamp, stored = _stored()
    if stored.causes and stored_stamp == stamp:
        return stored
    database = _compiled([_BUILT_IN], compiled_patterns())
    if (
        sum(len(part.patterns) for part in (*database.messages.parts[1:], *database.context.parts[1:]))
        > _MOST_PATTERNS_APART
    ):
        database = _compiled([_BUILT_IN], Database())
    for path in _index_paths()[0 if IS_CHECKOUT else 1 :]:
        with contextlib.suppress(OSError):  # with nowhere to write, it works, only slowly
            _write(database, path, stamp)
            break
    return database


def compiled_patterns() -> Database:
    """No entries, but the patterns as they were last compiled, which spares most of the work of compiling."""
    stored: dict[str, Any] = _stored()[1]._asdict()
    prefilters = {name: each for name, each in stored.items() if isinstance(each, Prefilter)}
    first_parts: dict[str, Any] = {
        name: each._replace(parts=each.parts[:1]) for name, each in prefilters.items()
    }
    return Database(**first_parts)


def write_index(path: Path) -> None:
    """For a wheel."""
    _write(_compiled([_BUILT_IN], compiled_patterns()), path, stamp=0, code=0)


def _write(database: Database, path: Path, stamp: int, code: int | None = None) -> None:
    packed = database._replace(causes=Packed(database.causes), tables=Packed(database.tables))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(pickle.dumps((_code_stamp() if code is None else code, stamp, packed), 5))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _stored() -> tuple[int, Database]:
    for path in reversed(_index_paths()):
        # Whatever is wrong with it, such as being compiled for another processor, it is made again.
        with contextlib.suppress(Exception), path.open("rb") as file:
            code, stamp, database = pickle.load(file)
            if code == _code_stamp():
                return stamp, database
    return 0, Database()


def _index_paths() -> list[Path]:
    """Beside the signatures; else in the user's cache, where that one is read-only or does not load here."""
    shipped = _BUILT_IN / INDEX_NAME
    cache_folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "logsense")
    edition = zlib.crc32(os.fsencode(_BUILT_IN)) + (
        0 if IS_CHECKOUT else _stamp(_BUILT_IN, INDEX_NAME, depth=0)
    )
    return [shipped, cache_folder / f"{edition:x}-{INDEX_NAME}"]


@cache
def _code_stamp() -> int:
    return _stamp(Path(__file__).parent, ".py") if IS_CHECKOUT else 0


def _stamp(folder: str | Path, suffix: str, depth: int = 8) -> int:
    """Changes when a file below the folder does."""
    total = 0
    for entry in os.scandir(folder):
        if entry.name.endswith(suffix) and entry.is_file():
            status = entry.stat()
            total += zlib.crc32(os.fsencode(f"{entry.path} {status.st_mtime_ns} {status.st_size}"))
        elif depth and entry.is_dir() and not entry.name.startswith("."):
            total += _stamp(entry.path, suffix, depth - 1)
    return total
