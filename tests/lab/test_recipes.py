"""The recipes, and what the lab recorded of them. The stored logs are checked with the rest of the corpus."""

import json
import re

import pytest
from typer.testing import CliRunner

from corpus.lab.__main__ import ROOT, app
from corpus.lab.recipe import read_trials
from corpus.lab.toolbox import read_tools
from logsense.errors import LogsenseError
from logsense.knowledge.loading import load_database

TRIALS = read_trials()


def test_each_recipe_has_known_tools_and_a_specific_cause():
    causes = load_database().causes
    assert {key for trial in TRIALS for key in trial.needs} == set(read_tools())
    assert [trial.id for trial in TRIALS if causes[trial.cause].catch_all] == []


def test_no_recipe_prints_its_own_message():
    for trial in TRIALS:
        own_text = "\n".join([trial.setup, trial.command, *trial.files.values()])
        assert [key for key in trial.keys if key in own_text] == [], trial.id


def test_each_shipped_proof_comes_from_a_recorded_trial():
    results = json.loads((ROOT / "corpus/lab/results.json").read_bytes())["trials"]
    recorded = {
        (r["cause"], *r["steps"], driver, r["tool"])
        for r in results.values()
        for driver in (r["driver"], r.get("run_by"))
    }
    proofs = json.loads((ROOT / "signatures/proven.json").read_bytes())["causes"]
    shipped = {
        (cause, *proof["steps"], proof["driver"], tool)
        for cause in proofs
        for proof in proofs[cause]
        for tool in proof["tools"]
    }
    assert shipped
    assert shipped <= recorded


def test_stored_logs_hold_no_path_of_the_lab():
    text = "".join(path.read_text("utf-8") for path in ROOT.glob("corpus/cases/lab*.jsonl"))
    assert "/home/dev/project" in text
    assert not re.search(r"/\.lab/|/root/", text)


def test_variants_replace_the_recipes_keys(trials_of):
    text = """
        needs = ["gcc"]
        command = "make"
        keys = ["denied"]
        fix = [{ step = "Make" }]
        variants = { gcc = {}, clang = { needs = ["clang19"] } }
    """
    trials = trials_of(text, "system/permission-denied.make")
    assert {trial.cause for trial in trials} == {"system.permission-denied"}
    assert [(trial.id.partition("/")[2], trial.is_quick) for trial in trials] == [
        ("gcc", True),
        ("clang", False),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("needs = [", "permission-denied.toml"),
        ('needs = ["gcc"]', "lacks command, fix, keys"),
        ('needs = ["gcc"]\ncommand = "x"\nkeys = ["x"]\nfix = [{ edit = "x" }]', "each fix has a `step`"),
        (
            'needs = ["gcc"]\ncommand = "x"\nkeys = ["x"]\nfix = [{ step = "x" }]\nsteup = ""',
            "unknown key steup",
        ),
    ],
)
def test_a_bad_recipe_is_named(trials_of, text, message):
    with pytest.raises(LogsenseError, match=message):
        trials_of(text)


def test_a_check_fails_when_a_tool_is_missing(tmp_path):
    result = CliRunner().invoke(app, ["--check", "bazel.test-timeout"], env={"LAB_DIR": str(tmp_path)})
    assert result.exit_code == 1
    assert "0 trials proven, 0 failed, 2 skipped" in result.output
