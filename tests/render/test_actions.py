import io
from dataclasses import replace

import pytest

from logsense.render.actions import publish
from logsense.report import Finding, Report, Step

FINDING = Finding(
    cause="cc.thing",
    title="One, two: three",
    confidence=0.95,
    by="signature",
    line=4,
    text="src/a.cc:12:3: error: 100% wrong",
    location="src/a.cc:12",
    fix=(Step(text="Clean.", run="bazel clean", caution=("deletes",)),),
)


@pytest.fixture(autouse=True)
def summary(tmp_path, monkeypatch):
    (tmp_path / "checkout/src").mkdir(parents=True)
    (tmp_path / "checkout/src/a.cc").touch()
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path / "checkout"))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    return tmp_path / "summary.md"


def published(*findings, **fields):
    file = io.StringIO()
    publish(Report(source="-", verdict="known" if findings else "clean", findings=findings, **fields), file)
    return file.getvalue().splitlines()


def test_an_annotation_points_at_the_source_line():
    assert published(FINDING) == [
        "::error file=src/a.cc,line=12,title=One%2C two%3A three (cc.thing%2C 95%25)::"
        "line 4: src/a.cc:12:3: error: 100%25 wrong%0AFix: Clean. (Deletes files.)%0A  $ bazel clean"
    ]


@pytest.mark.parametrize("path", ["src/absent.cc", "../summary.md"])
def test_only_a_file_of_the_checkout_is_named(summary, path):
    summary.touch()
    assert published(replace(FINDING, location=f"{path}:1"))[0].startswith("::error title=")


def test_a_log_issues_no_command():
    text = f"x\n::add-mask::y\r::stop-commands::z ##[error]w ghp_{'a1' * 18}"
    lines = published(replace(FINDING, text=text, title=text, why=text), notes=(text,))
    assert [line.split()[0] for line in lines] == ["::error", "logsense:"]
    assert not any("##[" in line or "ghp_" in line for line in lines)


def test_the_root_cause_is_the_one_error_within_the_runners_limits():
    lines = published(*[replace(FINDING, fix=(Step(text="x" * 900),) * 9)] * 15)
    assert [line.split()[0] for line in lines] == ["::error"] + ["::notice"] * 9
    assert len(lines[0].split("::")[2].replace("%0A", "\n").replace("%25", "%")) == 4096


def test_the_summary_is_appended_to_until_it_is_full(summary):
    summary.write_text("earlier\n")
    assert published() == ["logsense: no failure found."]
    assert summary.read_text() == "earlier\nNo failure found.\n\n"
    summary.write_text("x" * (1 << 20))
    assert "summary is full" in published(FINDING)[-1]
    assert summary.stat().st_size == 1 << 20
