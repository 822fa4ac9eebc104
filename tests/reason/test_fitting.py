import pytest

from logsense import diagnose

ERROR = "app.c:1:22: error: unused variable 'spare' [-Werror=unused-variable]\n"
SIGNATURE = """format = 1
title = "t"
why = "w"
kind = "setup"
match = [{ pattern = 'widget lacks (?P<name>\\S+)', guess = true }]
fix = [{ text = "Install it. On Debian:", run = "get {name}" }, { text = "List them.", run = "widget list" }]
ask = [{ text = "Which are there?", run = "widget list" }, { text = "Does it start?", run = "gadget start" }]
"""


@pytest.mark.parametrize(
    ("line", "words", "is_proven"),
    [
        ("", 'export CFLAGS="$CFLAGS -Wno-error=unused-variable"', False),
        ("make: *** [app] Error 1", "--eval=%:CFLAGS+=-Wno-error=unused-variable", True),
        ("make[2]: *** [CMakeFiles/app.dir/all] Error 1", "cmake -DCMAKE_C_FLAGS=", True),
        ("FAILED: app.p/app.c.o", "meson configure build -Dc_args=", False),
        ("ERROR: Build did NOT complete successfully", "--conlyopt=-Wno-error=unused-variable", True),
        ("CMakeFiles/app.dir\nerror: subprocess-exited-with-error", "export CFLAGS", False),
    ],
)
def test_a_flag_and_its_proof_fit_the_driver(line, words, is_proven):
    finding = diagnose(ERROR + line).findings[0]
    assert words in finding.fix[0].run
    assert [bool(step.proven) for step in finding.fix] == [is_proven, False]
    assert finding.proven == finding.fix[0].proven


@pytest.fixture
def finding(tmp_path):
    (tmp_path / "lacks.toml").write_text(SIGNATURE)
    return lambda log: next(f for f in diagnose(log, signatures=[tmp_path]).findings if f.cause == "lacks")


def test_a_step_with_no_command_ends_in_no_colon(finding):
    assert finding("error: widget lacks $(x)").fix[0].text == "Install it."


def test_nothing_is_asked_twice_or_in_vain(finding):
    assert [step.run for step in finding("error: widget lacks x").ask] == ["gadget start"]
    assert finding("$ gadget start\nerror: widget lacks x").ask is None
    assert finding("sh: gadget: command not found\nerror: widget lacks x").ask is None
