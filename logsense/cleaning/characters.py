"""Typographic and escaped characters, back to the plain ones that a tool's message is written in."""

import re
from functools import cache

from logsense.textrules import load_rules

_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_INVISIBLE = "\xad\u200b\u200c\u200d\u2060\ufeff"
_PLAIN = {
    **dict.fromkeys("‘’‚‛", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u200a\u2028\u2029\u202f\u3000", " "),
    **dict.fromkeys("\u2010\u2011\u2212", "-"),
    **dict.fromkeys(_DIRECTION_MARKS + _INVISIBLE, ""),
    # UTF-8 quotes that a Windows console or editor took for its own code page.
    **dict.fromkeys(("â€˜", "â€™", "ΓÇÿ", "ΓÇÖ", "ÔÇÿ", "ÔÇÖ"), "'"),
}
_ENTITY = r"&(?:amp;){0,2}(amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|#\d{1,6}|#[xX][0-9a-fA-F]{1,5});"
# A lost character between words is nearly always a curly quote of an old code page.
_LOST_QUOTE = r"\ufffd(?<![^\0-\x7f]\ufffd)(?![^\0-\x7f])(?:(?<![A-Za-z].)|(?![A-Za-z])|(?=[st]\b))"
# Without its NULs, UTF-16 that has no byte order mark is plain text but for these, in either byte order.
_UTF16_QUOTES = r"\x18 ([^\x18\x19\n]*)\x19 | \x18([^\x18\x19\n]*) \x19"


def plain_characters(text: str) -> str:
    for odd, plain in _PLAIN.items():
        if odd in text:
            text = text.replace(odd, plain)
    return text


def restore_lost_characters(text: str) -> str:
    """Those that signatures depend on, in text that was not UTF-8."""
    for garbled, phrase in _garbled_phrases().items():
        text = text.replace(garbled, phrase)
    return re.sub(_LOST_QUOTE, "'", text)


def restore_utf16_quotes(text: str) -> str:
    return re.sub(_UTF16_QUOTES, r"'\1\2'", text)


@cache
def _garbled_phrases() -> dict[str, str]:
    return {
        phrase.encode(page).decode(errors="replace"): phrase
        for page, rule in load_rules("garbled").items()
        for phrase in rule.words
    }


def resolve_entities(text: str) -> str:
    return re.sub(_ENTITY, _character, text)


def _character(entity: re.Match[str]) -> str:
    from html import unescape

    name = entity[1]
    return "\x1b" if name.lower() in ("#27", "#x1b") else unescape(f"&{name};").replace("\n", " ")
