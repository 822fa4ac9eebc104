from dataclasses import replace

import pytest

from corpus.lab.proof import attempt
from corpus.lab.recipe import Action


def printing(run, caution=(), cause="system.permission-denied", verdict="known"):
    step = {"text": "Make the script executable.", "run": run, "caution": caution}
    return lambda log: {"verdict": verdict, "findings": [{"cause": cause, "fix": [step]}]}


def test_the_command_that_logsense_prints_turns_the_failure_into_a_pass(trial, toolbox):
    outcome = attempt(trial, toolbox)
    assert (outcome.status, outcome.passing) == ("proven", "configured\n")
    assert outcome.applied[0]["run"] == "chmod +x ./configure"
    assert outcome.tool.startswith("Bash ")


@pytest.mark.parametrize(
    ("report", "reason"),
    [
        (printing("chmod +r configure"), "still fails"),
        (printing("chmod +x missing"), "the printed command failed"),
        (printing(None), "no command"),
        (printing("chmod +x configure", caution=["root"]), "needs root"),
        (printing("chmod +x configure", cause="system.disk-full"), "logsense said"),
        (printing("chmod +x configure", verdict="unknown"), "logsense said"),
        (lambda log: {"verdict": "clean", "findings": []}, "logsense said clean"),
    ],
)
def test_a_wrong_report_proves_nothing(trial, toolbox, report, reason):
    outcome = attempt(trial, toolbox, report)
    assert outcome.status == "failed"
    assert reason in outcome.reason


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"command": "true"}, "did not fail"),
        ({"command": "./missing"}, "none of the recipe's keys"),
        ({"command": "./configure || { chmod +x configure; false; }"}, "passes with no fix"),
        ({"setup": "false"}, "the setup failed"),
        ({"fix": (Action("Words of no step", "chmod +x configure"),)}, "0 printed steps"),
        ({"command": "sleep 30", "seconds": 1}, "stopped after 1 s"),
    ],
)
def test_a_wrong_recipe_proves_nothing(trial, toolbox, changes, reason):
    outcome = attempt(replace(trial, **changes), toolbox, printing("chmod +x configure"))
    assert outcome.status == "failed"
    assert reason in outcome.reason


def test_an_edit_follows_the_printed_command_and_sees_its_output(trial, toolbox):
    edited = replace(trial, fix=(Action("executable", "chmod +x $STEP_OUTPUT"),))
    assert attempt(edited, toolbox, printing("ls")).status == "proven"


def test_a_missing_tool_is_skipped(trial, toolbox):
    outcome = attempt(replace(trial, needs=("bash", "absent")), toolbox)
    assert (outcome.status, outcome.reason) == ("skipped", "needs absent")


def test_a_shell_keeps_its_own_variables_and_has_none_of_the_callers(toolbox, monkeypatch):
    monkeypatch.setenv("CALLERS", "secret")
    with toolbox.shell(["bash"]) as shell:
        shell.run("mkdir inner; cd inner; export OWN='a b'; false")
        assert shell.run('echo "$OWN,$CALLERS,${PWD##*/}"').output == "a b,,inner\n"
    with toolbox.shell(["bash"]) as shell:
        assert shell.run('ls; echo "$OWN"').output == "\n"


def test_what_a_trial_leaves_running_is_ended(toolbox, tmp_path):
    with toolbox.shell(["bash"]) as shell:
        shell.run(f"exec 9> {tmp_path}/lock; flock 9; sleep 30 &")
        assert shell.run(f"flock -n {tmp_path}/lock true").status == 1
    with toolbox.shell(["bash"]) as shell:
        assert shell.run(f"flock -w 5 {tmp_path}/lock true").status == 0


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({"never": ("chown",)}, "held"),
        ({"never": ("chmod +x",)}, "failed"),
        ({"names": ("configure",)}, "held"),
        ({"names": ("Makefile",)}, "failed"),
    ],
)
def test_a_recipe_with_no_fix_checks_the_reports_words(trial, toolbox, changes, status):
    assert (
        attempt(replace(trial, fix=(), **changes), toolbox, printing("chmod +x configure")).status == status
    )
