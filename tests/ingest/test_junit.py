import random
from itertools import pairwise

import pytest

from logsense import diagnose
from logsense.errors import InputError
from logsense.ingest.junit import junit_texts

REPORT = """<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="math">
    <testcase classname="app.MathTest" name="parses"><system-out>error: expected</system-out></testcase>
    <testcase classname="app.MathTest" name="later"><skipped/></testcase>
    <testcase classname="app.MathTest" name="adds">
      <failure message="expected:&lt;1&gt;">java.lang.AssertionError: \x1b[1mno\x1b[0m
\tat app.MathTest.adds(MathTest.java:12)</failure>
    </testcase>
  </testsuite>
</testsuites>
"""


@pytest.mark.parametrize("blank", [0, 2])
def test_a_failure_has_the_files_own_line(blank):
    report = diagnose("\n" * blank + REPORT)
    (failure,) = report.tests.failures
    assert (report.tests.passed, report.tests.failed, report.tests.skipped) == (1, 1, 1)
    assert (failure.name, failure.message) == ("app.MathTest.adds", "expected:<1>")
    assert (failure.line, failure.location) == (7 + blank, "MathTest.java:12")
    assert (report.findings[0].line, report.notes) == (7 + blank, ())


def test_a_flaky_test_and_what_passed_tests_print_are_no_failures():
    report = diagnose(REPORT.replace("failure", "flakyFailure"))
    assert (report.verdict, report.tests.passed, report.tests.failed) == ("clean", 2, 0)


@pytest.mark.parametrize("damaged", [REPORT[:-40], REPORT.replace('"math"', "math")])
def test_a_damaged_report_still_shows_its_failure(damaged):
    report = diagnose(damaged)
    assert report.findings[0].line == 7
    assert "damaged" in report.notes[0]


def test_no_entity_is_expanded():
    text = '<!DOCTYPE t [<!ENTITY a "grown">]>\n<testsuite>\n<failure message="&a;"/></testsuite>'
    assert diagnose(text).findings[0].text == '<failure message="&a;"/></testsuite>'


@pytest.mark.parametrize("seed", range(20))
def test_where_the_chunks_end_changes_nothing(seed):
    data = REPORT.replace("\x1b", "é").encode()
    cuts = [0, *sorted(random.Random(seed).sample(range(1, len(data)), 30)), len(data)]
    chunks = [data[start:end] for start, end in pairwise(cuts)]
    assert list(junit_texts(chunks, [])) == list(junit_texts([data], []))


@pytest.mark.parametrize("length", [b"\x50", b"\xb2\x06", b"\x80\x80\x01"])
def test_a_binary_build_event_file_names_the_json_flag(length):
    with pytest.raises(InputError, match="--build_event_json_file"):
        diagnose(length + b"\x0a\x02\x1a\x00\x12\x02\x12\x00" + b"build --keep_going //...\n" * 9)
