"""Strangers' text as GitHub Markdown that does nothing: no markup, mention, back-link or secret."""

import re
from collections.abc import Iterable

from logsense.redact import redact
from logsense.render.phrases import printable

_LONGEST = 1000
# GitHub finds mentions and references after it has parsed the Markdown, so a backslash does not stop
# them. It leaves code alone.
_LIVE = re.compile(r"@|#\d|gh-\d|://|www\.|::|:[\w+-]+:|\$|`", re.IGNORECASE)
_CODE_OR_WORD = re.compile(r"(?<!\S)([(\"']?)`([^`]+)`([.,;:!?)\"']*)(?!\S)|\S+")
_MARKUP = re.compile(r"[\\*\[\]<>&|~#]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=])")
_ADDRESS = re.compile(r"https?://(?P<host>[A-Za-z0-9.-]+)(?P<path>/[\w./%#?=&+~:,-]*)?", re.ASCII)
_THREAD_PATH = re.compile(r"/[^/]+/[^/]+/(?:issues|pull|discussions|commit)/")


def plain(text: str, longest: int = _LONGEST) -> str:
    """One redacted line. The Actions runner obeys `##[` anywhere in a line."""
    text = printable(redact(text)).replace("##[", "## [")
    return text if len(text) <= longest else text[: longest - 1] + "…"


def code(text: str, longest: int = _LONGEST) -> str:
    return _span(plain(text, longest).strip())


def prose(text: str) -> str:
    """A sentence, which may hold values from a log. Only its `code spans` stay markup."""
    return _BLOCK_START.sub(r"\1\\\2", _CODE_OR_WORD.sub(_word, " ".join(plain(text).split())))


def fence(lines: Iterable[str], language: str = "text") -> str:
    rows = [plain(line).rstrip() for line in lines]
    rows = [f"· {row}" if row.lstrip().startswith("::") else row for row in rows]  # a workflow command
    ticks = "`" * max(3, _longest_run("\n".join(rows)) + 1)
    return "\n".join([ticks + language, *rows, ticks])


def link(url: str, label: str = "") -> str:
    """A link that leaves no mark on the thread it points to, or else the address as code."""
    if not (address := _ADDRESS.fullmatch(url)):
        return f"{prose(label)} {code(url)}".strip()
    host, path = address["host"], address["path"] or ""
    if _THREAD_PATH.match(path):
        if host.lower() not in ("github.com", "www.github.com"):  # Enterprise has no such redirect
            return f"{prose(label)} {code(url)}".strip()
        url = f"https://redirect.github.com{path}"
    return f"[{prose(label or host + path.partition('#')[0])}]({url})"


def _word(match: re.Match[str]) -> str:
    if match[2]:
        return match[1] + _span(match[2].strip()) + match[3]
    if _LIVE.search(match[0]):
        word = match[0].rstrip(".,;")
        return _span(word) + match[0][len(word) :]
    return _MARKUP.sub(r"\\\g<0>", match[0])


def _span(text: str) -> str:
    ticks, pad = "`" * (_longest_run(text) + 1), " " * ("`" in text)
    return f"{ticks}{pad}{text}{pad}{ticks}" if text else ""


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
