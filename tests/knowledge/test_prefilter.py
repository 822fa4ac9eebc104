import pickle
import random

import pytest

from logsense import diagnose
from logsense.knowledge import loading
from logsense.knowledge.loosening import least_literals, loosen
from logsense.knowledge.patterns import compiled
from logsense.knowledge.prefilter import Prefilter
from logsense.knowledge.syntax import parse

PIECES = [
    *(
        "a",
        "b",
        " ",
        "é",
        r"\.",
        r"\x61",
        ".",
        r"\w",
        r"\S",
        r"\d",
        r"\W",
        "[ab]",
        "[^a]",
        "[«é]",
        "(?:a|b é)",
    ),
    *("(?i:A)", "(?P<name>1)", "(?=a)", "(?<!b)", r"\b", "$", "(?>ab)", "(?#note)"),
]
REPEATS = ["", "", "", "?", "*", "+", "+?", "{2}", "{,3}", "{1,400}"]


def prefilter_of(*patterns):
    return Prefilter().extended({pattern: loosen(pattern) for pattern in patterns})


@pytest.mark.parametrize("seed", range(3))
def test_the_prefilter_finds_every_line_that_a_pattern_matches(seed):
    rng = random.Random(seed)

    def piece():
        source = rng.choice(PIECES)
        return (
            source if source.startswith(("(?=", "(?<", "(?#", r"\b", "$")) else source + rng.choice(REPEATS)
        )

    patterns = {"".join([piece(), "key", piece(), piece(), "x" + piece()]) for _ in range(120)}
    prefilter, matches = prefilter_of(*patterns), 0
    for _ in range(400):
        text = "{}key{}x{}".format(*("".join(rng.choices("ab1é. «", k=rng.randrange(4))) for _ in range(3)))
        found = prefilter.find(f"\n{' '.join(text.split())}\n".encode())
        matching = {pattern for pattern in patterns if "  " not in text and compiled(pattern).search(text)}
        assert matching <= set(found), text
        matches += len(matching)
    assert matches > 500


def test_the_prefilter_refuses_near_misses_and_reports_a_line_once():
    pattern = r"^\S+: cannot open (?P<file>\S+)"
    assert prefilter_of(pattern).find(b"cannot open a\nx: cannot close b\nx: cannot open file\n") == {
        pattern: [48]
    }


@pytest.mark.parametrize(
    ("pattern", "count"), [(r"\w+: \d", 1), ("[Ee]rr(?:or)?", 3), ("abc|d", 1), ("(?=abc).", 0)]
)
def test_literal_text(pattern, count):
    assert least_literals(parse(pattern)) == count


def test_more_patterns_are_compiled_apart_and_survive_storing():
    first = prefilter_of("alpha")
    both = pickle.loads(pickle.dumps(first.extended({"beta": b"beta"})))
    assert [part.patterns for part in both.parts] == [["alpha"], ["beta"]]
    assert both.find(b"beta alpha beta") == {"alpha": [10], "beta": [4, 15]}


def test_an_index_that_does_not_load_is_made_again_in_the_cache(tmp_path, monkeypatch):
    shipped = tmp_path / "signatures"
    (shipped / "app").mkdir(parents=True)
    (shipped / "app/jam.toml").write_text(
        'format = 1\ntitle = "t"\nwhy = "w"\nkind = "setup"\nmatch.pattern = "jammed"'
    )
    (shipped / loading.INDEX_NAME).write_bytes(b"compiled for another processor")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(loading, "_BUILT_IN", shipped)
    monkeypatch.setattr(loading, "IS_CHECKOUT", False)
    assert list(loading._built_in.__wrapped__().causes) == ["app.jam"]
    monkeypatch.setattr(loading, "_compiled", None)
    assert list(loading._built_in.__wrapped__().messages.find(b"it jammed")) == ["jammed"]


def test_an_empty_folder_of_signatures_compiles_nothing(tmp_path):
    assert loading.load_database([tmp_path]) is loading.load_database()


def test_an_alias_keeps_an_earlier_id_and_its_fingerprint(tmp_path):
    def folder(name, files):
        (tmp_path / name).mkdir()
        for file, text in files.items():
            (tmp_path / name / f"{file}.toml").write_text(f"format = 1\n{text}")
        return tmp_path / name

    cause = 'title = "t"\nwhy = "w"\nkind = "setup"\nmatch.pattern = "widget jammed{}"\n'
    before, after = (
        folder("a", {"old": cause.format("")}),
        folder("b", {"new": cause.format("") + 'aliases = "old"'}),
    )
    old, new = (diagnose("widget jammed hard", signatures=[each]).findings[0] for each in (before, after))
    assert (old.cause, new.cause, old.fingerprint) == ("old", "new", new.fingerprint)
    child, off = (
        folder("c", {"kid": cause.format(" hard") + 'parent = "old"'}),
        folder("d", {"old": "disabled = true"}),
    )
    assert diagnose("widget jammed hard", signatures=[after, child]).findings[0].cause == "kid"
    assert diagnose("widget jammed", signatures=[after, off]).verdict == "clean"
