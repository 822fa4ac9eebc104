import textwrap

import pytest

from logsense.cleaning.lines import clean_lines
from logsense.cleaning.prefixes import label_of

LOG = [
    "Traceback (most recent call last):",
    '  File "/home/dev/train.py", line 3, in <module>',
    "    import tensorflow",
    "",
    "2024-01-17 08:21:49.120154: F tensorflow/core/a.cc:35] Check failed",
    "ImportError: libcudart.so.11.0: cannot open shared object file: No such file or directory",
]
ERROR = "a.cc:1:2: error: 'c' is <unknown>"


def clean(lines):
    return clean_lines("\n".join(lines).encode())


@pytest.mark.parametrize(
    "prefix",
    [
        "2025-01-02T03:04:05.1234567Z ",
        "build (ubuntu, 3.11)\tRun tests\t2025-01-02T03:04:05.1234567Z ",
        "2025-01-02T03:04:05.123456Z 01E ",
        "2025-01-02T03:04:05.123456Z 00O+",
        "2025-01-02T03:04:05.123456789+01:00 stderr F ",
        "[2025-01-02T03:04:05.123Z] ",
        "03:04:05 ",
        "03:04:05  ",
        "\x1b_bk;t=1735787045123\x07",
        "#12 34.56 ",
        "34.56 ",
        "web_1  | ",
        "\x1b[36mmy-app-1  |\x1b[0m ",
        "trainer  | ",
        "[pod/train-7d9f/main] ",
        "Jan  2 03:04:05 host1 python3[812]: ",
        "Jan 02 03:04:05 host1 kernel: [   12.345678] ",
        "2025-01-02T03:04:05+0000 host1 run.sh[812]: ",
        "[Thu Jan  2 03:04:05 2025] ",
        "[1,4]<stderr>:",
        "[rank3]: ",
        "[default0]:[rank0]: ",
        "[3] ",
        " 3: ",
        "(Worker_TP0 pid=812) ",
        "> ",
        "> > ",
        "    ",
        "> 2025-01-02T03:04:05.1234567Z #8 1.234 [rank0]: ",
    ],
)
def test_prefixes_go_and_the_tool_s_own_stay(prefix):
    assert clean([prefix + line for line in LOG]) == LOG


@pytest.mark.parametrize(
    "raw",
    [
        "\x1b[1ma.cc:1:2: \x1b[31mer\x1b[Kror:\x1b(B\x1b[m 'c' is <unknown>\r",
        "\x1b]8;;https://example.com\x1b\\a.cc\x1b]8;;\x1b\\:1:2: error: 'c' is <unknown>",
        "a.cc:1:2:\xa0error: ‘c’ is\u202e &lt;unknown&gt;\x00\x9b",
        "a.cc:1:2: error: &#39;c&#x27; is &amp;lt;unknown&amp;gt;",
        "a.cc:1:2: error: ΓÇÿcΓÇÖ is <unknown>",
        "\ufffd[1ma.cc:1:2: ^[[31merror:[0m 'c' is <unknown>",
        "a.cc:1:2: e\berror: 'c' is <unknown>",
        f" 10%\r 50%\r{ERROR}",
        f" 10%\r{ERROR}\r 90%",
        f"Working\x1b[2K\x1b[1G{ERROR}",
        f"1/9 [=>..]\b\b\b\b{ERROR}",
        f" 50%|██  | 5/10 [00:01<00:01,  3.1it/s]{ERROR}",
        f"section_start:1735787045:build\r\x1b[0K{ERROR}",
        f"##[error]{ERROR}",
    ],
)
def test_a_message_comes_out_as_the_tool_wrote_it(raw):
    assert clean(["", raw, "next"]) == ["", ERROR, "next"]


@pytest.mark.parametrize(
    ("prefix", "label"),
    [
        ("[rank3]: ", "rank3"),
        ("[1,4]<stderr>:", "1,4"),
        ("2025-01-02T03:04:05.1Z #12 34.56 ", "#12"),
        ("\x1b[36m(Worker pid=812)\x1b[0m ", "Worker pid=812"),
        ("03:04:05  #12 34.56 [rank3]: ", "rank3"),
        ("web-1  | ", "web-1"),
        ("2025-01-02T03:04:05.1Z ", None),
        ("3: ", None),
        ("", None),
    ],
)
def test_the_innermost_label_is_given(prefix, label):
    assert label_of(prefix + ERROR) == label


def test_broken_bytes_spoil_only_themselves():
    assert clean_lines(b"\xe2\x80\x98c\xe2\x80\x99 \x93d\x94 a\xffb\nok") == ["'c' 'd' a\ufffdb", "ok"]


def test_annotations_stay_errors():
    assert clean(["2025-01-02T03:04:05.1Z ##[error]It broke.", "::error file=a::So did this."]) == [
        "Error: It broke.",
        "Error: So did this.",
    ]


def test_pip_s_margin_goes():
    top = ["Collecting a", "  ╰─> [6 lines of output]"]
    assert clean([*top, *("      " + line for line in LOG), "  note: x"]) == [*top, *LOG, "  note: x"]


@pytest.mark.parametrize(
    "text",
    [
        "a.cc:2:3: error: x\n    2 | int a;\n      |   ^\n10 | b\n11 | c",
        "ld.lld: error: undefined symbol: f\n>>> referenced by a.cc\n>>> a.o:(main)",
        "#0  0x00007f in raise ()\n#1  0x00007e in abort ()",
        "stack backtrace:\n  0: rust_begin_unwind\n  1: core::panicking::panic\n  2: main",
        "$ ./a\n[1]    11952 abort (core dumped)  ./a\n[ 73%] Building\n[1 / 3] Compiling",
        "    def test():\n>       assert fail()\nE       assert False",
        "E0102 03:04:05.123456 812 a.cc:1] x\n[host1:00812] *** Process received signal ***",
        "name | value |\nname | 1     |\nname | 2     |",
        "if (a &amp_x; && b) took [10m] or [0m 3s]",
        ": && /usr/bin/cc CMakeFiles/x.dir/home/dev/lab/src/cl.c.o -o x   && :\n/usr/bin/ld: a.o: in `main':",
        "\n".join(f"Compiling tensorflow/core/kernels/op_{n}.cc".ljust(80, ".") for n in range(9)),
        "=" * 80 + "\nsummary\n" + "-" * 80 + "\nall passed",
        "gcc -c -O2 " + "-I/usr/include ".ljust(65, "x") + " a.c\nerror: no input files",
    ],
)
def test_ordinary_output_is_left_alone(text):
    assert clean([text]) == text.split("\n")


LONG = [
    "ERROR: /home/dev/tensorflow/core/kernels/BUILD:12:1: undeclared inclusion(s) in rule '//core:ops': "
    "this rule is missing dependency declarations for the following files included by 'core/ops.cc':",
    "  '/usr/include/stdc-predef.h'",
    "ImportError: /home/dev/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so: cannot open shared "
    "object file: No such file or directory",
]


def hard_wrap(line, width):
    return [line[start : start + width] for start in range(0, len(line), width)]


@pytest.mark.parametrize("wrap", [hard_wrap, textwrap.wrap])
@pytest.mark.parametrize("width", [80, 93, 120])
@pytest.mark.parametrize("prefix", ["", "[rank0]: "])
def test_wrapped_lines_are_joined_onto_their_first(wrap, width, prefix):
    pieces = [wrap(line, width) for line in LONG]
    expected = [
        text for line, part in zip(LONG, pieces, strict=True) for text in [line] + [""] * len(part[1:])
    ]
    assert clean([prefix + piece for part in pieces for piece in part]) == expected


def test_gnu_quotes_leave_nothing_open_at_a_usual_width():
    lines = [
        "/usr/bin/ld: CMakeFiles/app.dir/app.c.o: in function `main':",
        "app.c:(.text+0x5): undefined reference to `u'",
    ]
    assert clean(lines) == lines


def test_a_terminal_wraps_the_prefix_too():
    pieces = [piece for line in LONG for piece in hard_wrap("web-1  | " + line, 80)]
    assert [line for line in clean(pieces) if line] == LONG


def test_a_wrapped_passage_among_longer_lines():
    prose = "This is what happens whenever I run it. " * 9 + "Why?"
    pieces = hard_wrap(LONG[0], 80)
    assert clean([prose, *pieces, prose]) == [prose, LONG[0], "", "", prose]
