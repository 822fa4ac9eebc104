import random

import pytest

from logsense import diagnose
from logsense.extract.scan import scan
from logsense.knowledge.loading import load_database

MESSAGE = "ImportError: libComputeCpp.so: cannot open shared object file: No such file or directory"


def filler(count, seed=0):
    rng = random.Random(seed)
    return [
        f"[{n}] Compiling src/unit_{rng.randrange(10**6)}.cc for the build {'.' * rng.randrange(90)}"
        for n in range(count)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_message_anywhere_in_a_long_log_keeps_its_line(seed):
    lines = filler(15_000, seed)
    at = random.Random(seed).randrange(len(lines))
    lines[at] = MESSAGE.replace("cannot", "\x1b[31mcannot\x1b[0m")
    finding = diagnose("\n".join(lines)).findings[0]
    assert (finding.cause, finding.line) == ("sycl.computecpp-runtime-not-found", at + 1)


def test_kept_lines_have_their_own_numbers_whatever_the_blocks():
    rng = random.Random(5)
    lines = [f"line {n} {'error: x' if rng.random() < 0.02 else ''}".strip() for n in range(1, 3000)]
    for size in (7, 120, 900):
        blocks = [
            "".join(f"{line}\n" for line in lines[i : i + size]).encode() for i in range(0, len(lines), size)
        ]
        digest = scan(blocks, load_database(), head_bytes=200)
        assert digest.line_count == len(lines) > len(digest.lines) or size == 900
        assert all(text == lines[number - 1] for number, text in digest.lines.items())
        assert {n for n, line in enumerate(lines, 1) if "error" in line} <= set(digest.lines)


def test_a_fact_far_after_the_error_counts():
    lines = filler(20_000)
    lines[6000] = "  what():  Missing metadata for __global__ function: _Z3addPf"
    lines[12_000], lines[15_000] = "ROCm version: 2.1", "AMDGPU ISA: gfx906"
    report = diagnose("\n".join(lines))
    assert (report.findings[0].cause, report.findings[0].alternatives) == ("rocm.hip-late-loaded-kernels", ())
    assert (report.facts["rocm"].line, report.facts["gfx"].line) == (12_001, 15_001)


def test_copies_are_counted_and_not_kept():
    text = f"{MESSAGE}\n" * 20_000
    assert diagnose(text).findings[0].repeats == 20_000
    assert len(scan([text[: len(text) // 10].encode()] * 10, load_database()).lines) < 4000


def test_a_flood_of_different_errors_is_bounded_and_said():
    lines = [
        f"src/a{n % 977}_{n % 31}.cc:{n % 900}:1: error: expected ';' before 'x{n % 991}'"
        for n in range(30_000)
    ]
    lines[17_000] = MESSAGE
    report = diagnose("\n".join(lines))
    assert 17_001 in [finding.line for finding in report.findings]
    assert report.notes


def wrapped(text, width, prefix=""):
    return "\n".join(prefix + text[start : start + width] for start in range(0, len(text), width))


COMMON_WORDS_ONLY = "RuntimeError: CUDA error: out of memory"


@pytest.mark.parametrize(
    "form",
    [
        lambda text: " ".join(f"\x1b[01;31m\x1b[K{word}\x1b[m\x1b[K" for word in text.split()),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace(" ", "&nbsp;"),
        lambda text: text.replace(" ", "   "),
        lambda text: text.replace("out of", "out\r\nof"),
    ],
)
def test_a_message_of_common_words_is_found_however_they_are_parted(form):
    lines = filler(8000)
    lines[4000] = form(COMMON_WORDS_ONLY)
    finding = diagnose("\n".join(lines)).findings[0]
    assert (finding.cause, finding.line) == (diagnose(COMMON_WORDS_ONLY).findings[0].cause, 4001)


def test_a_prefix_inside_a_wrapped_message_does_not_hide_it():
    lines = filler(8000)
    lines[4000:4002] = COMMON_WORDS_ONLY.replace("out of", "out\nof").split("\n")
    finding = diagnose("".join(f"2024-05-01T10:00:00.1234567Z {line}\n" for line in lines)).findings[0]
    assert (finding.cause, finding.line) == (diagnose(COMMON_WORDS_ONLY).findings[0].cause, 4001)


def test_copies_with_changing_clocks_are_counted_and_hide_nothing():
    lines = [f"[{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}] {MESSAGE}" for n in range(12_000)]
    lines[8000] = COMMON_WORDS_ONLY
    repeats = {finding.line: finding.repeats for finding in diagnose("\n".join(lines)).findings}
    assert repeats.pop(8001) == 1
    assert list(repeats.values()) == [11_999]


def test_a_match_among_thousands_of_near_misses_is_found():
    lines = [f"unit_{n % 977}.cc:{n % 900}:{n % 31}: error: 'x' is ambiguous" for n in range(25_000)]
    lines[20_000] = "<kernel>:3:5: error: use of undeclared identifier 'y'"
    assert (
        scan(
            ["\n".join(lines[i : i + 5000]).encode() + b"\n" for i in range(0, 25_000, 5000)], load_database()
        ).lines[20_001]
        == lines[20_000]
    )


def test_a_message_of_several_lines_reads_past_a_joined_one():
    head = "CMake Error at third_party/some/deeply/nested/folder/project/CMakeLists.txt:12 (find_package):"
    body = (
        '  Could not find a package configuration file provided by "Foo" with any of\n  the following names:'
    )
    whole, cut = (diagnose(f"{first}\n{body}\n").findings[0] for first in (head, wrapped(head, 80)))
    assert whole.cause == cut.cause == "cmake.package-not-found"
