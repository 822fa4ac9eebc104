"""The error codes on a line that a table explains, and whether a cause has to do with them."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from logsense.extract.log import Log
from logsense.reason.scope import Scope

# By a word of the table's `who`, so that a report does not send its reader to two different people.
_KINDS = {"author": "code", "maker": "upstream-bug", "whoever": "setup", "administrator": "setup"}


class Codes(NamedTuple):
    spellings: Set[str] = frozenset()  # as the line words each, and its name
    kind: str | None = None


def explained_codes(log: Log, line: int) -> Codes:
    found = list(_explained(log, line))
    spellings = {
        each for text, scope in found for each in (text, *scope.values("code"), *scope.values("name"))
    }
    who = " ".join(each for _, scope in found for each in scope.values("who")).lower()
    return Codes(
        {
            each.lower() for each in spellings if any(map(str.isalpha, each))
        },  # a bare number is found anywhere
        next((kind for word, kind in _KINDS.items() if word in who), None),
    )


def _explained(log: Log, line: int) -> Iterator[tuple[str, Scope]]:
    for wording in log.database.wordings.values():
        patterns = wording.pattern if "meaning" in wording.values else ()
        for hit in (hit for pattern in patterns for hit in log.matcher.hits(pattern) if hit.line == line):
            scope = Scope(log, line, hit.captures, wording.values)
            if scope.values("meaning"):
                yield hit.text, scope


def mentions_any(cause: str, codes: Codes, log: Log) -> bool:
    signature = log.database.causes[cause]
    patterns = (pattern for rule in signature.match for pattern in log.database.patterns(rule))
    text = "\n".join([signature.why, *signature.examples.hit, *patterns]).lower()
    return any(code in text for code in codes.spellings)
