"""Reading one file of the database: its shape is checked, and shorthands are written out."""

import re
import tomllib
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import Any

from logsense.errors import SignatureError
from logsense.knowledge.templates import PARTS
from logsense.textfile import decode

FORMAT = 1
KINDS = ("setup", "unsupported", "upstream-bug", "code", "transient", "harmless")
CAUTIONS = ("deletes", "root", "security")
TRUST = ("hint", "form", "tool")
ROLES = (
    *("failure", "wrapper", "suspect", "noise", "excuse", "success", "retry"),
    *("lead-in", "note", "chain", "frame"),
)
_MOST_LINES = 10_000

Reader = Callable[[Any, str], Any]  # (value, where it stands) to the checked value


class _Invalid(Exception):
    pass


def _typed(kind: type, wanted: str) -> Reader:
    def read(value: Any, where: str) -> Any:
        if type(value) is not kind or value == "":
            raise _Invalid(f"{where} must be {wanted}")
        return value

    return read


_text = _typed(str, "text")
_flag = _typed(bool, "true or false")
_any_table = _typed(dict, "a table")


def _number_of_lines(value: Any, where: str) -> Any:
    if type(value) is not int or not 0 <= value <= _MOST_LINES:
        raise _Invalid(f"{where} must be a whole number from 0 to {_MOST_LINES}")
    return value


def _name(value: Any, where: str) -> Any:
    """Of a capture, value or fact, or of a part of one."""
    if _text(value, where).partition(".")[2] not in ("", *PARTS):
        raise _Invalid(f"{where}: a name has no part but {', '.join(PARTS)}")
    return value


def _comparison(value: Any, where: str) -> Any:
    """One that could never hold is a mistake, and would pass in silence."""
    if re.match(r"[=~]=?\s*[\d{]", _text(value, where)):
        raise _Invalid(f'{where}: equality needs no =; write "5.7", or bounds such as ">=5.7,<6"')
    bounds = [bound.strip().startswith(("<", ">", "!=")) for bound in value.split(",")]
    if bounds[0] and not all(bounds):
        raise _Invalid(f"{where}: each bound needs one of <, <=, >, >= and !=")
    return value


def _one_of(*choices: str) -> Reader:
    def read(value: Any, where: str) -> Any:
        if value not in choices:
            raise _Invalid(f"{where} must be one of {', '.join(choices)}, not {value!r}")
        return value

    return read


def _list_of(item: Reader) -> Reader:
    """A lone item stands for a list of one."""

    def read(value: Any, where: str) -> Any:
        items = value if isinstance(value, list) else [value]
        return [item(each, f"{where}[{number}]") for number, each in enumerate(items, 1)]

    return read


def _named(item: Reader) -> Reader:
    return lambda value, where: {k: item(v, f"{where}.{k}") for k, v in _any_table(value, where).items()}


def _table(required: Mapping[str, Reader], **optional: Reader) -> Reader:
    def read(value: Any, where: str) -> Any:
        fields, prefix = {**required, **optional}, f"{where}." if where else ""
        for key in _any_table(value, where):
            if key not in fields:
                raise _Invalid(f"unknown key {prefix}{key}; known here: {', '.join(fields)}")
        for key in required:
            if key not in value:
                raise _Invalid(f"{prefix}{key} is missing")
        return {key: fields[key](each, prefix + key) for key, each in value.items()}

    return read


def _message(**more: Reader) -> Reader:
    """A table that names a message by `wording`, by `pattern`, or by both."""
    table = _table({}, wording=_list_of(_text), pattern=_list_of(_text), **more)

    def read(value: Any, where: str) -> Any:
        fields = table(value, where)
        if not fields.get("wording") and not fields.get("pattern"):
            raise _Invalid(f"{where} needs a wording or a pattern")
        return fields

    return read


def _condition(value: Any, where: str) -> Any:
    return {name: _clause(name, test, f"{where}.{name}") for name, test in _any_table(value, where).items()}


_conditions = _list_of(_condition)
_seen = _message(where=_one_of("before", "after", "here"), within=_number_of_lines, only_if=_conditions)
_special_test = _table({}, matches=_text, count=_comparison, present=_flag)


def _clause(name: str, test: Any, where: str) -> Any:
    if name in ("all", "any"):
        return _conditions(test, where)
    if name == "not":
        return _condition(test, where)
    if name == "seen":
        return _seen({"pattern": test} if isinstance(test, str | list) else test, where)
    _name(name, where)
    if isinstance(test, dict):
        if len(test) != 1:
            raise _Invalid(f"{where} takes exactly one of matches, count and present")
        return _special_test(test, where)
    return _list_of(_comparison)(test, where) if isinstance(test, list) else _comparison(test, where)


def _rows(value: Any, where: str) -> Any:
    """Keys are written as a look-up will ask for them."""
    return {" ".join(key.lower().split()): row for key, row in _named(_named(_texts))(value, where).items()}


_texts = _list_of(_text)
_step = _table({"text": _text}, run=_text, when=_conditions, caution=_list_of(_one_of(*CAUTIONS)))
_values = _named(_table({"table": _text, "key": _name, "column": _text}))
_examples = _table({}, hit=_texts, miss=_texts)
_rule = _message(all=_conditions, only_if=_conditions, unless=_conditions, guess=_flag, follows=_flag)

_SECTIONS: dict[str, Reader] = {
    "causes": _table(
        {"title": _text, "why": _text, "kind": _one_of(*KINDS), "match": _list_of(_rule)},
        parent=_text,
        catch_all=_flag,
        general=_flag,
        volunteer=_flag,
        crash=_flag,
        cascades=_flag,
        beats=_texts,
        sources=_texts,
        unchecked=_text,
        values=_values,
        fix=_list_of(_step),
        ask=_list_of(_step),
        examples=_examples,
    ),
    "wordings": _table(
        {"pattern": _list_of(_text)},
        role=_one_of(*ROLES),
        before=_number_of_lines,
        after=_number_of_lines,
        values=_values,
        fix=_list_of(_step),
        examples=_examples,
    ),
    "facts": _table(
        {"label": _text},
        many=_flag,
        read=_list_of(_table({"pattern": _list_of(_text), "trust": _one_of(*TRUST)}, value=_text)),
        derive=_list_of(_table({"table": _text, "key": _name, "column": _text})),
        ask=_list_of(_step),
        matters_if=_conditions,
        examples=_named(lambda value, where: value if value == "" else _text(value, where)),
    ),
    "support": _table(
        {"text": _text, "table": _text, "only_if": _conditions}, values=_values, examples=_examples
    ),
    "tables": _table(
        {
            "title": _text,
            "as_of": lambda value, where: _typed(date, "a date")(value, where).isoformat(),
            "sources": _texts,
            "rows": _rows,
        },
        note=_text,
    ),
}
SECTIONS = tuple(_SECTIONS)


def identify(path: Path, folder: Path) -> tuple[str, str]:
    """A file's section and id, from its place: `rocm/igpu-picked.toml` is the cause `rocm.igpu-picked`."""
    parts = path.relative_to(folder).with_suffix("").parts
    section, parts = (parts[0], parts[1:]) if parts[0] in SECTIONS and parts[1:] else ("causes", parts)
    name = ".".join(parts)
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]*", name):
        raise SignatureError(f"{path}: a name holds only lower-case letters, digits, dots and dashes")
    return section, name


def read_file(path: Path, section: str) -> dict[str, Any]:
    """The checked content, or `{"disabled": True}` for a file that switches its namesake off."""
    try:
        content = tomllib.loads(decode(path.read_bytes()))
        version = content.pop("format", None)
        if version is None:
            raise _Invalid(f"format is missing; start the file with `format = {FORMAT}`")
        if isinstance(version, str):
            raise _Invalid(f"format is a number: write `format = {FORMAT}`, without quotes")
        if version != FORMAT:
            raise _Invalid(f"format {version!r} is not one that this logsense reads ({FORMAT}); upgrade it")
        if _flag(content.pop("disabled", False), "disabled"):
            return {"disabled": True}
        return dict(_SECTIONS[section](content, ""))
    except OSError as error:
        raise SignatureError(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise SignatureError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except (_Invalid, tomllib.TOMLDecodeError) as error:
        raise SignatureError(f"{path}: {error}") from error
