"""Telling a program's source or a manual, which only mention errors, from a log or a bug report."""

import re
import warnings
from collections.abc import Mapping
from itertools import takewhile

from logsense.textrules import load_rules

_LEAST_SHARE_OF_C = 0.85
_LONGEST_LINE = 400


def is_source_code(lines: Mapping[int, str], line_count: int) -> bool:
    head = [text for _, (_, text) in takewhile(_is_consecutive, enumerate(lines.items(), 1))]
    text = "\n".join(head)
    is_whole = len(head) >= line_count
    if _is_python(text, is_whole=is_whole) or _is_c(text):
        return True
    if not is_whole:
        return False
    text = "\n".join(line[:_LONGEST_LINE] for line in head).strip()
    return _is_other_program(text) or _is_manual(text)


def _mark(name: str) -> re.Pattern[str]:
    return load_rules("source-code")[name].regex


def _is_consecutive(pair: tuple[int, tuple[int, str]]) -> bool:
    return pair[0] == pair[1][0]


def _is_python(text: str, *, is_whole: bool) -> bool:
    starts = [found.start() for found in _mark("python-statement").finditer(text)]
    # Of a long input, the last statement may be cut. If it is most of the text, the rest proves nothing.
    if not starts or (not is_whole and 2 * starts[-1] < len(text)):
        return False
    import ast

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            statements = ast.parse(text if is_whole else text[: starts[-1]]).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    # `ImportError: numpy` parses too, as an annotation without a value, and `Killed` as a bare name.
    return bool(statements) and not any(
        (isinstance(s, ast.AnnAssign) and not s.value)
        or (isinstance(s, ast.Expr) and isinstance(s.value, ast.Name) and s.value.id.istitle())
        for s in statements
    )


def _is_c(text: str) -> bool:
    if "#" not in text or not _mark("c-directive").search(text):
        return False
    code = _mark("c-comment").sub("", text)
    lines = [line[-200:] for line in code.split("\n") if line.strip()]
    if not lines or "```" in code or _mark("compiler-message").search(code):
        return False
    is_c = [bool(_mark("c-line").match(line)) for line in lines]
    ends_like_c = lines[-1].lstrip().startswith("#") or lines[-1][-1] in ";})"
    return ends_like_c and is_c[-1] and sum(is_c) >= _LEAST_SHARE_OF_C * len(lines)


def _is_other_program(text: str) -> bool:
    """It opens as a program does, and no output was pasted below: only its strings speak of errors."""
    if not _mark("first-line-of-program").match(text):
        return False
    return not _mark("output").search(_mark("string-or-comment").sub("", text))


def _is_manual(text: str) -> bool:
    """It opens as a document does and teaches, and nobody in it reports a failure of their own."""
    first = text.partition("\n")[0]
    if not (_mark("opening-of-document").match(text) or _mark("topic").match(first)):
        return False
    rules, has_topic = load_rules("manuals"), bool(_mark("topic").search(text))
    signs = sum(bool(rule.regex.search(text)) for rule in rules.values() if rule.kind == "sign")
    teaches = has_topic + signs >= 2 or bool(has_topic and rules["changelog"].regex.search(first))
    return teaches and not rules["own-trouble"].regex.search(text)
