import io
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

import logsense
from logsense import LogsenseError, Post, diagnose

EXAMPLE = Path(__file__).parent.parent / "docs" / "example.log"
METADATA = "  what():  Missing metadata for __global__ function: _Z3addPf"
NO_LIBRARY = "ImportError: libComputeCpp.so: cannot open shared object file: No such file or directory"


def first(text, **options):
    return diagnose(text, **options).findings[0]


def test_the_example_gets_its_line_cause_facts_and_fix():
    report = diagnose(EXAMPLE)
    finding = report.findings[0]
    assert (report.verdict, finding.cause, finding.line) == ("known", "rocm.hip-late-loaded-kernels", 13)
    assert (report.facts["rocm"].value, report.facts["rocm"].line) == ("2.1", 1)
    assert finding.demangled == "tensorflow::functor::FillPhiloxRandomKernelLaunch<…>"
    assert "2.3" in finding.fix[0].text
    assert len(report.findings) == 1
    assert [each.cause for each in report.harmless] == ["harmless.cpu-instructions"]


def test_other_facts_give_the_other_cause():
    assert first(f"ROCm version: 3.3\nAMDGPU ISA: gfx1010\n{METADATA}").cause == "rocm.gpu-arch-not-in-binary"


def test_without_facts_it_is_likely_and_asks():
    report = diagnose(METADATA)
    finding = report.findings[0]
    assert report.verdict == "likely"
    causes = {finding.cause, *(each.cause for each in finding.alternatives)}
    assert {"rocm.hip-late-loaded-kernels", "rocm.gpu-arch-not-in-binary"} <= causes
    assert any("rocm" in step.run for step in finding.ask)


def test_a_question_is_left_out_when_the_log_answers_it():
    asked = [step.run or "" for step in first(f"AMDGPU ISA: gfx906\n{METADATA}").ask]
    assert asked and not any("rocminfo" in command for command in asked)


def test_env_supplies_missing_facts():
    report = diagnose(METADATA, env="logsense env, format 1\nROCm version: 2.1\nGPU target: gfx906\n")
    assert (report.verdict, report.findings[0].cause) == ("known", "rocm.hip-late-loaded-kernels")
    assert report.facts["rocm"].line is None
    with pytest.raises(LogsenseError, match="format 2"):
        diagnose(METADATA, env="logsense env, format 2\n")


def test_a_fact_belongs_to_its_author():
    posts = [Post(f"AMDGPU ISA: gfx906\n{METADATA}", "a"), Post("ROCm version: 3.3", "b")]
    assert "rocm" not in diagnose(posts).facts
    report = diagnose([*posts, Post("ROCm version: 2.1", "a")])
    assert (report.facts["rocm"].value, report.facts["rocm"].post) == ("2.1", 2)


def test_the_opening_post_comes_first():
    report = diagnose([Post("KeyError: 'name'", "a"), Post(NO_LIBRARY, "b")])
    assert [(f.cause, f.post) for f in report.findings] == [
        ("python.exception", 0),
        ("sycl.computecpp-runtime-not-found", 1),
    ]


def test_repeats_fold_and_wrappers_never_lead():
    text = (
        f"make: *** [a] Error 1\n{NO_LIBRARY}\n\nFailed to load the native TensorFlow runtime.\n{NO_LIBRARY}"
    )
    assert [(f.line, f.repeats) for f in diagnose(text).findings] == [(2, 2)]


def test_a_failure_without_a_cause_still_gets_its_line():
    report = diagnose("step 1 done\nfrob: error: the widget list is stale\nmake: *** [all] Error 2\n")
    assert (report.verdict, report.findings[0].cause, report.findings[0].line) == ("unknown", None, 2)


def test_independent_bazel_actions_are_listed_apart():
    def action(name):
        return (
            f"ERROR: /w/{name}/BUILD:1:11: Compiling {name}/a.cc failed: (Exit 1): gcc failed: "
            f"error executing CppCompile command (from target //{name}:lib) /usr/bin/gcc -c\n"
            f"{name}/a.cc:2:1: error: expected ';' before '}}' token\n\n\n\n"
            f"{name}/a.cc:9:1: error: expected declaration before '}}' token\n"
        )

    report = diagnose(action("x") + action("y") + "ERROR: Build did NOT complete successfully\n")
    assert sorted((f.target, f.action, f.line) for f in report.findings) == [
        ("//x:lib", "Compiling x/a.cc", 2),
        ("//y:lib", "Compiling y/a.cc", 8),
    ]


def test_a_translated_compiler_gets_its_line_and_the_advice():
    finding = first("a.c: In Funktion »main«:\na.c:1:2: Fehler: »x« nicht deklariert\n")
    assert finding.line == 2
    assert any("LC_ALL=C" in (step.run or "") for step in finding.fix)


@pytest.mark.parametrize(
    "text",
    [
        "curl: (28) Connection timed out after 10001 milliseconds\nRetrying in 5 s\nDownload succeeded\n",
        "RuntimeError: CUDA out of memory\nRetrying with a smaller batch\nEpoch 1\nTraining finished.\n",
        "ERROR: Build did NOT complete successfully\nattempt 2 of 3\nINFO: Build completed successfully\n",
        "Traceback (most recent call last):\nValueError: bad\n.\nRan 3 tests in 0.01s\n\nOK\n",
        "test_load: caught expected error: ModuleNotFoundError: No module named 'x'\n",
        f"## Troubleshooting\n\nIf you see this error:\n\n```\n{NO_LIBRARY}\n```\n\nset LD_LIBRARY_PATH.\n",
        f'import os\n\ndef load():\n    """\n    {NO_LIBRARY}\n    """\n',
        "#include <stdio.h>\n/*\nSegmentation fault\n*/\nint main() {\n  return 0;\n}\n",
    ],
)
def test_errors_that_are_survived_expected_or_quoted_are_clean(text):
    assert diagnose(text).verdict == "clean"


def test_a_later_success_does_not_excuse_a_step_that_gave_up():
    text = "a.c:1:1: error: expected ';'\nmake: *** [a] Error 1\nSuccessfully installed six-1.16.0\n"
    assert first(text).line == 1


@pytest.mark.parametrize(
    "rest",
    [
        "Uploading artifacts\nUpload successful\n",
        "Retrying\nRuntimeError: CUDA out of memory\nCleanup done.\n",
        "==== 1 failed in 1s ====\n==== 3 passed in 1s ====\n",
    ],
)
def test_the_success_of_another_step_excuses_nothing(rest):
    assert first("RuntimeError: CUDA out of memory\n" + rest).cause == "gpu.out-of-memory"


def test_a_baseline_sets_aside_what_a_passing_run_prints():
    noise = "10:0{}:00 sh: 1: ccache: not found\n"
    log = noise.format(1) + "frob: error: the widget list is stale\nmake: *** [all] Error 2\n"
    assert [f.line for f in diagnose(log, baseline=noise.format(7)).findings] == [2]
    assert diagnose(log, baseline=log).verdict == "clean"


def test_the_fingerprint_ignores_machine_path_and_day():
    line = "{} /{}/src/a.cc:{}:5: error: expected ';' before 'x'"
    prints = [
        first(line.format(*parts)).fingerprint for parts in (("", "home/a", 3), ("10:11:12", "srv/b/c", 40))
    ]
    assert prints[0] == prints[1] != first("a.cc:3:5: error: expected ')' before 'y'").fingerprint


def test_crashes_are_told_apart_by_their_frames():
    crash = "Program received signal SIGSEGV.\n#0  0x00007ffff7a42428 in {} () from /lib/libx.so"
    assert first(crash.format("parse_header")).fingerprint != first(crash.format("draw_frame")).fingerprint


def test_empty_input_is_clean_and_says_so():
    report = diagnose(b"")
    assert (report.verdict, report.notes) == ("clean", ("The input was empty.",))


def test_a_str_is_never_read_as_a_file():
    report = diagnose(str(EXAMPLE))
    assert not report.findings
    assert "pathlib.Path" in report.notes[0]


def test_a_text_stream_is_refused():
    with pytest.raises(LogsenseError, match="binary mode"):
        diagnose(io.StringIO("x"))


def test_shuffled_and_broken_logs_always_give_a_sound_report():
    rng = random.Random(7)
    pieces = [
        *EXAMPLE.read_text().split(),
        *NO_LIBRARY.split(),
        "\n",
        "\n",
        "\r",
        "\x1b[31m",
        "é",
        "{x}",
        "error:",
    ]
    for _ in range(150):
        text = " ".join(rng.choices(pieces, k=rng.randrange(120)))
        report = diagnose(text)
        assert json.loads(json.dumps(report.to_dict()))["verdict"] == report.verdict
        assert (report.verdict == "clean") == (not report.findings)
        assert all(1 <= f.line <= text.count("\n") + 1 and "\x1b" not in f.text for f in report.findings)


def test_a_diagnosis_imports_nothing_heavy():
    code = "import sys, logsense; logsense.diagnose('KeyError: 1'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "pandas", "sklearn", "scipy", "rich", "httpx"} & set(loaded)


def test_every_public_name_exists():
    assert all(getattr(logsense, name) for name in logsense.__all__)


def test_a_header_name_cannot_add_flags_to_a_command():
    finding = first('a.cu(1): error: cannot open source file "x -o -name notes.txt -delete -name y"')
    assert finding.cause == "cc.header-not-found"
    assert not any("-delete" in (step.run or "") for step in finding.fix)


def test_a_long_line_without_a_cause_is_cut_around_its_error():
    assert "widget list is stale" in first("-Iinc " * 400 + "frob: error: the widget list is stale").text


@pytest.mark.parametrize("given", [None, 5, ["KeyError: 1"], [Post(None)]])
def test_input_of_another_type_is_refused(given):
    with pytest.raises(LogsenseError, match="must be text, bytes"):
        diagnose(given)


def test_a_bytearray_is_read_as_bytes():
    assert first(bytearray(NO_LIBRARY.encode())) == first(NO_LIBRARY)


def test_a_log_that_starts_like_python_is_still_a_log():
    assert first("CC = gcc\nCXX = clang\n" + "compiling one more file\n" * 12_000 + NO_LIBRARY).line == 12_003
    assert first("import tensorflow as tf\nKilled\n").line == 2


def test_a_success_in_another_paste_excuses_nothing():
    text = f"```\n{NO_LIBRARY}\n```\nI ran pip again:\n```\nSuccessfully installed six-1.16.0\n```\n"
    assert first(text).line == 2


def test_an_excuse_ends_with_its_post():
    assert first([Post("If you see this error:", "a"), Post(NO_LIBRARY, "b")]).post == 1


def test_a_second_stack_on_the_machine_does_not_change_what_the_log_was_built_for():
    env = "logsense env, format 1\nROCm version: 6.2\n"
    shown = logsense.diagnose("nvcc fatal : Unsupported gpu architecture 'compute_30'", env=env)
    assert shown.facts["backend"].values == ("cuda",)
    assert logsense.diagnose("Segmentation fault (core dumped)", env=env).facts["backend"].values == ("rocm",)
