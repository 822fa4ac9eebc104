"""Secrets and home folders out of text."""

import re
from collections.abc import Callable

from logsense.textrules import load_rules

_HIDDEN = "[redacted]"


def redact(text: str) -> str:
    """The text with `[redacted]` for each secret and `USER` for the name in a home folder.

    Lines keep their numbers, and redacting twice changes nothing more.
    """
    for rule in load_rules("secrets").values():
        if rule.kind:
            text = rule.regex.sub(_REPLACEMENTS[rule.kind], text)
    return text


def _put(match: re.Match[str], replacement: str) -> str:
    start, end = match.span("secret")
    return match.string[match.start() : start] + replacement + match.string[end : match.end()]


def _hide(match: re.Match[str]) -> str:
    return _put(match, _HIDDEN)


def _password(match: re.Match[str]) -> str:
    is_placeholder = load_rules("secrets")["placeholder"].regex.match(match["secret"])
    return match[0] if is_placeholder else _hide(match)


def _named_key(match: re.Match[str]) -> str:
    """Compilers and models have tokens and keys too, so the value or the name has to look the part."""
    name, value = match["name"].lower(), match["secret"]
    is_variable = match["name"].isupper() and match["sign"] == "="
    if value.isdigit() or value.startswith(("/", "~", "./")):
        return match[0]
    if name in ("_key", "_pass"):  # cache_key, lowering_pass
        before = match.string[max(0, match.start() - 5) : match.start()]
        is_secret = is_variable and before != "CACHE" and len(value) >= 6
    else:
        is_random = len(value) >= 8 and re.fullmatch(r"[\w.~+/=:%-]+", value) and re.search(r"\d", value)
        is_given_key = name.endswith("key") and match["sign"] == "="
        is_secret = is_variable or is_given_key or bool(is_random) or len(value) >= 24
    return _password(match) if is_secret else match[0]


def _private_key(match: re.Match[str]) -> str:
    header, body, is_closed = match.groups()
    if is_closed:
        return header + "\n".join(_HIDDEN if line.strip() else line for line in body.split("\n"))
    # A block that was cut off ends at the first line that is not key material.
    lines = body.split("\n")
    for index, line in enumerate(lines):
        lines[index] = re.sub(r"[A-Za-z0-9+/=]{20,}", _HIDDEN, line)
        if index and line.strip() and _HIDDEN not in lines[index]:
            break
    return header + "\n".join(lines)


def _user(match: re.Match[str]) -> str:
    is_shared = match["secret"].lower() in load_rules("secrets")["shared-home"].words
    return match[0] if is_shared else _put(match, "USER")


def _home(match: re.Match[str]) -> str:
    word = re.split(r"[\s\"'(]", match.string[max(0, match.start() - 200) : match.start()])[-1]
    is_web_address = word.startswith(("http://", "https://"))
    return match[0] if is_web_address else _user(match)


_REPLACEMENTS: dict[str, Callable[[re.Match[str]], str]] = {
    "hide": _hide,
    "password": _password,
    "named-key": _named_key,
    "private-key": _private_key,
    "user": _user,
    "home": _home,
}
