import os

import pytest

from logsense import diagnose
from logsense.machine import probe

CONFIGURE = """checking whether the C compiler works... no
configure: error: C compiler cannot create executables
See 'config.log' for more details
"""
CONFIG_LOG = """This file contains any messages produced by compilers.

configure:10: checking for zork.h
configure:10: gcc -c -mzork conftest.c >&5
virtual memory exhausted: Cannot allocate memory
configure:20: checking whether the C compiler works
configure:21: gcc -march=znver9 conftest.c >&5
cc1: error: bad value 'znver9' for '-march=' switch
configure:22: error: C compiler cannot create executables
"""
NEEDS_GCC = """format = 1
title = "t"
why = "w"
kind = "setup"
match = [{ pattern = 'widget is too new', all = [{ gcc = "<5" }] }]
fix = [{ text = "GCC {gcc} is too old." }]
"""


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def first(log, **options):
    finding = diagnose(log, **options).findings[0]
    return finding.cause, finding.member, finding.line


def test_only_the_last_check_counts():
    assert first(CONFIG_LOG) == ("cc.unknown-flag", None, 8)


def test_a_pointer_is_followed_only_when_inspecting(tmp_path):
    (tmp_path / "config.log").write_text(CONFIG_LOG)
    assert first(CONFIGURE, inspect=True) == ("cc.unknown-flag", "config.log", 8)
    assert first(CONFIGURE)[1] is None
    assert first("checking for gcc... yes\nconfigure: error: choose a backend", inspect=True)[1] is None


@pytest.mark.parametrize("make", [os.symlink, os.link, lambda _, name: os.mkfifo(name)])
def test_a_link_or_a_pipe_is_not_read(tmp_path, make):
    (tmp_path / "other").write_text(CONFIG_LOG)
    make("other", "config.log")
    assert first(CONFIGURE, inspect=True)[1] is None


@pytest.mark.parametrize(
    ("name", "start", "is_read"),
    [
        ("test.log", 'exec ${PAGER:-/usr/bin/less} "$0" || exit 1', True),
        ("test.log", "Private notes", False),
        ("notes.txt", 'exec ${PAGER:-/usr/bin/less} "$0" || exit 1', False),
    ],
)
def test_the_file_must_be_the_tools_own(tmp_path, name, start, is_read):
    (tmp_path / name).write_text(f"{start}\nOSError: [Errno 28] No space left on device\n")
    log = f"FAIL: //a:b_test (see {tmp_path / name})\n//a:b_test   FAILED in 0.1s\n"
    assert (first(log, inspect=True)[1] == name) is is_read


def test_a_missing_fact_comes_from_its_topic_of_env_alone(tmp_path, monkeypatch):
    (tmp_path / "old.toml").write_text(NEEDS_GCC)
    monkeypatch.setattr(probe, "_PROBES", {"GCC": lambda host: iter(["GCC version: 4.8.5"])})
    report = diagnose("error: widget is too new", signatures=[tmp_path], inspect=True)
    assert (report.findings[0].fix[0].text, report.facts["gcc"].line) == ("GCC 4.8.5 is too old.", None)
    given = diagnose("error: widget is too new", signatures=[tmp_path], inspect=True, env="OS: Debian 12")
    assert "gcc" not in given.facts
