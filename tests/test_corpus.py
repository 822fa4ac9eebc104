"""Every labelled case keeps its answer. One marked `miss` is known not to have it yet.

`corpus/known.txt` lists the cases whose right cause is `known`. To refresh it: python -m tests.test_corpus
"""

import json
from pathlib import Path

import pytest

import logsense
from logsense.knowledge.loading import load_database
from logsense.training.cases import read_cases
from logsense.training.judging import judge

CORPUS = Path(__file__).parent.parent / "corpus"
SETS = sorted((CORPUS / "cases").glob("*.jsonl"))
KNOWN = CORPUS / "known.txt"


def outcomes(paths):
    return [judge(case, logsense.diagnose(case.content), load_database()) for case in read_cases(paths)]


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_cases_keep_their_answer(path):
    records = map(json.loads, filter(None, path.read_text("utf-8").split("\n")))
    misses = {record["id"] for record in records if "miss" in record}
    known = set(KNOWN.read_text("utf-8").splitlines())
    judged, problems = outcomes([path]), {}
    for outcome in judged:
        case, report = outcome.case, outcome.report
        failed = [name for name, mark in outcome.marks.items() if not mark and name != "coverage"]
        answer = [(finding.cause, finding.line) for finding in report.findings[:1]]
        if failed and case.id not in misses:
            problems[case.id] = f"wrong {', '.join(failed)}: {answer}, and the label is {case.cause}"
        elif not failed and case.id in misses:
            problems[case.id] = "it passes now: drop its `miss`"
        elif case.id in known and not outcome.marks.get("coverage"):
            problems[case.id] = f"it was known, and is now {report.verdict}: {answer}"
    assert judged
    assert problems == {}


if __name__ == "__main__":
    ids = {outcome.case.id for outcome in outcomes(SETS) if outcome.marks.get("coverage")}
    KNOWN.write_text("".join(f"{each}\n" for each in sorted(ids)), "utf-8")
