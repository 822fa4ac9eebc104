"""The posts of a thread. A log is the simple case: one post, all of it tool output."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from logsense.ingest.failure_words import has_failure_word
from logsense.textrules import Rule, load_rules


@dataclass(frozen=True)
class Post:
    """One post of a thread. Posts by one `author` share their facts; None is someone unknown."""

    text: str
    author: str | None = None


@dataclass(frozen=True)
class PostStart:
    line: int
    author: str | None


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
    opener, rules = None, load_rules("posts")
    opened, headers = rules["opened"], [rule for rule in rules.values() if rule.kind == "header"]
    for number, text in lines.items():
        if not 2 < len(text) < 120:
            continue
        if text[0] == "[":
            if text[-1] == "]" and (name := _bracketed_name(lines, number)):
                bracketed.append(PostStart(number, name))
        elif start := _header(headers, number, text) or _header_on_several_lines(lines, number, text):
            starts.append(start)
        elif not opener and opened.clue in text and (opening := opened.regex.match(text)):
            opener = PostStart(number, opening["name"])
    if not starts and len(bracketed) >= 2 and _is_conversation(lines, bracketed):
        starts = bracketed
    starts.sort(key=lambda start: start.line)
    if starts and _is_opening_post(lines, starts[0], opener):
        return [PostStart(1, starts[0].author), *starts[1:]]
    return [PostStart(1, opener.author if opener else None), *starts]


def _header(rules: list[Rule], number: int, text: str) -> PostStart | None:
    for rule in rules:
        if rule.clue in text and (header := rule.regex.match(text)):
            return PostStart(number, header["name"])
    return None


def _header_on_several_lines(lines: Mapping[int, str], number: int, text: str) -> PostStart | None:
    rules = load_rules("posts")
    if text.startswith("author:\t") and lines.get(number + 1, "").startswith(("association:", "labels:")):
        return PostStart(number, text.partition("\t")[2])  # gh issue view --comments, piped
    # A page that was copied from a browser has the name on a line of its own.
    if text == "commented":
        text += " " + lines.get(number + 1, "")[:20]
    if text.startswith(rules["date-line"].words) and rules["date-line"].regex.match(text):
        for above in range(number - 1, number - 4, -1):
            if (name := lines.get(above, "")) and name not in rules["role-line"].words:
                author = rules["name-line"].regex.match(name)
                return PostStart(above, author["name"]) if author else None
    return None


def _bracketed_name(lines: Mapping[int, str], number: int) -> str | None:
    rule = load_rules("posts")["bracketed"]
    if lines.get(number - 1) or not (header := rule.regex.match(lines[number])):
        return None
    name = header["name"]
    if name.isdigit() or name.isupper() or name.lower() in rule.words:
        return None
    return None if re.match(r"[\w.-]+ ?=", _first_text(lines, number)) else name


def _first_text(lines: Mapping[int, str], header: int) -> str:
    return lines.get(header + 1) or lines.get(header + 2, "")


def _is_conversation(lines: Mapping[int, str], starts: list[PostStart]) -> bool:
    """A name in brackets may be anything, so most posts have to open with a sentence."""
    sentence = re.compile(r"(?:\b[A-Za-z']+[,.]? ){3}|^(?:Thanks|Hi|Hello|Same)\b")
    spoken = sum(bool(sentence.search(_first_text(lines, start.line))) for start in starts)
    return spoken * 2 >= len(starts)


def _is_opening_post(lines: Mapping[int, str], first: PostStart, opener: PostStart | None) -> bool:
    """Whether only a title and a page's menus stand above the first header."""
    above = [text for number, text in lines.items() if number < first.line and text]
    if opener and opener.author != first.author:
        return False
    title = next((i for i, text in enumerate(above) if re.search(r"(?:^| )#\d+$", text)), None)
    below_title = above[(title or 0) + 1 :]
    return len(below_title) <= _LINES_UNDER_A_TITLE and not any(map(has_failure_word, below_title))
