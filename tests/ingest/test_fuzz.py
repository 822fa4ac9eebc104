"""Seeded fuzzing. LOGSENSE_FUZZ multiplies the number of rounds."""

import bz2
import contextlib
import gzip
import json
import lzma
import os
import random
import re
import zipfile

import zstandard

from logsense.cleaning.lines import clean_lines
from logsense.errors import InputError
from logsense.threads.posts import find_posts

SCALE = int(os.environ.get("LOGSENSE_FUZZ", "1"))
UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
LOG = b"Building\na.cc:1:2: error: it broke\n" * 3
FRAGMENTS = [
    *(
        "\n",
        "\n",
        "\n",
        "\r",
        "\b",
        " ",
        "   ",
        "\t",
        "\0",
        "\x1b",
        "\x1b[",
        "\x1b]",
        "\x07",
        "[0m",
        "1G",
        "\x9b",
    ),
    *(
        "&#10;",
        "&#27;",
        "&#x202e;",
        "&#xd800;",
        "&#13;",
        "&",
        ";",
        "\u202e",
        "\u2028",
        "é",
        "错误",
        "‘",
        "'",
        "(",
    ),
    *("> ", "#1 0.123 ", "0: ", "[1] ", "1.234 ", "web | ", "2025-01-02T03:04:05Z", "03:04:05 ", "##[error]"),
    *("error: ", "of the", "x" * 40, "y" * 80, "not ", "-", "/", ")", "  ╰─> [1 lines of output]", "[ann]"),
    *("commented", "ann commented 2 days ago", "ERROR:", " " * 80),
]


def test_cleaning_keeps_the_line_count_and_lets_no_control_code_through():
    rng = random.Random(1)
    for _ in range(3000 * SCALE):
        raw = "".join(rng.choices(FRAGMENTS, k=rng.randrange(30))).encode()
        if rng.random() < 0.2:
            raw = mutate(rng, raw + b" ")
        lines = clean_lines(raw)
        assert len(lines) == raw.count(b"\n") + 1, raw
        assert not UNSAFE.search("".join(lines)), raw
        starts = [start.line for start in find_posts(dict(enumerate(lines, 1)))]
        assert starts[0] == 1 and starts == sorted(set(starts)), raw


def mutate(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        action = rng.randrange(8)
        if action == 0:
            del data[at:]
        elif action == 1:
            del data[at : at + rng.randint(1, 9)]
        elif action == 2:
            data[at:at] = data[rng.randrange(len(data) + 1) :][:20]
        else:
            data[at : at + 1] = bytes([rng.choice([0, 1, 255, *b'"[]{}\\', rng.randrange(256)])])
    return bytes(data)


def test_a_damaged_file_is_read_or_clearly_refused(read, make_zip, make_tar):
    files = {"a.log": LOG, "é" * 60: gzip.compress(LOG, mtime=0)}
    output = {"text": ["a\n", 'b "c"\n'], "ename": "E", "evalue": "v", "traceback": ["t"]}
    records = [{"log": "a\nb"}, {"MESSAGE": [97]}, {"id": {"progress": {}}, "progress": {"stderr": "x"}}]
    samples = [
        *(
            make_zip(files, method)
            for method in (0, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
        ),
        make_tar(files)[:3072],
        gzip.compress(make_zip(files), mtime=0),
        bz2.compress(LOG),
        lzma.compress(LOG, preset=0),
        zstandard.compress(LOG),
        LOG.decode().encode("utf-16"),
        json.dumps({"cells": [{"cell_type": "code", "outputs": [output]}]}, indent=1).encode(),
        "\n".join(map(json.dumps, records)).encode(),
    ]
    rng, lines_read = random.Random(2), 0
    for _ in range(2000 * SCALE):
        data = mutate(rng, rng.choice(samples))
        with contextlib.suppress(InputError):
            result = read(data, pipe=rng.random() < 0.5)
            lines_read += len(result.lines)
            assert not UNSAFE.search("".join([*result.notes, *(name or "" for name, _, _ in result.lines)]))
    assert lines_read


def test_any_json_value_is_read(read):
    rng = random.Random(3)
    keys = ["id", "log", "MESSAGE", "progress", "stderr", "error", "level", "finished", "failureDetail", "x"]

    def value(depth):
        kind = rng.randrange(4) if depth < 4 else 3
        if kind == 0:
            return [value(depth + 1) for _ in range(rng.randrange(3))]
        if kind < 3:
            return {rng.choice(keys): value(depth + 1) for _ in range(rng.randrange(3))}
        return rng.choice([None, True, 7, -1, 1e99, "", "a\nb", "\ud800", '{"log":"x"}'])

    records = [json.dumps({rng.choice(keys): value(0) for _ in range(3)}) for _ in range(1000 * SCALE)]
    records += ['{"log":' * 5000 + "1" + "}" * 5000, '{"log":' + "9" * 5000 + "}", '{"log":"end"}']
    assert read("\n".join(records).encode()).lines[-1] == (None, len(records), "end")
