"""The recorded files, and the parts of a result that they pin: they were written by these functions."""

import inspect
import json
from pathlib import Path

FILES = Path(__file__).parent / "files"


def read_json(name):
    return json.loads((FILES / name).read_text("utf-8"))


def read_records(name):
    return [json.loads(line) for line in (FILES / name).read_bytes().splitlines()]


def own_result(report):
    """All that the user's own files decide. A built-in cause is only named, since its words may change."""
    result = {
        "facts": {name: list(fact.values) for name, fact in report.facts.items() if name.startswith("acme")},
        "harmless": [each.cause for each in report.harmless],
        "unsupported": [[each.text, each.as_of] for each in report.unsupported if "Acme" in each.text],
    }
    if not report.findings:
        return result
    first = report.findings[0]
    result |= {"cause": first.cause, "line": first.line}
    if first.cause != "loader.library-not-found":
        result |= {
            "title": first.title,
            "kind": first.kind,
            "basis": None if first.catch_all else first.basis,  # a line's band is the model's
            "catch_all": first.catch_all,
            "fingerprint": first.fingerprint,
            "fix": [[step.text, step.run, list(step.caution)] for step in first.fix],
            "ask": [step.text for step in first.ask or () if "Acme" in step.text],
        }
    return result


def parameters(function):
    """Each as its name, how it may be passed, and whether it is needed."""
    return [
        f"{each.name} {each.kind.name.lower()} {'needed' if each.default is each.empty else 'optional'}"
        for each in inspect.signature(function).parameters.values()
    ]


def json_fields(value, path=""):
    """The path of every field, such as `.findings.fix.run`."""
    if isinstance(value, list):
        return {field for each in value for field in json_fields(each, path)}
    if isinstance(value, dict):
        return {path}.union(*(json_fields(each, f"{path}.{name}") for name, each in value.items()))
    return {path}


def model_result(report):
    return [[first.line, first.cause, first.basis, first.confidence] for first in report.findings[:1]]
