"""An issue or pull request with its comments, as the policy sees it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from logsense.redact import redact
from logsense.threads.posts import Post


@dataclass(frozen=True, kw_only=True)
class Message:
    text: str
    author: str | None
    time: datetime | None = None

    @property
    def post(self) -> Post:
        return Post(self.text, self.author)


@dataclass(frozen=True, kw_only=True)
class Thread:
    """`messages` are by people, redacted, and start with the opening post under its title."""

    title: str
    url: str
    messages: tuple[Message, ...]
    labels: tuple[str, ...]
    kind: str  # GitHub's issue type
    is_closed: bool
    is_locked: bool
    is_by_a_bot: bool

    @property
    def reporters_messages(self) -> list[Message]:
        opening, *replies = self.messages
        return [opening, *(each for each in replies if each.author and each.author == opening.author)]


def parse_thread(
    issue: Mapping[str, Any], comments: Iterable[Mapping[str, Any]], own: Iterable[int] = ()
) -> Thread:
    """From the API's objects. `own` are the ids of our comments."""
    title, own = issue.get("title") or "", set(own)
    messages = [_message(issue, f"{title}\n\n{issue.get('body') or ''}")]
    said = {_bare(line) for line in messages[0].text.split("\n")}
    for comment in comments:
        lines = (comment.get("body") or "").split("\n")
        # What is quoted from another post, ours included, is not the writer's log.
        kept = [line for line in lines if not (line.startswith(">") and _bare(line) in said)]
        said.update(map(_bare, lines))
        if not _is_bot(comment) and comment.get("id") not in own:
            messages.append(_message(comment, "\n".join(kept)))
    return Thread(
        title=title,
        url=issue.get("html_url") or "",
        messages=tuple(messages),
        labels=tuple(each if isinstance(each, str) else each["name"] for each in issue.get("labels") or ()),
        kind=(issue.get("type") or {}).get("name", ""),
        is_closed=issue.get("state") == "closed",
        is_locked=bool(issue.get("locked")),
        is_by_a_bot=_is_bot(issue),
    )


def _message(source: Mapping[str, Any], text: str) -> Message:
    time = source.get("created_at")
    return Message(
        text=redact(text.replace("\r\n", "\n")),
        author=(source.get("user") or {}).get("login"),
        time=datetime.fromisoformat(time).astimezone() if time else None,
    )


def _is_bot(source: Mapping[str, Any]) -> bool:
    return (source.get("user") or {}).get("type") == "Bot"


def _bare(line: str) -> str:
    return line.lstrip("> ").strip()
