"""What a terminal would have acted on, resolved: escape codes, backspaces and redrawn lines."""

import re

from logsense.ingest.failure_words import has_failure_word

_CONTROL_BYTES = bytes([*range(0x09), *range(0x0B, 0x20), 0x7F])
_ESCAPE = (
    r"\x1b(?:\[[0-?]{0,64}[ -/]{0,2}[@-~]"
    r"|[\]_P^X][^\x07\x1b\n]{0,2048}+(?:\x07|\x1b\\)"  # titles, links and Buildkite's timestamps
    r"|[()*+][0-9A-B]|[78=>DMc\\])"
)
_PROGRESS = r"\d ?%|\d ?/ ?\d|it/s|B/s|ETA|[█━⠀-⣿]|\.\.\.\s*$|^\W*$|^(?:travis_\w+|section_(?:start|end)):"


def resolve_controls(text: str) -> str:
    """The text with no control code but tabs and line feeds."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[(\d{0,3})([CG])", _cursor_move, text)
        text = re.sub(_ESCAPE, "", text)
    if "\b" in text:
        text = re.sub("\b+", lambda run: "\r" if len(run[0]) > 1 else "\b", text)
        text = re.sub("[^\n\r]\b", "", text)
    if "\r" in text:
        lines = [line.strip("\r") for line in text.split("\n")]
        text = "\n".join([_redrawn(line) if "\r" in line else line for line in lines])
    data = text.encode().translate(None, _CONTROL_BYTES)  # many times faster than a pattern
    return re.sub("[\x80-\x9f]", "", data.decode()) if b"\xc2" in data else data.decode()


def remove_visible_codes(text: str) -> str:
    """Colour codes whose escape character was spelled out or lost on the way through a browser."""
    text = re.sub(r"(?:\^\[|[\ufffd␛←]|#x1B|#033|\\u001[bB]|\\x1[bB])\[[\d;]{0,20}[mK]", "", text)
    if re.search(r"\[0?0m(?![\]\d])|\[m\[K", text):
        text = re.sub(r"\??\[(?:\d{1,2}(?:;\d{1,3}){0,5}m(?!\]| ?\d+s)(?:\[K)?|m\[K)", "", text)
    return text


def _cursor_move(code: re.Match[str]) -> str:
    amount = int(code[1] or 1)
    if code[2] == "C":
        return " " * min(amount, 16)
    return "\r" if amount <= 1 else " "


def _redrawn(line: str) -> str:
    """A line that carriage returns drew several times: its complaints, or else its last real text."""
    versions = [version for version in line.split("\r") if version.strip()]
    if len(versions) <= 1:
        return "".join(versions)
    is_progress = re.compile(_PROGRESS).search
    if has_failure_word(line):
        complaints = [version for version in dict.fromkeys(versions) if has_failure_word(version)]
        # A bar may count "0 failed" or fetch "error-chain"; a message may follow a bar on its line.
        messages = [version for version in complaints if not is_progress(version)]
        bars = {_without_numbers(version): version for version in complaints if is_progress(version)}
        last = [] if is_progress(versions[-1]) or versions[-1] in complaints else versions[-1:]
        return " ".join([*messages, *bars.values(), *last])
    return next((version for version in reversed(versions) if not is_progress(version)), versions[-1])


def _without_numbers(text: str) -> str:
    return "".join(filter(str.isalpha, text))
