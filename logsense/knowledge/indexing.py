"""Folders of TOML files to the index: all that matching needs, and none of a cause's long text."""

import re
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import regex

from logsense.errors import SignatureError
from logsense.knowledge.anchors import parse, required_phrases, required_texts, required_words
from logsense.knowledge.conditions import CONDITION_LISTS, Condition, clauses
from logsense.knowledge.database import Database
from logsense.knowledge.patterns import COMPILER, code_of, compiled
from logsense.knowledge.schema import SECTIONS, identify, read_file
from logsense.locate import data_folder

Index = dict[str, Any]
_BY_PATTERN = ("words", "texts", "phrases")
_READ_WHEN_REPORTED = ("why", "sources", "unchecked", "fix", "examples")


def read_folder(folder: Path) -> Iterator[tuple[Path, str, str]]:
    """Each file with its section and id."""
    if not folder.is_dir():
        raise SignatureError(f"{folder}: no such folder of signatures")
    for path in sorted(folder.rglob("*.toml")):
        if not any(part.startswith((".", "_")) for part in path.relative_to(folder).parts):
            yield path, *identify(path, folder)


def empty_index(earlier: Index | None = None) -> Index:
    """Finding a pattern's anchors is the slow part, so those of an `earlier` index are used again."""
    return {section: {} for section in (*SECTIONS, *_BY_PATTERN, "searches")} | {"earlier": earlier}


def built_in_index(earlier: Index | None = None) -> Index:
    """With everything compiled that a diagnosis would otherwise compile at each start."""
    index = empty_index(earlier)
    add_folder(index, data_folder("signatures"), built_in=True)
    del index["earlier"]
    tests = (t for s in SECTIONS for entry in index[s].values() for t in _tests_of_values(entry))
    index["code"] = {COMPILER: {pattern: code_of(pattern) for pattern in (*index["words"], *tests)}}
    if find_spec("hyperscan"):  # a build environment may lack it
        from logsense.knowledge.searches import SEARCHES, finder_for

        database = Database(index)
        index["searches"] = {name: finder_for(database, name).stored() for name in SEARCHES}
    return index


def add_folder(index: Index, folder: Path, *, built_in: bool = False) -> None:
    """A file replaces, or switches off, the one of the same id that is already there."""
    added, index["searches"] = [], {}
    for path, section, name in read_folder(folder):
        file = path.relative_to(folder).as_posix() if built_in else str(path.absolute())
        if entry := add_file(index, path, section, name, file):
            added.append((path, entry))
    for path, entry in added:
        for problem in dangling_references(entry, index):
            raise SignatureError(f"{path}: {problem}")


def add_file(index: Index, path: Path, section: str, name: str, file: str) -> dict[str, Any] | None:
    entry = read_file(path, section)
    if entry.get("disabled"):
        if name not in index[section]:
            raise SignatureError(f"{path}: there is no {name} to switch off")
        # It stays, empty, for the files that refer to it.
        emptied: dict[str, Any] = {"match": [], "pattern": [], "read": [], "derive": [], "rows": {}}
        index[section][name] = {**index[section][name], **emptied, "disabled": True}
        return None
    for pattern in _tests_of_values(entry):
        _check_syntax(pattern, path)
    for pattern in _patterns(entry):
        if (earlier := index.get("earlier")) and pattern in earlier["words"]:
            for part in _BY_PATTERN:
                index[part][pattern] = earlier[part][pattern]
        elif pattern not in index["words"]:
            index["words"][pattern] = _words(pattern, path)
            index["texts"][pattern] = _encoded(required_texts(pattern))
            index["phrases"][pattern] = required_phrases(pattern)
    dropped = _READ_WHEN_REPORTED if section == "causes" else ("examples",)
    index[section][name] = {key: entry[key] for key in entry if key not in dropped} | {"file": file}
    return entry


def conditions_of(entry: Mapping[str, Any]) -> list[Condition]:
    holders = [entry, *entry.get("match", ()), *entry.get("fix", ()), *entry.get("ask", ())]
    keys = (*CONDITION_LISTS, "when", "matters_if")
    return [condition for holder in holders for key in keys for condition in holder.get(key, ())]


def messages_of(entry: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Every table in the entry that names a wording or a pattern."""
    seen = [test for name, test in clauses(conditions_of(entry)) if name == "seen"]
    return [entry, *entry.get("match", ()), *entry.get("read", ()), *seen]


def dangling_references(entry: Mapping[str, Any], index: Index) -> Iterator[str]:
    if "parent" in entry and entry["parent"] not in index["causes"]:
        yield f"the parent {entry['parent']} does not exist"
    for message in messages_of(entry):
        for wording in message.get("wording", ()):
            if wording not in index["wordings"]:
                yield f"the wording {wording} does not exist"
    for lookup in (entry, *entry.get("values", {}).values(), *entry.get("derive", ())):
        if "table" in lookup and lookup["table"] not in index["tables"]:
            yield f"the table {lookup['table']} does not exist"


def _patterns(entry: Mapping[str, Any]) -> list[str]:
    return [pattern for message in messages_of(entry) for pattern in message.get("pattern", ())]


def _tests_of_values(entry: Mapping[str, Any]) -> list[str]:
    tests = (test for _, test in clauses(conditions_of(entry)))
    return [test["matches"] for test in tests if isinstance(test, dict) and "matches" in test]


def _check_syntax(pattern: str, path: Path) -> None:
    try:
        parse(pattern)
        compiled(pattern)
    except (re.error, regex.error, OverflowError, RecursionError) as error:
        raise SignatureError(f"{path}: '{pattern}' is not a valid pattern: {error}") from error


def _words(pattern: str, path: Path) -> list[list[bytes]]:
    _check_syntax(pattern, path)
    words = required_words(pattern)
    if not words:
        raise SignatureError(
            f"{path}: '{pattern}' has no anchor: every match must hold a literal word of 3 or more letters"
        )
    return _encoded(words)


def _encoded(groups: list[list[str]]) -> list[list[bytes]]:
    return [[literal.encode() for literal in group] for group in groups]
