"""The error codes on a line that a table explains, and whether a cause has to do with them."""

from logsense.extract.log import Log
from logsense.reason.scope import Scope


def explained_codes(log: Log, line: int) -> set[str]:
    """Each as the line words it, and by its name. A bare number would be found anywhere."""
    spellings: set[str] = set()
    for wording in log.database.wordings.values():
        patterns = wording.pattern if "meaning" in wording.values else ()
        for hit in (hit for pattern in patterns for hit in log.matcher.hits(pattern) if hit.line == line):
            scope = Scope(log, line, hit.captures, wording.values)
            if scope.values("meaning"):
                spellings |= {hit.text, *scope.values("code"), *scope.values("name")}
    return {each.lower() for each in spellings if any(map(str.isalpha, each))}


def mentions_any(cause: str, codes: set[str], log: Log) -> bool:
    signature = log.database.causes[cause]
    patterns = (pattern for rule in signature.match for pattern in log.database.patterns(rule))
    text = "\n".join([signature.why, *signature.examples.hit, *patterns]).lower()
    return any(code in text for code in codes)
