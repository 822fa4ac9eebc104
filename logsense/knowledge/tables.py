"""Dated tables of versions and GPUs. A missing row is unknown, never unsupported."""

from logsense.knowledge.schema import Table
from logsense.knowledge.versions import starts_with_words


def look_up(table: Table, key: str, column: str) -> tuple[str, ...]:
    """The cell of the row with the longest key that `key` starts with."""
    key = " ".join(key.lower().split())
    rows = [row for row in table.rows if starts_with_words(key, row)]
    return table.rows[max(rows, key=len)].get(column, ()) if rows else ()
