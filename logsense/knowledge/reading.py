"""TOML files to the types of `schema`. An error names the file and the key."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from logsense.errors import SignatureError
from logsense.knowledge import schema
from logsense.knowledge.probing import FIELD
from logsense.knowledge.schema import SECTIONS, Condition, Entry, Group, Probe, Rule, Seen, Table, Test
from logsense.knowledge.templates import PARTS
from logsense.locate import data_folder
from logsense.textfile import decode

FORMAT = 1
_MOST_LINES = 10_000
_PLAIN = {str: "text", bool: "true or false", date: "a date", dict: "a table"}


def list_files(folder: Path) -> Iterator[tuple[Path, str, str]]:
    """Each file with its section and id: `rocm/igpu-picked.toml` is the cause `rocm.igpu-picked`."""
    if not folder.is_dir():
        raise SignatureError(f"{folder}: no such folder of signatures")
    for path in sorted(folder.rglob("*.toml")):
        parts = path.relative_to(folder).with_suffix("").parts
        if any(part.startswith(".") for part in parts) or parts[0].startswith("_"):
            continue
        section, parts = (parts[0], parts[1:]) if parts[0] in SECTIONS and parts[1:] else ("causes", parts)
        if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]*", name := ".".join(parts)):
            raise SignatureError(f"{path}: a name holds only lower-case letters, digits, dots and dashes")
        yield path, section, name


def read_file(path: Path, section: str) -> Entry | None:
    """None for a file that switches its namesake off."""
    try:
        content = tomllib.loads(decode(path.read_bytes()))
        _check_format(content.pop("format", None))
        if _read(bool, content.pop("disabled", False), "disabled"):
            return None
        content = _with_shared_steps(content)
        entry: Entry = _read(SECTIONS[section], _with_probe_fields(content), "")
    except OSError as error:
        raise SignatureError(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise SignatureError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except ValueError as error:
        raise SignatureError(f"{path}: {error}") from error
    if isinstance(entry, Table):  # keys as a look-up will ask for them
        return entry._replace(rows={" ".join(key.lower().split()): row for key, row in entry.rows.items()})
    return entry


def _check_format(version: object) -> None:
    if version is None:
        raise ValueError(f"format is missing; start the file with `format = {FORMAT}`")
    if isinstance(version, str):
        raise ValueError(f"format is a number: write `format = {FORMAT}`, without quotes")
    if version != FORMAT:
        raise ValueError(f"format {version!r} is not one that this logsense reads ({FORMAT}); upgrade it")


def _with_shared_steps(content: dict[str, Any]) -> dict[str, Any]:
    """`steps = "NAME"` in a [[fix]] stands for the steps of _steps/NAME.toml, which bring their [values]."""
    fix, values = content.get("fix"), content.get("values", {})
    if not isinstance(fix, list) or not isinstance(values, dict):
        return content
    steps = []
    for step in fix:
        if not isinstance(step, dict) or "steps" not in step:
            steps.append(step)
            continue
        shared, own = _shared_steps(str(step["steps"])), step.get("when", [])
        if step.keys() - {"steps", "when"} or not isinstance(own, list):
            raise ValueError("a fix with `steps` takes only a list `when` beside it")
        values = {**shared.get("values", {}), **values}
        conditions = [*own, *shared.get("when", [])]
        steps += [{**each, "when": [*conditions, *each.get("when", [])]} for each in shared["fix"]]
    return {**content, "fix": steps, "values": values} if values else {**content, "fix": steps}


def _shared_steps(name: str) -> dict[str, Any]:
    files = {path.stem: path for path in (data_folder("signatures") / "_steps").glob("*.toml")}
    if name not in files:
        raise ValueError(f"steps must be one of {', '.join(sorted(files))}, not {name!r}")
    return tomllib.loads(files[name].read_text(encoding="utf-8"))


def _with_probe_fields(content: dict[str, Any]) -> Any:
    """Only a probe has fields of any name. Elsewhere, text such as {os.path} is no placeholder."""
    values = content.get("values")
    probes = (
        [n for n, each in values.items() if isinstance(each, dict) and "probe" in each]
        if isinstance(values, dict)
        else []
    )
    names = "|".join(map(re.escape, probes))

    def renamed(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {renamed(name, "key"): renamed(each, name) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(renamed, value))
        start = "^" if key == "key" else r"\{"
        return (
            re.sub(rf"({start}(?:{names}))\.(?=\w)", rf"\1{FIELD}", value)
            if isinstance(value, str)
            else value
        )

    return renamed(content) if probes else content


def _read(kind: Any, value: Any, where: str) -> Any:
    """The value as the declared type."""
    if isinstance(kind, type):
        return _record(kind, value, where) if issubclass(kind, tuple) else _plain(kind, value, where)
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is tuple:  # a lone item stands for a list of one
        items = enumerate(value if isinstance(value, list) else [value], 1)
        return tuple(_read(arguments[0], each, f"{where}[{number}]") for number, each in items)
    if origin is Mapping:
        pairs = _plain(dict, value, where).items()
        return {key: _read(arguments[1], each, f"{where}.{key}") for key, each in pairs}
    if origin is Literal:
        if value not in arguments:
            raise ValueError(f"{where} must be one of {', '.join(arguments)}, not {value!r}")
        return value
    if origin in (Union, UnionType):
        if Test in arguments:
            return _condition(value, where)
        is_probe = Probe in arguments and isinstance(value, dict) and "probe" in value
        return _read(Probe if is_probe else arguments[0], value, where)
    return _name(value, where) if kind == schema.Name else value if value == "" else _plain(str, value, where)


def _plain(kind: type, value: Any, where: str) -> Any:
    if kind is int and (type(value) is not int or not 0 <= value <= _MOST_LINES):
        raise ValueError(f"{where} must be a whole number from 0 to {_MOST_LINES}")
    if type(value) is not kind or value == "":
        raise ValueError(f"{where} must be {_PLAIN[kind]}")
    return value


def _record(kind: Any, value: Any, where: str) -> Any:
    keys, prefix = _keys(kind), f"{where}." if where else ""
    for key in _plain(dict, value, where):
        if key not in keys:
            raise ValueError(f"unknown key {prefix}{key}; known here: {', '.join(keys)}")
    for key in keys:
        if key not in value and key not in kind._field_defaults:
            raise ValueError(f"{prefix}{key} is missing")
    record = kind(**{key: _read(keys[key], each, prefix + key) for key, each in value.items()})
    if isinstance(record, Rule | Seen) and not record.wording and not record.pattern:
        raise ValueError(f"{where} needs a wording or a pattern")
    return record


@cache
def _keys(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def _condition(value: Any, where: str) -> Condition:
    clauses = tuple(
        _clause(name, test, f"{where}.{name}") for name, test in _plain(dict, value, where).items()
    )
    return clauses[0] if len(clauses) == 1 else Group("all", clauses)


def _clause(name: Any, test: Any, where: str) -> Condition:
    if name in ("all", "any"):
        return Group(name, _read(schema.Conditions, test, where))
    if name == "not":
        return Group(name, (_condition(test, where),))
    if name == "seen":
        seen: Seen = _record(Seen, {"pattern": test} if isinstance(test, str | list) else test, where)
        return seen
    _name(name, where)
    if not isinstance(test, dict):
        return Test(name, "is", tuple(_comparison(each, where) for each in _read(schema.Texts, test, where)))
    if list(test) == ["matches"]:
        return Test(name, "matches", (_plain(str, test["matches"], f"{where}.matches"),))
    if list(test) == ["count"]:
        return Test(name, "count", (_comparison(test["count"], f"{where}.count"),))
    if list(test) == ["present"]:
        return Test(name, "present" if _plain(bool, test["present"], f"{where}.present") else "absent")
    raise ValueError(f"{where} takes exactly one of matches, count and present")


def _name(value: Any, where: str) -> Any:
    if _plain(str, value, where).partition(".")[2] not in ("", *PARTS):
        raise ValueError(f"{where}: a name has no part but {', '.join(PARTS)}")
    return value


def _comparison(value: Any, where: str) -> Any:
    """One that could never hold is a mistake, and would pass in silence."""
    if re.match(r"[=~]=?\s*[\d{]", _plain(str, value, where)):
        raise ValueError(f'{where}: equality needs no =; write "5.7", or bounds such as ">=5.7,<6"')
    bounds = [bound.strip().startswith(("<", ">", "!=")) for bound in value.split(",")]
    if bounds[0] and not all(bounds):
        raise ValueError(f"{where}: each bound needs one of <, <=, >, >= and !=")
    return value
