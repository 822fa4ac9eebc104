"""The causes of a database, one record each."""

from typing import Any

from logsense.knowledge.database import Database
from logsense.knowledge.proofs import proven_on


def list_causes(database: Database) -> list[dict[str, Any]]:
    records = []
    for cause in database.active_causes():
        signature = database.causes[cause]
        tools = proven_on(cause, database)
        records.append(
            {
                "id": cause,
                "title": signature.title,
                "parent": signature.parent,
                "catch_all": signature.catch_all,
                "kind": signature.kind,
                "aliases": list(signature.aliases),
                "proven": bool(tools),
                "proven_with": list(tools),
            }
        )
    return records
