"""Folders of signatures to a database: each file over its namesake, references checked, patterns compiled."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import regex

from logsense.errors import SignatureError
from logsense.knowledge.database import Database
from logsense.knowledge.loosening import least_literals, loosen
from logsense.knowledge.patterns import compiled
from logsense.knowledge.reading import list_files, read_file
from logsense.knowledge.schema import (
    SECTIONS,
    Cause,
    Entry,
    FactReader,
    Lookup,
    Reading,
    Role,
    Rule,
    Seen,
    Support,
    Table,
    Test,
    Wording,
    parts,
)
from logsense.knowledge.syntax import always_holds, parse

_MESSAGE_ROLES: tuple[Role, ...] = ("failure", "wrapper", "retry", "test-failed", "test-totals")
_RUN_ROLES: tuple[Role, ...] = ("job-step", "job-passed", "job-failed", "job-end", "fatal", "pointer")
_CLOSE_BY = 20  # lines that are kept on each side of a message anyway
_LEAST_LITERALS = 3


class File(NamedTuple):
    path: Path
    section: str
    name: str
    entry: Entry


class Compiled(NamedTuple):
    """A file with a problem is left out of the database."""

    database: Database
    files: list[File]
    problems: list[str]


def compile_folders(folders: Sequence[Path], base: Database) -> Compiled:
    """Only the patterns that `base` lacks are checked and compiled."""
    sections: dict[str, dict[str, Any]] = {section: dict(getattr(base, section)) for section in SECTIONS}
    aliases, known = dict(base.aliases), base.messages.patterns | base.context.patterns
    files: dict[tuple[str, str], File] = {}
    problems = []
    for path, section, name in (file for folder in folders for file in list_files(folder)):
        name = aliases.get(name, name) if section == "causes" else name
        try:
            entry = read_file(path, section)
            if entry is None:
                _switch_off(sections[section], name, path)
                files.pop((section, name), None)
                continue
            _check_patterns(entry, known, path)
        except SignatureError as error:
            problems.append(str(error))
            continue
        if isinstance(entry, Cause):
            aliases |= {alias: name for alias in entry.aliases if alias != name}
        sections[section][name], files[section, name] = entry, File(path, section, name, entry)
    database = base._replace(aliases=aliases, **sections)  # type: ignore[arg-type]
    for file in list(files.values()):
        if dangling := [f"{file.path}: {name} does not exist" for name in _dangling(file.entry, database)]:
            problems += dangling
            del files[file.section, file.name], sections[file.section][file.name]
    return Compiled(_indexed(database), list(files.values()), problems)


def _switch_off(section: dict[str, Any], name: str, path: Path) -> None:
    """The entry stays, empty, for the files that refer to it."""
    match section.get(name):
        case None:
            raise SignatureError(f"{path}: there is no {name} to switch off")
        case Cause() as cause:
            section[name] = cause._replace(match=())
        case Wording() as wording:
            section[name] = wording._replace(pattern=())
        case FactReader() as fact:
            section[name] = fact._replace(read=(), derive=())
        case Table() as table:
            section[name] = table._replace(rows={})
        case Support():
            section[name] = section[name]._replace(text="")


def _check_patterns(entry: Entry, known: set[str], path: Path) -> None:
    tests = [
        p
        for part in parts(entry)
        if isinstance(part, Test) and part.operator == "matches"
        for p in part.operands
    ]
    for pattern in (*tests, *(pattern for pattern in own_patterns(entry) if pattern not in known)):
        try:
            compiled(pattern)
        except (regex.error, OverflowError, RecursionError) as error:
            raise SignatureError(f"{path}: '{pattern}' is not a valid pattern: {error}") from error
        if pattern not in tests and least_literals(parse(pattern)) < _LEAST_LITERALS:
            raise SignatureError(
                f"{path}: '{pattern}' has no anchor: every match must hold 3 or more literal letters"
            )


def own_patterns(entry: Entry) -> list[str]:
    return [
        p for part in parts(entry) if isinstance(part, Rule | Seen | Wording | Reading) for p in part.pattern
    ]


def _dangling(entry: Entry, database: Database) -> Iterator[str]:
    for part in parts(entry):
        if (
            isinstance(part, Cause)
            and part.parent
            and database.current_id(part.parent) not in database.causes
        ):
            yield f"the parent {part.parent}"
        elif isinstance(part, Rule | Seen):
            yield from (f"the wording {name}" for name in part.wording if name not in database.wordings)
        elif isinstance(part, Lookup | Support) and part.table not in database.tables:
            yield f"the table {part.table}"


def _indexed(database: Database) -> Database:
    causes_by_pattern: dict[str, tuple[str, ...]] = {}
    for name, cause in database.causes.items():
        for pattern in dict.fromkeys(pattern for rule in cause.match for pattern in database.patterns(rule)):
            causes_by_pattern[pattern] = (*causes_by_pattern.get(pattern, ()), name)
    messages = {
        *causes_by_pattern,
        *(
            p
            for w in database.wordings.values()
            if w.role in (*_MESSAGE_ROLES, *_RUN_ROLES)
            for p in w.pattern
        ),
    }
    context, far_context = set[str](), set[str]()
    for section in (database.causes, database.wordings, database.facts, database.support):
        for part in parts(dict(section)):
            if isinstance(part, Seen | Wording | Reading):
                context.update(part.pattern)
            if isinstance(part, Reading) and part.trust != "hint":
                far_context.update(part.pattern)
            elif (
                isinstance(part, Seen) and part.where != "here" and not 0 <= (part.within or -1) <= _CLOSE_BY
            ):
                far_context.update(database.patterns(part))
    failure_words = [pattern for wording in database.with_role("suspect") for pattern in wording.pattern]

    def has_one(text: str) -> bool:
        return any(compiled(each).search(text) for each in failure_words)

    wordless = (
        p for p in messages - database.messages.patterns if "\\n" in p or not always_holds(parse(p), has_one)
    )
    new_messages = _loosened(messages - database.messages.patterns)
    return database._replace(
        causes_by_pattern=causes_by_pattern,
        far_context=frozenset(far_context),
        messages=database.messages.extended(new_messages),
        first_messages=database.first_messages.extended(new_messages),
        wordless=database.wordless.extended(
            _loosened({*failure_words, *wordless} - database.wordless.patterns)
        ),
        context=database.context.extended(_loosened(context - messages - database.context.patterns)),
    )


def _loosened(patterns: set[str]) -> dict[str, bytes]:
    return {pattern: loosen(pattern) for pattern in sorted(patterns)}
