import pytest

from logsense import diagnose
from logsense.knowledge.loading import load_database
from logsense.predict.classifier import NO_CAUSE
from logsense.predict.confidence import Rates
from logsense.predict.models import load_models
from logsense.reason.conclusion import conclude
from logsense.reason.guessing import guess_line
from logsense.reason.judgement import judge_run
from logsense.reason.triage import triage_lines
from logsense.render.markdown import render_markdown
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
    finding = diagnose(message).findings[0]
    assert finding.by == "classifier" or not finding.is_specific
    assert cause in (finding.cause, *finding.see_also)
    assert finding.area == cause.partition(".")[0]


@pytest.mark.parametrize("message", ["CUDA error 216", "error: the widget list is stale", "KeyError: 'a'"])
def test_it_offers_nothing_far_fetched(message):
    finding = diagnose(message).findings[0]
    assert (finding.is_specific, finding.see_also) == (False, ())
    assert finding.kind


class Scores:
    def __init__(self, scores):
        self.scores = lambda _features: {NO_CAUSE: -1.0, **scores}


def models_with(scores, model_format=2):
    return load_models()._replace(classifier=Scores(scores), format=model_format)


def guess(text, scores):
    return guess_line(log_of(text.encode(), load_database()), text.count("\n") + 1, models_with(scores)).cause


def report_at(right_of_100, model_format):
    scores = {"system.disk-full": 0.9, "net.tls-certificate": 0.1, "area:system": 1.0}
    rates = Rates({f"classifier-{band}": (right_of_100, 100) for band in range(4)})
    models = models_with(scores, model_format)._replace(rates=rates)
    triage = triage_lines(log_of(b"error: x", load_database()))
    return conclude(triage, judge_run(triage, models), models)


def test_it_names_a_cause_only_at_a_fair_rate():
    assert report_at(75, 2).findings[0].cause == "system.disk-full"
    report = report_at(65, 2)
    finding = report.findings[0]
    assert (report.verdict, finding.area, finding.kind) == ("unknown", "system", "setup")
    assert finding.see_also == ("system.disk-full",)
    assert "**Area:** perhaps system" in render_markdown(report)
    assert "**See also:** `system.disk-full`" in render_markdown(report)


def test_a_model_of_the_first_format_keeps_its_limit():
    assert report_at(45, 1).findings[0].cause == "system.disk-full"
    assert report_at(35, 1).findings[0].see_also == ()


def test_it_never_contradicts_a_code():
    assert diagnose("CUDA error 917").findings[0].kind == "code"
    assert guess("error: x", {"system.port-in-use": 1.0}) == "system.port-in-use"
    assert guess("CUDA error 216", {"system.port-in-use": 1.0}) is None
    assert guess("CUDA error 35", {"cuda.driver-too-old": 1.0}) == "cuda.driver-too-old"


def test_it_abstains_when_no_cause_scores_best_or_strangers_are_close():
    assert guess("error: x", {"system.disk-full": -1.5}) is None
    assert guess("error: x", {"dist.local-rank-argument": 0.5, "bazel.strip-prefix-wrong": 0.48}) is None


def test_close_children_give_their_parent():
    scores = {"cuda.cudnn-not-found": 0.5, "sycl.computecpp-runtime-not-found": 0.48}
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
    assert [bool(guess_line(log, 2, models_with({"old": 1.0})).cause) for log in logs] == [
        True,
        False,
    ]
