"""Which fixes the lab has run. A proof is tied to the fix's text, so it lapses when that changes."""

import json
from functools import cache
from typing import Any

from logsense.knowledge.schema import Cause
from logsense.locate import data_folder

PROOFS_FILE = data_folder("signatures") / "proven.json"


def proven_on(name: str, cause: Cause) -> tuple[str, ...]:
    """The tools, with versions, on which this very fix turned a failure into a pass."""
    proof = _proofs().get(name)
    return tuple(proof["tools"]) if proof and proof["fix"] == cause.fix_digest else ()


@cache
def _proofs() -> dict[str, Any]:
    return dict(json.loads(PROOFS_FILE.read_bytes())["causes"]) if PROOFS_FILE.exists() else {}
