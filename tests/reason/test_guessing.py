import pytest

from logsense import diagnose
from logsense.knowledge.loading import load_database
from logsense.predict.classifier import NO_CAUSE
from logsense.predict.models import load_models
from logsense.reason.conclusion import conclude
from logsense.reason.guessing import guess_cause
from logsense.reason.judgement import judge_run
from logsense.reason.triage import triage_lines
from logsense.training.samples import log_of


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("Error: SSL handshake failed, the server certificate could not be verified", "net.tls-certificate"),
        (
            "RuntimeError: the installed CUDA driver is too old for this CUDA runtime version",
            "cuda.driver-too-old",
        ),
    ],
)
def test_a_reworded_message_that_only_the_classifier_gets(message, cause):
    report = diagnose(message)
    assert (report.verdict, report.findings[0].cause, report.findings[0].by) == (
        "likely",
        cause,
        "classifier",
    )
    models, triage = (
        load_models()._replace(classifier=None),
        triage_lines(log_of(message.encode(), load_database())),
    )
    assert conclude(triage, judge_run(triage, models), models).verdict == "unknown"


class Scores:
    def __init__(self, scores):
        self.scores = lambda _features: {NO_CAUSE: -1.0, **scores}


def guess(text, scores):
    found = guess_cause(
        log_of(text.encode(), load_database()), text.count("\n") + 1, Scores(scores), load_models().features
    )
    return found and found.cause


def test_it_abstains_when_no_cause_scores_best_or_strangers_are_close():
    assert guess("error: x", {"system.disk-full": -1.5}) is None
    assert guess("error: x", {"system.disk-full": 0.5, "net.tls-certificate": 0.45}) is None


def test_close_children_give_their_parent():
    scores = {"cuda.cudnn-not-found": 0.5, "sycl.computecpp-runtime-not-found": 0.45}
    assert guess("error: x", scores) == "loader.library-not-found"


def test_it_never_overrules_a_fact():
    scores = {"rocm.hip-late-loaded-kernels": 1.0}
    assert guess("error: x", scores) == "rocm.hip-late-loaded-kernels"
    assert guess("ROCm version: 6.1\nerror: x", scores) is None


def test_it_never_overrules_a_part_of_a_fact(tmp_path):
    (tmp_path / "old.toml").write_text(
        'format = 1\ntitle = "t"\nwhy = "w"\nkind = "setup"\n'
        '[[match]]\npattern = "jammed"\nall = [{ "rocm.major" = "5" }]'
    )
    logs = (log_of(f"ROCm version: {v}\nerror: x".encode(), load_database((tmp_path,))) for v in (5.7, 6.1))
    assert [bool(guess_cause(log, 2, Scores({"old": 1.0}), load_models().features)) for log in logs] == [
        True,
        False,
    ]
