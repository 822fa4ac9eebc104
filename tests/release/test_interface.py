"""Every released name still exists. More may have been added."""

import dataclasses
import json
import re

import pytest

import logsense
from tests.release.recorded import FILES, json_fields, parameters, read_json, read_records

INTERFACE, IDS = read_json("interface.json"), read_json("ids.json")
LOG = "ModuleNotFoundError: No module named 'yaml'\n"
PROBE = """format = 1
title = "A probe"
why = "It refers to built-in ids."
kind = "code"

[[match]]
pattern = 'the probe fell over'
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


@pytest.mark.parametrize("name", INTERFACE["commands"])
def test_commands_and_flags(command, name):
    shown = re.findall(r"(?<![\w-])--?[a-z][a-z-]*", command(*name.split(), "--help"))
    assert set(INTERFACE["commands"][name]) <= set(shown)


def test_command_lines(command, tmp_path):
    write(tmp_path / "a.log", LOG)
    write(tmp_path / "explain", LOG)
    own = FILES / "signatures"
    assert command("--version").startswith("logsense ")
    for output in ("text", "json", "markdown", "github"):
        assert "yaml" in command("--format", output, "a.log")
    reports = command("a.log", "--format=json", "--exit-code", "./explain", status=1).splitlines()
    assert [json.loads(report)["source"] for report in reports] == ["a.log", "./explain"]
    assert "yaml" in command("--", "explain")
    command("absent.log", status=2)
    assert "The vault is sealed" in command("explain", "secrets.vault-sealed", "--signatures", own)
    assert "The vault is sealed" in command("--signatures", own, "explain", "secrets.vault-sealed")
    assert '"secrets.vault-sealed"' in command(
        "--format", "json", f"--signatures={own}", "signatures", "list"
    )


def test_the_library():
    assert set(INTERFACE["names"]) <= set(logsense.__all__)
    assert issubclass(logsense.LogsenseError, Exception)
    for name, released in INTERFACE["arguments"].items():
        now = parameters(getattr(logsense, name))
        positional = [each for each in released if "positional" in each]
        assert now[: len(positional)] == positional
        assert {each for each in now if each.endswith("needed")} <= set(released)
        assert {each.replace("needed", "optional") for each in released} <= {
            each.replace("needed", "optional") for each in now
        }


def test_the_fields_of_results(stored):
    def results(value):
        if dataclasses.is_dataclass(value):
            yield value
            value = [getattr(value, field.name) for field in dataclasses.fields(value)]
        for each in value if isinstance(value, tuple | list) else ():
            yield from results(each)

    records = read_records("reports.jsonl")
    logs = [record["log"] for record in records]
    logs.append("acme plays lead-in\nERROR: strongbox is sealed\nacme plays note")  # both are evidence
    reports = [
        logsense.diagnose(x, signatures=[stored / "signatures"], history=stored / "batch") for x in logs
    ]
    for record, report in zip(records, reports, strict=False):
        assert set(record["fields"]) <= json_fields(json.loads(json.dumps(report.to_dict())))
        assert report.to_dict()["schema"] == 1
    assert {".findings.evidence.line", ".findings.evidence.text"} <= json_fields(reports[-1].to_dict())
    assert logsense.diagnose("").to_dict()["notes"]
    assert reports[0].findings[0].is_specific
    found = {type(each).__name__: each for each in results([*reports, *reports[0].facts.values()])}
    for name, fields in INTERFACE["fields"].items():
        assert [field for field in fields if not hasattr(found[name], field)] == []


def test_cause_ids(command):
    listed = [json.loads(line) for line in command("signatures", "list", "--format", "json").splitlines()]
    assert set(INTERFACE["listing"]) <= set(listed[0])
    for renamed in set((FILES / "causes.txt").read_text().split()) - {cause["id"] for cause in listed}:
        command("explain", renamed)


def test_a_signature_can_refer_to_every_cause_wording_fact_and_table(tmp_path):
    steps = [(name, f'when = [{{ seen = {{ wording = "{name}" }} }}]') for name in IDS["wordings"]]
    steps += [(f"{name} is {{{name}}}", "") for name in IDS["facts"]]
    columns = [(table, column, key) for table, each in IDS["tables"].items() for column, key in each.items()]
    steps += [(f"{table} {column} is {{value{n}}}", "") for n, (table, column, _) in enumerate(columns)]
    text = f"beats = {json.dumps((FILES / 'causes.txt').read_text().split())}\n" + PROBE
    keys = ";".join(f"(?P<key{n}>[^;]+)" for n in range(len(columns)))
    text = text.replace("fell over", f"fell over(?: {keys})?") + "[values]\n"
    for n, (table, column, _) in enumerate(columns):
        text += f'value{n} = {{ table = "{table}", key = "key{n}", column = "{column}" }}\n'
    write(tmp_path / "own/probe.toml", text + "".join(f'[[fix]]\ntext = "{a}"\n{b}\n' for a, b in steps))

    def known(log):
        findings = logsense.diagnose(log, signatures=[tmp_path]).findings
        return {step.text.partition(" is ")[0] for f in findings if f.cause == "own.probe" for step in f.fix}

    every_key = ";".join(key for _, _, key in columns)
    assert {f"{table} {column}" for table, column, _ in columns} <= known(f"the probe fell over {every_key}")
    assert [n for n, log in IDS["facts"].items() if n not in known(f"{log}\n\nthe probe fell over")] == []


def test_support_files_can_be_switched_off(tmp_path):
    for name in IDS["support"]:
        write(tmp_path / "support" / f"{name}.toml", "format = 1\ndisabled = true\n")
    report = logsense.diagnose(f"CUDA version: 12.1\nDriver version: 470.57\n{LOG}", signatures=[tmp_path])
    assert not any("NVIDIA driver 525" in each.text for each in report.unsupported)


def test_fingerprints():
    """A later signature may refine a cause, which rightly changes the fingerprint."""
    cases = read_records("fingerprints.jsonl")
    pairs = [(case, first) for case in cases for first in logsense.diagnose(case["log"]).findings[:1]]
    same_cause = [(case, first) for case, first in pairs if first.cause == case["cause"]]
    assert [case["id"] for case, first in same_cause if first.fingerprint != case["fingerprint"]] == []
    assert len(same_cause) >= 0.8 * len(cases)
