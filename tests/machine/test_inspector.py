import os
import sys
import time
from types import SimpleNamespace

import pytest

from logsense import diagnose
from logsense.knowledge.probing import Sight
from logsense.machine.inspector import Inspector
from logsense.machine.look import Look

SIGNATURE = """format = 1
title = "t"
why = "w"
kind = "setup"
values.found = { probe = "library", name = "{library}" }

[[match]]
pattern = 'widget lacks (?P<library>\\S+)'
unless = [{ found = "loaded" }]

[[fix]]
text = "{library} is in {found.folder}."
run = "export LD_LIBRARY_PATH={found.folder}"
when = [{ "found.folder" = { present = true } }]

[[fix]]
text = "Look for it, as with {os.path}."
"""


@pytest.fixture
def probe(monkeypatch):
    def use(function):
        monkeypatch.setitem(sys.modules, "logsense.machine.probes.library", SimpleNamespace(probe=function))

    return use


@pytest.fixture
def report(tmp_path):
    (tmp_path / "lacks.toml").write_text(SIGNATURE)
    return lambda **options: diagnose("error: widget lacks libz.so", signatures=[tmp_path], **options)


def test_a_probe_settles_the_first_step_and_says_what_it_saw(probe, report):
    probe(lambda look, name: Sight({"state": ("found",), "folder": ("/opt/a b",)}, (f"{name} is there.",)))
    finding = report(inspect=True).findings[0]
    assert finding.fix[0].run == "export LD_LIBRARY_PATH='/opt/a b'"
    assert finding.checked == ("libz.so is there.",)


def test_without_the_flag_nothing_is_looked_at_and_a_note_offers_it(probe, report):
    probe(lambda look, name: pytest.fail("it looked"))
    assert [step.text for step in report().findings[0].fix] == ["Look for it, as with {os.path}."]
    assert ["--inspect" in note for note in report().notes] == [True]
    assert report(inspect=False).notes == () == report().findings[0].checked


def test_a_probe_rules_a_cause_out(probe, report):
    probe(lambda look, name: Sight({"state": ("loaded",)}, ("It loads.",)))
    finding = report(inspect=True).findings[0]
    assert (finding.cause != "lacks", finding.checked) == (True, ("It loads.",))


def test_a_probe_that_hangs_or_breaks_leaves_its_value_unknown(probe, tmp_path):
    inspector = Inspector(Look(tmp_path, {}))
    probe(lambda look, name: 1 / 0)
    assert inspector.see("library", {"name": "a"}, 1).fields == {}
    inspector.look.seconds_left = 0.01
    probe(lambda look, name: time.sleep(1))
    assert inspector.see("library", {"name": "b"}, 1).fields == {}
    assert ["failed" in inspector.checked(1)[0], "ran out" in inspector.checked(1)[1]] == [True, True]


def test_the_search_goes_from_the_project_outwards_and_follows_no_link(tmp_path):
    for folder in ("work/app/deep/er", "home/sdk", "prefix"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "libz.so").touch()
    (tmp_path / "work/app/loop").symlink_to(tmp_path)
    look = Look(tmp_path / "work/app", {"HOME": str(tmp_path / "home")}, prefixes=[str(tmp_path / "prefix")])
    found = [path.parent.name for path in look.find("libz.so".__eq__)]
    assert (found, look.ran_out) == (["er", "sdk", "prefix"], False)


def test_a_pipe_is_never_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert Look(tmp_path, {}).read(tmp_path / "pipe") == b""
