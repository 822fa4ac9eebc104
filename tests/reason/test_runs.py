"""Whole logs: the outcome first, then the error that ended the run."""

import random

import pytest

from logsense import LogsenseError, diagnose

NOT_FOUND = "curl: (22) The requested URL returned error: 404"
NO_MODULE = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    import yaml\n'
NO_MODULE += "ModuleNotFoundError: No module named 'yaml'"
NO_MEMORY = 'Traceback (most recent call last):\n  File "t.py", line 9, in step\n    loss.backward()\n'
NO_MEMORY += "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"


def training(count, start=0):
    return "\n".join(f"step {n} loss {1 / (n + 1):.4f}" for n in range(start, start + count))


def log(*parts):
    return "\n".join(parts) + "\n"


def job(*steps, end=""):
    """A GitHub Actions job of (command, output) steps."""
    lines = []
    for command, output in steps:
        lines += [f"##[group]Run {command}", command, "shell: /usr/bin/bash -e {0}", "##[endgroup]", output]
    text = log(*lines, end, "Post job cleanup.", "Cleaning up orphan processes")
    return "".join(f"2025-01-02T03:04:05.1234567Z {line}\n" for line in text.splitlines() if line)


FAILED = "##[error]Process completed with exit code 1."


def test_an_error_that_a_finished_run_went_on_from_is_survived():
    report = diagnose(log(NOT_FOUND, training(3000), "Training finished."))
    assert (report.verdict, report.outcome) == ("clean", "passed")
    assert [(each.cause, each.line) for each in report.survived] == [("net.download-failed", 1)]


@pytest.mark.parametrize("seed", range(5))
def test_the_error_that_ended_the_run_leads_wherever_a_known_one_came_before(seed):
    rng = random.Random(seed)
    before, after = rng.randrange(300), rng.randrange(200, 4000)
    crash = "Traceback (most recent call last):\n  File \"t.py\", line 9, in step\nKeyError: 'label'"
    text = log(training(before + 1), NOT_FOUND, training(after, before), crash)
    report = diagnose(text)
    assert (report.outcome, report.findings[0].line) == ("failed", text.count("\n"))
    assert [each.cause for each in report.survived] == ["net.download-failed"]
    assert "net.download-failed" not in [finding.cause for finding in report.findings]


def test_the_status_outranks_what_the_log_seems_to_say():
    assert diagnose(NO_MODULE).outcome == "unclear"
    passed = diagnose(NO_MODULE, status=0)
    assert (passed.verdict, passed.outcome, passed.survived[0].line) == ("clean", "passed", 4)
    for text in ("", "all is well\n", log(training(100), "Training finished.")):
        failed = diagnose(text, status=3)
        assert (failed.verdict, failed.outcome) == ("unknown", "failed")
    with pytest.raises(LogsenseError, match="whole number"):
        diagnose("", status="1")


def test_a_status_names_the_cause_where_the_program_died_in_silence():
    finding = diagnose(log(NOT_FOUND, training(200)), status=137).findings[0]
    assert (finding.cause, finding.line) == ("system.out-of-memory", 201)
    assert diagnose(NO_MODULE, status=137).findings[0].cause == "python.module-not-found"


def test_a_job_that_its_service_closed_without_complaint_passed():
    report = diagnose(job(("./probe || true", NO_MODULE), ("make", training(80))))
    assert (report.outcome, [each.cause for each in report.survived]) == (
        "passed",
        ["python.module-not-found"],
    )


def test_the_key_line_lies_in_the_step_that_failed():
    steps = (
        ("./probe || true", NO_MODULE),
        ("make", log(training(80), "frob: error: the widget list is stale")),
    )
    report = diagnose(job(*steps, end=FAILED))
    assert [finding.text for finding in report.findings] == ["frob: error: the widget list is stale"]
    assert report.survived[0].cause == "python.module-not-found"


def test_an_action_that_fails_has_no_exit_code():
    assert diagnose(job(("make", training(80)), end="##[error]Input required: token")).outcome == "failed"


def test_a_script_that_is_only_shown_is_no_error():
    assert not diagnose(job(('test -f a || echo "fatal error: no a"', training(80)))).survived


def test_a_step_that_fails_in_silence_is_named_with_its_last_output():
    diff = "--- a/x.py\n+++ b/x.py\n-x=1\n+x = 1"
    finding = diagnose(job(("make", training(80)), ("black --diff .", diff), end=FAILED)).findings[0]
    assert finding.action == "black --diff ."
    assert "+x = 1" in [finding.text, *(each.text for each in finding.evidence)]


def test_a_log_that_just_stops_is_unfinished():
    report = diagnose(log(training(500)))
    assert (report.verdict, report.outcome) == ("clean", "unfinished")
    assert "step 499" in report.notes[0]


@pytest.mark.parametrize("count", [2000, 20_000])
@pytest.mark.parametrize(
    "fatal",
    ["FATAL: the widget did not spin up", "F0102 03:04:05.678901    12 main.cc:40] the queue is gone"],
)
def test_a_fatal_line_amid_thousands_that_only_look_alarming(fatal, count):
    rng = random.Random(3)
    shapes = [
        "g++ -Werror=return-type -c u{}.cc",
        "-- Performing Test HAVE_{} - Failed",
        *["step {} ok"] * 12,
    ]
    before, after = ([rng.choice(shapes).format(n) for n in range(count)] for _ in range(2))
    assert diagnose(log(*before, fatal, *after)).findings[0].line == count + 1


def test_a_server_goes_on_after_a_bad_request():
    served = "\n".join(f'INFO:     127.0.0.1:{4000 + n} - "POST /v1 HTTP/1.1" 200 OK' for n in range(150))
    report = diagnose(log(served, "ERROR:    Exception in ASGI application", NO_MEMORY, served))
    assert (report.verdict, len(report.survived) > 0) == ("clean", True)


def test_a_heading_never_leads():
    text = "configure: error: in '/src/build':\nconfigure: error: the widget is too old\n"
    assert diagnose(log("checking for a... yes\n" * 70, text)).findings[0].text.endswith("too old")


def test_of_many_ranks_the_first_to_fail_is_named():
    def of_rank(rank, text):
        return "\n".join(f"[rank{rank}]: {line}" for line in text.split("\n"))

    follows = "RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.2]:4100"
    report = diagnose(
        log(training(80), of_rank(2, NO_MEMORY), *(of_rank(rank, follows) for rank in (0, 1, 3)))
    )
    assert "out of memory" in report.findings[0].text
    assert "Of the ranks or workers, rank2 failed first; 3 only followed." in report.notes


def test_a_build_that_keeps_going_lists_every_failed_target():
    actions = (
        f"ERROR: /w/p{n}/BUILD:1:11: Compiling p{n}/a.cc failed: (Exit 1): gcc failed: error executing "
        f"CppCompile command (from target //p{n}:lib) /usr/bin/gcc -c\np{n}/a.cc:2:1: error: expected ';'\n"
        + "[1 / 9] checking cached actions\n"
        * 20
        for n in range(9)
    )
    report = diagnose(log(*actions, "ERROR: Build did NOT complete successfully"))
    assert sorted(finding.target for finding in report.findings) == [f"//p{n}:lib" for n in range(9)]


def test_a_post_is_read_for_its_error_however_its_log_goes_on():
    report = diagnose(log("I tried to train and get this:", "```", NO_MODULE, training(300), "```"))
    assert (report.outcome, report.findings[0].cause) == ("unclear", "python.module-not-found")


def test_closing_words_that_also_fit_one_steps_success_end_the_run():
    assert diagnose(log("step 1 loss 0.1\n" * 100, "Training finished.")).outcome == "passed"
    assert diagnose(log(NO_MEMORY, "Training finished.")).verdict == "clean"


def test_a_server_that_shuts_down_because_its_engine_died_has_failed():
    served = "\n".join(f'INFO:     127.0.0.1:{4000 + n} - "POST /v1 HTTP/1.1" 200 OK' for n in range(150))
    died = (
        "ERROR 01-02 03:04:05 [core_client.py:6] Engine core proc 0 died unexpectedly, shutting down client."
    )
    stop, done = "INFO:     Shutting down", "INFO:     Application shutdown complete."
    assert diagnose(log(served, died, stop, done)).outcome == "failed"
    assert diagnose(log(served, stop, died, done)).outcome == "passed"
