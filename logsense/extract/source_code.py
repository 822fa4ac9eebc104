"""Telling a program's source or a manual, which only mention errors, from a log or a bug report."""

import re
import warnings
from collections.abc import Mapping
from itertools import takewhile

_PYTHON_STATEMENT = re.compile(r"^(?:def \w+\(|class \w+[:(]|import \w|from [\w.]+ import |\w+ = )", re.M)
_C_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(?:include[ \t]*[<\"]|define[ \t]+\w|ifn?def[ \t]+\w)", re.M)
_C_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|//[^\n]*", re.S)
_C_LINE = re.compile(r"\s*#.*|.*[;{}(),\\&|=<>*+]|[\w\s:*&]+:?")
_DIAGNOSTIC = re.compile(r"^\S+?(?::\d+|\(\d+\) ?): (?:fatal )?(?:error|warning|note)\b", re.M)
_LEAST_SHARE_OF_C = 0.85
_LONGEST_LINE = 400

# The next patterns stay uncompiled, since most logs are told from their first line.
_OPENS_A_PROGRAM = r"#!/|package [\w.]+;?$|cmake_minimum_required ?\(|(?:const|let|var) \w+ = |use \w+::"
_STRING_OR_COMMENT = r"""(?m)"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(?:^|\s)(?:#|//).*"""
_OUTPUT = (
    r"(?i)(?:error|exception)\b(?::| while)|traceback|fault\b|killed|abort|failed|not found|no such"
    r"|denied|```"
)

_TITLE = r"#{1,3} \w|<(?:!doctype html|html|h1)|[^\n]{3,60}\n(?:={3,}|-{3,})\n"
_SENTENCE = r"[A-Z][a-z]*,?(?: [^\s:]+){4,}[.:]"
_TOPIC = (
    r"(?im)(?:\A|^#{1,4} |<h\d>|^(?=.*\n[=-]{3}))(?:[\w-]+ ){0,2}(?:troubleshooting(?: guide)?"
    r"|faqs?|change ?log"
    r"|frequently asked questions|release notes|diagnostics|(?:known|common) (?:\w+ )?(?:issues"
    r"|errors|problems))"
    r"(?:$|</h)"
)
_SUPPOSES = (
    r"(?im)(?:^ *|\. )(?:if|when|without)\b.{0,80}\b(?:fails?|stops?|see|get|prints?"
    r"|reports?)\b.{0,60}(?::|with)$"
    r"|\b(?:may|might|can) (?:see|get|encounter|fail|print|report)\b"
    r"|\b(?:produces?|gives?|raises?|prints?) an? (?:error|exception|message)(?: such as| like)?:"
    r"|\b(?:a common|a typical|an example) (?:error|failure|message)\b"
)
_EXPLAINS = (
    r"(?im)(?:^ *|\. |<p>)(?:this|that|it|the)(?: error| message)? (?:usually |typically )?"
    r"(?:means|indicates|(?:occurs|happens|appears|is printed|is raised) (?:when|if|because))\b"
    r"|^[#* ]*cause\W{0,4}$"
)
_ADVISES = (
    r"(?im)\bto (?:fix|resolve|solve|avoid) (?:this|it|the)\b|^[#* ]*(?:solution|resolution|fix)\W{0,4}$|^A: "
    r"|(?:^ *|\. |<p>|\| )(?:install|add|set|use|reduce|lower|update|upgrade|make sure|catch"
    r"|pass) (?!\w+ed\b)\S"
    r"|\bwe (?:recommend|suggest)\b|(?:^|, )run `"
)
# Someone speaks of their own trouble, or fills in an issue form.
_REPORTS = (
    r"(?im)^(?!\W{0,4}Q\W|#.*\?$)(?:.*[\s(])?(?:i(?:'\w+)? [a-z]|(?:my|me|our|thanks|anyone|still)\b"
    r"|(?<!tutorial )(?<!guide )we\b(?! (?:recommend|suggest))"
    r"|please\b(?! (?:open|file|report|see|refer|note|make sure)))"
    r"|\b(?:reproduc|repro\b|(?:expected|actual|current) (?:behaviou?r|result|output)|describe the|any idea)"
    r"|^[#* ]*(?:\w+ )?(?:environment|system info\w*|description|summary|bug|logs?|versions?)\W{0,4}$"
)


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


def _is_consecutive(pair: tuple[int, tuple[int, str]]) -> bool:
    return pair[0] == pair[1][0]


def _is_python(text: str, *, is_whole: bool) -> bool:
    starts = [found.start() for found in _PYTHON_STATEMENT.finditer(text)]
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
    if not _C_DIRECTIVE.search(text) or "```" in (code := _C_COMMENT.sub("", text)):
        return False
    lines = [line[-200:] for line in code.split("\n") if line.strip()]
    if not lines or _DIAGNOSTIC.search(code) or not _C_LINE.fullmatch(lines[-1]):
        return False
    ends_like_c = lines[-1].lstrip().startswith("#") or lines[-1][-1] in ";})"
    return ends_like_c and sum(bool(_C_LINE.fullmatch(line)) for line in lines) >= _LEAST_SHARE_OF_C * len(
        lines
    )


def _is_other_program(text: str) -> bool:
    """It opens as a program does, and no output was pasted below: only its strings speak of errors."""
    if not re.match(_OPENS_A_PROGRAM, text, re.M):
        return False
    return not re.search(_OUTPUT, re.sub(_STRING_OR_COMMENT, "", text))


def _is_manual(text: str) -> bool:
    """It opens as a document does and teaches, and nobody in it reports a failure of their own."""
    first = text.partition("\n")[0]
    has_title = bool(re.match(_TITLE, text, re.I))
    if not (has_title or re.match(_SENTENCE, first) or re.match(_TOPIC, first)):
        return False
    has_topic, supposes, explains, advises = (
        bool(re.search(sign, text)) for sign in (_TOPIC, _SUPPOSES, _EXPLAINS, _ADVISES)
    )
    is_history = has_topic and bool(re.search(r"(?i)change ?log|release notes", first))
    teaches = is_history or has_topic + supposes + explains + advises >= 2
    return teaches and not re.search(_REPORTS, text)
