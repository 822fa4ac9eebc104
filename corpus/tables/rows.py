"""A table's rows: reading, merging and writing them, with the rest of its file left as it is."""

import json
import re
import tomllib
from collections.abc import Mapping
from datetime import date

Row = Mapping[str, str | list[str]]
Rows = Mapping[str, Row]
Tables = Mapping[str, Rows]


def natural(text: str) -> list[tuple[int, str]]:
    """Sorts 2.9 before 2.10, and gfx90a before gfx942."""
    if target := re.fullmatch(r"gfx(\d+)(\w\w)", text):
        return [(int(target[1]), target[2])]
    return [(int(part), "") if part.isdigit() else (-1, part) for part in re.findall(r"\d+|\D+", text)]


def merged(old: Rows, new: Rows, *, only_gaps: bool) -> Rows:
    """Rows and cells that `new` lacks are kept. A new row follows the nearest one below it."""
    keys = list(old)
    for key in sorted(new.keys() - old.keys(), key=natural):
        below = max((each for each in keys if natural(each) < natural(key)), key=natural, default=None)
        keys.insert(0 if below is None else keys.index(below) + 1, key)
    return {
        key: {**old.get(key, {}), **new.get(key, {}), **(old.get(key, {}) if only_gaps else {})}
        for key in keys
    }


def refreshed(text: str, new: Rows, as_of: date) -> str:
    """A source that is older than the table only fills its gaps."""
    table = tomllib.loads(text)
    rows = merged(table["rows"], new, only_gaps=as_of < table["as_of"])
    head, _, body = text.partition("\n[rows")
    head = re.sub(r"(?m)^as_of = .*", f"as_of = {max(as_of, table['as_of'])}", head, count=1)
    if rows == table["rows"]:
        return f"{head}\n[rows{body}"
    if body.startswith("]"):
        lines = (f'"{key}" = {{ {", ".join(_cells(row))} }}\n' for key, row in rows.items())
        return f"{head}\n[rows]\n{''.join(lines)}"
    return head + "".join("\n".join([f'\n[rows."{key}"]', *_cells(row), ""]) for key, row in rows.items())


def _cells(row: Row) -> list[str]:
    return [f"{column} = {json.dumps(cell, ensure_ascii=False)}" for column, cell in row.items()]
