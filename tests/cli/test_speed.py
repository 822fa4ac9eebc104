import io
import json
import subprocess
import sys
from pathlib import Path

from logsense import diagnose as diagnose_log
from logsense.cli import progress
from logsense.render.terminal import Page, print_report

EXAMPLE = Path(__file__).parents[2] / "docs" / "example.log"


def test_a_plain_diagnosis_loads_nothing_heavy():
    script = "import sys; from logsense.cli.main import main; main(); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run(
        [sys.executable, "-c", script, "--format", "text", "--env", EXAMPLE, EXAMPLE],
        capture_output=True,
        text=True,
        env={},
        check=True,
    )
    assert done.stdout.startswith("known")
    assert not {"rich", "numpy", "pydantic", "httpx"} & set(done.stderr.split())
    assert "logsense.cli.commands." not in done.stderr


def test_the_report_is_the_same_with_and_without_rich(monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    texts = []
    for _ in range(2):
        print_report(diagnose_log(EXAMPLE), Page(out := io.StringIO()))
        texts.append(out.getvalue())
        monkeypatch.setenv("TTY_COMPATIBLE", "0")
    assert texts[0] == texts[1]


def test_many_files_keep_their_order_and_their_errors(tmp_path):
    names = [f"{n}.log" for n in range(12)]
    for number, name in enumerate(names):
        (tmp_path / name).write_text("\n" * number + "ModuleNotFoundError: No module named 'yaml'\n")
    command = [sys.executable, "-m", "logsense", "--format", "json", *names[:5], "absent.log", *names[5:]]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    reports = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(r["source"], r["findings"][0]["line"]) for r in reports] == list(
        zip(names, range(1, 13), strict=True)
    )
    assert (done.returncode, done.stderr) == (2, "logsense: absent.log: No such file or directory\n")


def test_progress_shows_only_after_a_while_and_is_wiped(monkeypatch):
    def shown():
        with progress.WatchedInput(str(EXAMPLE), terminal := io.StringIO()) as stream:
            assert diagnose_log(stream).verdict == "known"
        return terminal.getvalue()

    monkeypatch.setattr(progress, "QUIET_SECONDS", 3600)
    assert shown() == ""
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    text = "logsense: read 0 of 0 MB"
    assert shown().startswith(f"\r{text}\r") and shown().endswith(f"\r{' ' * len(text)}\r")
