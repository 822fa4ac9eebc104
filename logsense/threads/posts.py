"""The posts of a thread. A log is the simple case: one post, all of it tool output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from logsense.ingest.patterns import compiled
from logsense.ingest.wording import has_failure_word


@dataclass(frozen=True)
class Post:
    """One post of a thread. Posts by one `author` share their facts; None is someone unknown."""

    text: str
    author: str | None = None


@dataclass(frozen=True)
class PostStart:
    line: int
    author: str | None


_NAME = r"@?(?P<name>[A-Za-z0-9][\w-]{0,38}(?:\[bot\])?)"
_DATE = (
    r"(?:(?:about |over |almost )?(?:\d+|an?) \w+ ago|yesterday|last \w+|\d{4}-\d\d-\d\d"
    r"|(?:on )?(?:[A-Z][a-z]{2,8}\.? \d{1,2}|\d{1,2} [A-Z][a-z]{2,8})(?:,? \d{4})?)"
)
_OPENING = rf"(?:(?:Open|Closed) )?{_NAME} (?:opened|closed)(?: this issue)? {_DATE}"
_HEADERS = (
    (" · ", rf"{_NAME} · (?:\d{{4}}-\d\d-\d\d(?:[T ][\d:]+Z?)?|{_DATE})(?: •.*)?$"),
    (" commented", rf"(?:#+ |\*\*)?{_NAME}(?:\*\*)?(?: \(\w+\))? commented(?: (?:on )?{_DATE}.{{0,40}}|:)$"),
    (" • ", rf" *{_NAME}(?: \(\w+\))? • (?:\d+[mhdy]|{_DATE})(?: • (?:Edited|Newest comment))*$"),  # gh
    ("omment ", rf"(?:#+ |-+ )?Comment (?:\d+ )?(?:by|from) {_NAME}(?:$|[ :,].{{0,40}}$)"),
)
_UNDER_A_NAME = rf"commented {_DATE}|(?:opened |(?=on )){_DATE}(?: · edited.*| •.*)?$"
_ROLES = {"Author", "Contributor", "Collaborator", "Member", "Owner", "Copy link"}
# Names in brackets that belong to a log or a settings file.
_SECTIONS = """info warn warning error debug trace fatal note ok done main default options settings global
    metadata package dependencies build test tests install unit service core user remote env requires project
    general stdout stderr output log server client"""
_LINES_UNDER_A_TITLE = 12


def join_posts(posts: Sequence[Post]) -> tuple[str, list[PostStart]]:
    """One text, with each post on lines of its own, and where each starts."""
    starts, line = [], 1
    for post in posts:
        starts.append(PostStart(line, post.author))
        line += post.text.count("\n") + 1
    return "\n".join(post.text for post in posts), starts


def find_posts(lines: Mapping[int, str]) -> list[PostStart]:
    """Split plain text as well as it can be. The first post always starts at line 1."""
    starts: list[PostStart] = []
    bracketed: list[PostStart] = []
    opener = None
    for number, text in lines.items():
        if not 2 < len(text) < 120:
            continue
        if text[0] == "[":
            if text[-1] == "]" and (name := _bracketed_name(lines, number)):
                bracketed.append(PostStart(number, name))
        elif start := _start(lines, number, text):
            starts.append(start)
        elif not opener and " opened " in text and (opening := compiled(_OPENING).match(text)):
            opener = PostStart(number, opening["name"])
    if not starts and _is_conversation(lines, bracketed):
        starts = bracketed
    starts.sort(key=lambda start: start.line)
    if starts and _is_opening_post(lines, starts[0], opener):
        return [PostStart(1, starts[0].author), *starts[1:]]
    return [PostStart(1, opener.author if opener else None), *starts]


def _start(lines: Mapping[int, str], number: int, text: str) -> PostStart | None:
    for clue, pattern in _HEADERS:
        if clue in text and (header := compiled(pattern).match(text)):
            return PostStart(number, header["name"])
    if text.startswith("author:\t") and lines.get(number + 1, "").startswith(("association:", "labels:")):
        return PostStart(number, text.partition("\t")[2])  # gh issue view --comments, piped
    # A page that was copied from a browser has the name on a line of its own.
    if text == "commented":
        text += " " + lines.get(number + 1, "")[:20]
    if text.startswith(("commented ", "opened ", "on ")) and compiled(_UNDER_A_NAME).match(text):
        for above in range(number - 1, number - 4, -1):
            if (name := lines.get(above, "")) and name not in _ROLES:
                author = compiled(rf"(?:\S+ )?{_NAME}$").match(name)
                return PostStart(above, author["name"]) if author else None
    return None


def _bracketed_name(lines: Mapping[int, str], number: int) -> str | None:
    if lines.get(number - 1) or not (header := compiled(rf"\[{_NAME}\]$").match(lines[number])):
        return None
    name = header["name"]
    if name.isdigit() or name.isupper() or name.lower() in _SECTIONS.split():
        return None
    return None if compiled(r"[\w.-]+ ?=").match(_first_text(lines, number)) else name


def _first_text(lines: Mapping[int, str], header: int) -> str:
    return lines.get(header + 1) or lines.get(header + 2, "")


def _is_conversation(lines: Mapping[int, str], starts: list[PostStart]) -> bool:
    """A name in brackets may be anything, so most posts have to open with a sentence."""
    sentence = compiled(r"(?:\b[A-Za-z']+[,.]? ){3}|^(?:Thanks|Hi|Hello|Same)\b")
    spoken = sum(bool(sentence.search(_first_text(lines, start.line))) for start in starts)
    return len(starts) >= 2 and spoken * 2 >= len(starts)


def _is_opening_post(lines: Mapping[int, str], first: PostStart, opener: PostStart | None) -> bool:
    """Whether only a title and a page's furniture stand above the first header."""
    above = [text for number, text in lines.items() if number < first.line and text]
    if opener and opener.author != first.author:
        return False
    title = next((i for i, text in enumerate(above) if compiled(r"(?:^| )#\d+$").search(text)), None)
    below_title = above[(title or 0) + 1 :]
    return len(below_title) <= _LINES_UNDER_A_TITLE and not any(map(has_failure_word, below_title))
