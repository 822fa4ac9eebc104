"""Whatever form a log comes in, the diagnosis is that of the clean log, at the same original line.

A form takes clean lines, and gives its bytes and, where lines move, the new number of each.
"""

import bz2
import gzip
import html
import io
import json
import lzma
import random
import re
import tarfile
import textwrap
import zipfile
from itertools import accumulate
from pathlib import Path

import pytest
import zstandard

from logsense import diagnose
from logsense.cleaning.lines import clean_lines

CASES = Path(__file__).parents[2] / "corpus" / "cases"
SAMPLE = 16
OWN_LOG = """Traceback (most recent call last):
  File "/home/dev/train.py", line 1, in <module>
    import tensorflow
ImportError: libcudart.so.11.0: cannot open shared object file: No such file or directory"""
TIME = "2025-01-02T03:04:05.1234567Z"


def whole(change):
    return lambda lines: (change("\n".join(lines) + "\n"), None)


def each(change):
    return lambda lines: ("".join(change(line) + "\n" for line in lines).encode(), None)


def prefixed(prefix):
    return each(lambda line: prefix + line)


def wrapped(wrap):
    def form(lines):
        pieces = [wrap(line) or [""] for line in lines]
        data = "\n".join(piece for part in pieces for piece in part).encode()
        return data, list(accumulate(map(len, pieces), initial=1))

    return form


def zipped(text):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1_Set up.txt", "Runner ready\n")
        archive.writestr("2_Build.txt", text)
    return out.getvalue()


def tarred(text):
    out, entry = io.BytesIO(), tarfile.TarInfo("test.log")
    entry.size = len(text.encode())
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(text.encode()))
    return out.getvalue()


def notebook(lines):
    output = {"output_type": "stream", "text": [line + "\n" for line in lines]}
    text = json.dumps({"cells": [{"cell_type": "code", "outputs": [output]}]}, indent=1)
    first = text[: text.index('"text"')].count("\n") + 2
    return text.encode(), range(first, first + len(lines) + 1)


def build_events(lines):
    events = [{"id": {"started": {}}}, {"id": {"progress": {}}, "progress": {"stderr": "\n".join(lines)}}]
    return "\n".join(map(json.dumps, events)).encode(), [2] * (len(lines) + 1)


def curly(line):
    return re.sub(r"'([^']*)'", "‘\\1’", line)


FORMS = {
    "bom": whole(lambda text: text.encode("utf-8-sig")),
    "powershell": whole(lambda text: text.replace("\n", "\r\n").encode("utf-16")),
    "utf-16 without a mark": whole(lambda text: text.encode("utf-16-le")),
    "code page": whole(lambda text: curly(text).encode("cp1252", "replace")),
    "broken bytes": whole(lambda text: text.encode() + b"\xff\xc3 \x80\n"),
    "progress": each(lambda line: f" 10%|#   |\r 90%|### |\r\x1b[K{line}" if line else ""),
    "colour": each(lambda line: "".join(f"\x1b[31m{line[i : i + 7]}\x1b[0m" for i in range(0, len(line), 7))),
    "web page": each(lambda line: html.escape(curly(line)).replace(" ", "\xa0")),
    "actions": prefixed(f"{TIME} "),
    "gh": prefixed(f"build\tRun tests\t{TIME} "),
    "gitlab": prefixed(f"{TIME} 01E "),
    "jenkins": prefixed(f"[{TIME}] "),
    "buildkite": prefixed("\x1b_bk;t=1735787045123\x07"),
    "buildkit": prefixed("#12 34.56 "),
    "compose": prefixed("web-1  | "),
    "kubectl": prefixed(f"[pod/train/main] {TIME} "),
    "journald": prefixed("Jan 02 03:04:05 host1 app[812]: "),
    "dmesg": prefixed("[   12.345678] "),
    "mpi": prefixed("[1,0]<stderr>:"),
    "torchrun": prefixed("[rank0]: "),
    "indented": prefixed("      "),
    "quoted": prefixed("> "),
    "gzip": whole(lambda text: gzip.compress(text.encode())),
    "bzip2": whole(lambda text: bz2.compress(text.encode())),
    "xz": whole(lambda text: lzma.compress(text.encode(), preset=0)),
    "zstd": whole(lambda text: zstandard.compress(text.encode())),
    "zip": whole(zipped),
    "tar": whole(tarred),
    "docker json": each(lambda line: json.dumps({"log": line + "\n", "stream": "stderr", "time": TIME})),
    "notebook": notebook,
    "build events": build_events,
}
# Wrapping is undone from evidence, which a short log may lack: each has the share that must come out right.
WRAPPINGS = {
    "terminal": (wrapped(lambda line: [line[i : i + 80] for i in range(0, len(line), 80)]), 0.85),
    "words": (wrapped(lambda line: textwrap.wrap(line, 80, break_long_words=False)), 0.7),
}


def answer(data):
    findings = diagnose(data).findings
    return (findings[0].cause, findings[0].line) if findings else None


def with_answers(logs):
    cleaned = [clean_lines(log.rstrip("\n").encode()) for log in logs]
    return [(lines, answer("\n".join(lines).encode())) for lines in cleaned]


def disagreements(form, cases):
    for lines, expected in cases:
        data, numbers = form(lines)
        found = answer(data)
        if expected and found and numbers:
            first, following = numbers[expected[1] - 1 : expected[1] + 1]
            is_right = found[0] == expected[0] and first <= found[1] < max(following, first + 1)
        else:
            is_right = found == expected
        if not is_right:
            yield expected, found, data


@pytest.fixture(scope="module")
def cases():
    rows = [line for path in sorted(CASES.glob("*.jsonl")) for line in path.read_bytes().splitlines()]
    logs = [case["log"] for case in map(json.loads, filter(None, rows)) if "log" in case]
    sample = with_answers([OWN_LOG, *random.Random(5).sample(logs, min(SAMPLE, len(logs)))])
    assert sample[0][1][1] == 4
    return sample


@pytest.mark.parametrize("name", FORMS)
def test_a_form_changes_nothing(name, cases):
    if name in ("code page", "utf-16 without a mark"):  # these hold Western letters only
        cases = [case for case in cases if max("".join(case[0])) < "\u3000"]
    assert list(disagreements(FORMS[name], cases)) == []


@pytest.mark.parametrize("name", WRAPPINGS)
def test_wrapping_seldom_changes_anything(name, cases):
    form, share = WRAPPINGS[name]
    assert len(list(disagreements(form, cases))) <= (1 - share) * len(cases)


@pytest.mark.parametrize("name", ["powershell", "actions", "gzip", "docker json", "notebook"])
def test_a_form_changes_nothing_deep_in_a_long_log(name):
    filler = [f"Compiling unit {n} of the long build" for n in range(9000)]
    cases = with_answers(["\n".join([*filler, OWN_LOG, *filler[:1000]])])
    assert cases[0][1][1] == 9004
    assert [found for _, found, _ in disagreements(FORMS[name], cases)] == []


@pytest.mark.parametrize(
    ("text", "page"),
    [
        ("'bazel' 不是内部或外部命令，也不是可运行的程序", "gbk"),
        ("ImportError: DLL load failed while importing _C: 找不到指定的模块。", "gbk"),
        ('"bazel" не является внутренней или внешней', "cp866"),
        ("ImportError: DLL load failed: Le module spécifié est introuvable.", "cp850"),
    ],
)
def test_a_message_of_windows_keeps_its_cause_in_its_code_page(text, page):
    assert answer(text.encode())[0]
    assert answer(text.encode(page)) == answer(text.encode())


def test_a_finding_names_its_member(tmp_path):
    (tmp_path / "logs.zip").write_bytes(zipped(OWN_LOG))
    assert diagnose(tmp_path).findings[0].member == "logs.zip/2_Build.txt"
