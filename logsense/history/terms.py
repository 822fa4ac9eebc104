"""What a past issue and a new failure are compared by: words, key lines, fingerprints and facts."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from logsense.report import Report

Terms = dict[str, dict[str, int]]  # by field: how often each term occurs

WEIGHTS = {"title": 1.0, "body": 1.0, "comments": 1.5, "key": 0.5, "identity": 0.5, "facts": 0.25}
LONGEST_TEXT = 30_000
_KEY_LINES = 3

_LINK = re.compile(r"https?://\S+|#\d+")
_WORD = re.compile(r"\w+(?:\.\d+)*")
_PART = re.compile(r"[a-z]{2,}|\d{3,}")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ation|ing|ed|es|s|e)$")
_PERSON = re.compile(r"\b(?:I|[Mm]y|[Hh]ello|[Hh]i|[Tt]hanks)[ ,'!]|^(?:##+ |```|\*\*)", re.MULTILINE)
_FILLERS = """the and for this that with not you have are was but can from it is to of in on my as be an or if
    at so we do"""
_STOP_WORDS = frozenset(_FILLERS.split())


def terms_of(text: str, report: Report, *, title: str | None = None, comments: str = "") -> Terms:
    """Without a title, a person's first line stands for one, and in a bare log the key line does."""
    text = shortened(text)
    if title is None:
        first, _, rest = text.strip().partition("\n")
        if not report.findings or rest.startswith("\n") or _PERSON.search(text):
            title, text = first, rest
        else:
            title = report.findings[0].text
    identity = [f"fingerprint={finding.fingerprint}" for finding in report.findings]
    identity += [f"cause={finding.cause}" for finding in report.findings if finding.is_specific]
    facts = (
        f"{name}={'.'.join(value.split('.')[:2])}"
        for name, fact in report.facts.items()
        for value in fact.values or (fact.value,)
    )
    return {
        "title": _words(title),
        "body": _words(text),
        "comments": _words(shortened(comments)),
        "key": _words("\n".join(finding.text for finding in report.findings[:_KEY_LINES])),
        "identity": dict.fromkeys(identity, 1),
        "facts": dict.fromkeys(facts, 1),
    }


def shortened(text: str) -> str:
    """The start of a long text, which has the setup, and its end, which has the outcome."""
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else f"{text[: half - 1]}\n{text[-half:]}"


def root_idf(issues_with_term: int, issues: int) -> float:
    """The root of the inverse document frequency, since both sides of a product carry it."""
    return math.sqrt(math.log((max(1, issues) + 1) / (max(1, issues_with_term) + 0.5)))


def vector(terms: Terms, idf_of: Callable[[str], float], most: int) -> dict[str, float]:
    """The `most` heaviest terms, at length one. Each field is scaled first, or a long log drowns a title."""
    total: dict[str, float] = {}
    for field, counts in terms.items():
        weights = {term: (1 + math.log(count)) * idf_of(term) for term, count in counts.items()}
        for term, weight in _scaled(weights, WEIGHTS[field]):
            total[term] = total.get(term, 0.0) + weight
    heaviest = sorted(total, key=total.__getitem__, reverse=True)[:most]
    return dict(_scaled({term: total[term] for term in heaviest}, 1.0))


def _scaled(weights: Mapping[str, float], length: float) -> Iterable[tuple[str, float]]:
    factor = length / (math.hypot(*weights.values()) or 1.0)
    return ((term, weight * factor) for term, weight in weights.items())


def _words(text: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word, count in Counter(_WORD.findall(_LINK.sub(" ", text.lower()))).items():
        if 1 < len(word) < 50 and word not in _STOP_WORDS:
            for form in _forms(word):
                counts[form] = counts.get(form, 0) + count
    return counts


@lru_cache(maxsize=1 << 16)
def _forms(word: str) -> tuple[str, ...]:
    """`rx6800` also counts as `rx` and `6800`, and `crashes` as `crash`."""
    parts = [] if "." in word else [part for part in _PART.findall(word) if part != word]
    return tuple(_ENDING.sub("", form) for form in (word, *parts))
