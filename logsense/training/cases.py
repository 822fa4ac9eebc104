"""Labelled cases: one JSON object a line, with `log` or `file`, and any of `cause`, `keys` and `spans`."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from logsense.errors import LogsenseError
from logsense.textfile import decode

NO_FAILURE = "none"
NO_KNOWN_CAUSE = "unlisted"
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_ORIGINS = ("project", "repo", "url")


@dataclass(frozen=True)
class Case:
    set_name: str
    id: str
    group: str  # cases of one project or thread stay together in cross-validation
    content: bytes
    cause: str | None  # None where only the line is labelled
    also: tuple[str, ...]
    right_lines: frozenset[int]
    is_cut_off: bool = False  # the log stops with no result

    @property
    def is_healthy(self) -> bool:
        return self.cause == NO_FAILURE or (self.cause or "").startswith("harmless.")


def read_cases(paths: Iterable[Path]) -> list[Case]:
    """A folder stands for the sets in it. A case that an earlier set holds too is kept once."""
    cases: dict[tuple[str, str | bytes], Case] = {}
    for given in paths:
        files = sorted(given.glob("*.jsonl")) if given.is_dir() else [given]
        if not files:
            raise LogsenseError(f"{given}: the folder holds no .jsonl set")
        for path in files:
            name = given.stem if given.stem != "labels" else given.absolute().parent.name
            records = list(read_records(path))
            if not records:
                raise LogsenseError(f"{path}: the set holds no case")
            for where, record in records:
                case = _case(record, name, path, where)
                # An id alone, such as 1, names different cases in different sets.
                has_origin = any(map(record.get, _ORIGINS))
                cases.setdefault((case.id, case.group if has_origin else case.content), case)
    return list(cases.values())


def read_records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object with its place, for messages."""
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise LogsenseError(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise LogsenseError(f"{path}: not UTF-8 text") from error
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except ValueError as error:
            raise LogsenseError(f"{path}:{number}: not JSON, with one object a line: {error}") from error
        if not isinstance(record, dict):
            raise LogsenseError(f"{path}:{number}: each line must be one JSON object")
        yield f"{path}:{number}", record


def _case(record: dict[str, Any], set_name: str, path: Path, where: str) -> Case:
    def texts(key: str) -> list[str]:
        value = record.get(key) or []
        if not isinstance(value, list) or not all(isinstance(each, str) and each for each in value):
            raise LogsenseError(f"{where}: `{key}` must be a list of texts")
        return value

    content, cause, keys = _content(record, path, where), record.get("cause"), texts("keys")
    if not isinstance(cause, str | None):
        raise LogsenseError(f"{where}: `cause` must be an id, `none` or `unlisted`")
    lines = _COLOUR.sub("", content.decode("utf-8", "replace")).split("\n")
    right = {
        number for number, line in enumerate(lines, 1) if any(_COLOUR.sub("", key) in line for key in keys)
    }
    try:
        right.update(
            n for first, last in record.get("spans", ()) for n in range(first, min(last, len(lines)) + 1)
        )
    except (TypeError, ValueError) as error:
        raise LogsenseError(f"{where}: `spans` must be a list of [first line, last line]") from error
    name = str(record.get("id", where))
    group = str(next(filter(None, map(record.get, _ORIGINS)), name)).partition("#")[0]
    case = Case(
        set_name,
        name,
        group,
        content,
        cause,
        tuple(texts("also")),
        frozenset(right),
        record.get("outcome") == "cut-off",
    )
    if not right and not case.is_healthy and (keys or not cause):
        raise LogsenseError(f"{where}: no line of the log is labelled; give `keys` that it holds, or `spans`")
    return case


def _content(record: dict[str, Any], path: Path, where: str) -> bytes:
    if isinstance(record.get("log"), str):
        return str(record["log"]).encode("utf-8", "replace")
    if not isinstance(record.get("file"), str):
        raise LogsenseError(f"{where}: a case needs `log`, its text, or `file`, a path beside the set")
    try:
        return (path.parent / str(record["file"])).read_bytes()
    except OSError as error:
        raise LogsenseError(f"{where}: {record['file']}: {error.strerror}") from error
