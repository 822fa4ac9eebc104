import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from logsense import LogsenseError, diagnose
from logsense.extract.masking import mask
from logsense.knowledge.loading import load_database
from logsense.predict.confidence import Rates
from logsense.predict.models import MODEL_FILE, Models, load_models, save_models
from logsense.training import examples, pipeline, tasks
from logsense.training.calibration import fit_rates
from logsense.training.cases import read_cases
from logsense.training.fit_classifier import fit_classifier
from logsense.training.fit_ranker import RankedLog, fit_ranker
from logsense.training.judging import judge
from logsense.training.samples import read_sample
from logsense.training.wordings import wordings_of

CORPUS = Path(__file__).parents[2] / "corpus" / "cases"


@pytest.fixture(scope="module")
def material():
    cases = random.Random(0).sample(read_cases([CORPUS]), 90)
    samples = [s for case in cases if not (s := read_sample(case, load_database())).triage.run.is_whole]
    return pipeline.Material(samples, list(examples.from_samples(samples)), load_database(), seed=0)


def test_the_exported_models_score_as_the_trained_ones(material, tmp_path):
    ranker = fit_ranker([RankedLog(s.case.group, s.rows, s.case.right_lines) for s in material.samples], 0)
    classifier = fit_classifier([lesson.example for lesson in material.lessons], 0)
    save_models(Models(Rates({"holds": (9, 10)}), ranker, classifier), tmp_path)
    loaded = load_models(tmp_path)
    for sample in filter(lambda sample: sample.rows, material.samples[:30]):
        assert loaded.ranker.scores(sample.rows) == pytest.approx(ranker.scores(sample.rows), abs=1e-3)
    for lesson in material.lessons[:30]:
        features = {**lesson.example.features, 12345: 1.0}
        assert loaded.classifier.scores(features) == pytest.approx(classifier.scores(features), abs=1e-4)


def test_a_project_trains_uses_and_measures_its_own_model(material, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(pipeline, "FOLDS", 2)
    tasks.train(material, tmp_path / "a")
    rates = load_models(tmp_path / "a").rates
    save_models(material.fit()._replace(rates=rates), tmp_path / "b")
    assert (tmp_path / "a" / MODEL_FILE).read_bytes() == (tmp_path / "b" / MODEL_FILE).read_bytes()
    assert diagnose("ok\nKeyError: 'a'\n", model=tmp_path / "a").findings[0].line == 2

    (own := tmp_path / "own.jsonl").write_text(json.dumps({"log": "ok\nKeyError: 'a'", "keys": ["KeyError"]}))
    tasks.evaluate_model([own], load_models(tmp_path / "a"), load_database(), tmp_path / "plot.png")
    assert "1.00/1" in capsys.readouterr().out
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_wordings_of_a_pattern():
    assert wordings_of(r"^(?:cannot|unable to) open (?P<file>\S+)\.so(?! now)") == [
        "cannot open .so",
        "unable to open .so",
    ]


def test_folds_keep_a_group_together(material):
    folds = [{sample.case.group for sample in fold} for fold in material.folds(5)]
    assert sum(map(len, folds)) == len({sample.case.group for sample in material.samples})


def test_an_empty_set_and_an_unknown_cause_are_refused(material, tmp_path):
    (tmp_path / "empty.jsonl").touch()
    with pytest.raises(LogsenseError, match="holds no case"):
        read_cases([tmp_path / "empty.jsonl"])
    cases = [replace(sample.case, cause="no.such") for sample in material.samples]
    with pytest.raises(LogsenseError, match=r"no signature is named no\.such"):
        pipeline.gather(cases, load_database(), [], 0)


def test_too_little_data_is_refused(material):
    with pytest.raises(LogsenseError, match="too little data"):
        pipeline.gather([sample.case for sample in material.samples[:3]], load_database(), [], 0)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("{broken", "not JSON"),
        ("[1]", "one JSON object"),
        ('{"keys": ["a"]}', "needs `log`"),
        ('{"log": "x", "keys": "x"}', "list of texts"),
        ('{"log": "x", "keys": ["y"]}', "no line of the log"),
        ('{"log": "x", "spans": [1]}', "`spans`"),
        ('{"file": "gone.log", "keys": ["y"]}', "gone.log"),
    ],
)
def test_a_malformed_case_is_named_by_its_line(tmp_path, line, complaint):
    (path := tmp_path / "set.jsonl").write_text('{"log": "x", "cause": "none"}\n' + line)
    with pytest.raises(LogsenseError, match=f"set.jsonl:2: .*{complaint}"):
        read_cases([path])


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda data: data[:-100], "not a whole"),
        (lambda data: b"", "not a whole"),
        (lambda data: data.replace(b'{"format":2', b'{"format":9', 1), "format 9"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage, complaint):
    (tmp_path / MODEL_FILE).write_bytes(damage((CORPUS.parents[1] / "models" / MODEL_FILE).read_bytes()))
    with pytest.raises(LogsenseError, match=complaint):
        diagnose("x", model=tmp_path)


def test_a_few_lucky_cases_do_not_earn_known():
    assert fit_rates([("holds", True)] * 5).of("holds") < 0.9 <= fit_rates([("holds", True)] * 50).of("holds")


def test_two_sets_that_number_their_cases_alike_lose_none(tmp_path):
    for name, log in (("a", "all well"), ("b", "all fine"), ("c", "all well")):
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"id": 1, "log": log, "cause": "none"}))
    assert [case.content for case in read_cases([tmp_path])] == [b"all well", b"all fine"]


def test_a_right_line_is_no_proof_of_a_cause_that_nobody_labelled(tmp_path):
    log = "OSError: [Errno 28] No space left on device"
    (tmp_path / "a.jsonl").write_text(json.dumps({"log": log, "keys": ["OSError"]}))
    outcome = judge(read_cases([tmp_path])[0], diagnose(log), load_database())
    assert (outcome.marks["line"], outcome.is_right) == (True, None)


def test_nothing_of_a_held_back_case_is_learned(material, monkeypatch):
    held = next(s for s in material.samples if s.key_line and not s.case.is_healthy)
    key_text = mask(held.log.lines[held.key_line])
    lessons = [
        examples.Lesson("of its thread", held.case.group, patterns=frozenset(["jam+ed"])),
        examples.Lesson("what matches its line", patterns=frozenset(["jam+ed"])),
        examples.Lesson("a signature's copy of its line", key_text=key_text),
        examples.Lesson("of another thread", "other", key_text),
    ]
    monkeypatch.setattr(pipeline, "fit_ranker", lambda given, _seed: given)
    monkeypatch.setattr(pipeline, "fit_classifier", lambda given, _seed: given)
    learned = replace(material, lessons=lessons).fit([held])
    assert learned.classifier == ["of another thread"]
    assert learned.ranker and held.case.group not in {log.group for log in learned.ranker}
