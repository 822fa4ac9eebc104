import io
from dataclasses import replace
from pathlib import Path

import pytest

from logsense import diagnose
from logsense.knowledge.loading import load_database
from logsense.render.explanation import print_explanation
from logsense.render.terminal import Page, print_report
from logsense.report import Step

ROOT = Path(__file__).parents[2]


def rendered(report, columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    print_report(report, Page(out := io.StringIO()))
    return out.getvalue()


def test_the_readme_shows_the_real_report(monkeypatch):
    assert rendered(diagnose(ROOT / "docs" / "example.log"), 80, monkeypatch) in (
        ROOT / "README.md"
    ).read_text("utf-8")


@pytest.mark.parametrize("columns", [80, 120])
def test_a_long_line_fits_and_keeps_its_message(columns, monkeypatch):
    log = "ImportError: " + "/very/long" * 40 + "/a.so: undefined symbol: _ZN3foo3barEv"
    text = rendered(diagnose(log), columns, monkeypatch)
    assert max(map(len, text.splitlines())) <= columns
    assert "undefined symbol" in text and "foo::bar()" in text


def test_a_log_stays_text(monkeypatch):
    text = rendered(diagnose("KeyError: [bold]x[/] :smile: \x1b]0;t\x07 ##[error] \u202e"), 80, monkeypatch)
    assert "[bold]x[/] :smile:" in text
    assert not any(each in text for each in ("\x1b", "\x07", "##[", "\u202e"))


def test_repeats_and_proof_read_as_phrases(monkeypatch):
    report = diagnose("m.c:(.text+0x23): undefined reference to `sqrt'")
    finding = replace(report.findings[0], repeats=3, fix=(Step(text="a"), Step(text="b", proven=("GCC 12",))))
    text = rendered(replace(report, findings=(finding,)), 80, monkeypatch)
    assert "= and 2 more times" in text and "\n  lab   Step 2 proven with GCC 12\n" in text


def test_explain_marks_a_step_that_depends_on_the_log():
    print_explanation("net.download-failed", load_database(()), Page(out := io.StringIO()))
    assert "1. (In some logs) The server" in out.getvalue()
    assert "2. See whether" in out.getvalue()


def test_explain_leaves_out_the_steps_that_only_a_look_can_fill():
    print_explanation("link.undefined-reference", load_database(()), Page(out := io.StringIO()))
    assert "<found" not in out.getvalue() and "With --inspect" in out.getvalue()
