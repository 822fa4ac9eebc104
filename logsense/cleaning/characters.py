"""Typographic and escaped characters, back to the plain ones that a tool's message is written in."""

import re

from logsense.ingest.patterns import compiled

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


def plain_characters(text: str) -> str:
    for odd, plain in _PLAIN.items():
        if odd in text:
            text = text.replace(odd, plain)
    return text


def resolve_entities(text: str) -> str:
    return compiled(_ENTITY).sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    from html import unescape

    name = entity[1]
    return "\x1b" if name.lower() in ("#27", "#x1b") else unescape(f"&{name};").replace("\n", " ")
