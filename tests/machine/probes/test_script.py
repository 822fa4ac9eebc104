import pytest

from logsense.machine.look import Look
from logsense.machine.probes.script import probe

FOREIGN = b"\x7fELF\x02\x01".ljust(18, b"\0") + b"\x02\x01"


@pytest.fixture
def see(tmp_path):
    def look(files, name, kind="run", mode=0o755):
        for path, content in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_bytes(content)
            (tmp_path / path).chmod(mode)
        sight = probe(Look(tmp_path, {"PATH": "bin"}, prefixes=[]), name, kind)
        return {field: values[0].removeprefix(f"{tmp_path}/") for field, values in sight.fields.items()}

    return look


@pytest.mark.parametrize(
    ("content", "state"),
    [
        (b"#!/bin/sh\n", None),
        (b"#!/bin/sh\r\n", "crlf"),
        (b"\xef\xbb\xbf#!/bin/sh\n", "bom"),
        (b"#!/gone/sh\n", "no-interpreter"),
        (b"echo\n", "no-shebang"),
        (b"<html>", "no-program"),
        (FOREIGN, "other-processor"),
        (b"\x7fELF".ljust(30, b"\0") + b"/gone/ld-musl.so.1\0", "no-loader"),
    ],
)
def test_why_a_program_does_not_start(see, content, state):
    assert see({"gen": content}, "./gen").get("state") == state


def test_only_a_program_is_to_be_made_executable(see):
    assert see({"sub/gen": b"#!/bin/sh\n"}, "./gen", mode=0o644)["file"] == "sub/gen"
    assert see({"out.csv": b"1"}, "out.csv", mode=0o644) == {}


def test_python_3_does_not_replace_python_2(see):
    files = {"bin/python3": b"", "new": b"#!/gone/python\n", "old": b"#!/gone/python2\n"}
    assert (see(files, "./new")["replacement"], "replacement" in see(files, "./old")) == (
        "bin/python3",
        False,
    )


def test_a_script_that_the_log_does_not_name(see):
    seen = see({"notes.txt": b"a\r\n", "tools/gen": b"#!/bin/sh\r\n"}, "-", "crlf")
    assert (seen["file"], seen["named"]) == ("tools/gen", "no")


def test_another_case_or_folder(see):
    files = {"Data/a.csv": b"", "app/conf/b.ini": b""}
    seen = see(files, "data/a.csv", "open")
    assert (seen["link"], seen["target"]) == ("data", "Data")
    assert see(files, "conf/b.ini", "open")["folder"] == "app"


def test_no_guess_among_several_or_outside_the_project(see):
    files = {"a/x.ini": b"", "b/x.ini": b"", "a/y.ini": b""}
    assert see(files, "x.ini", "open") == {} == see(files, "/etc/y.ini", "open")
