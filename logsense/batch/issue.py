"""One issue of a tracker, or one log of a folder."""

from collections.abc import Callable
from dataclasses import dataclass

from logsense.threads.posts import Post

Warn = Callable[[str], None]


@dataclass(frozen=True, kw_only=True)
class Issue:
    """A tracker's issue has `posts`. A log has a `path` instead, and is read when its turn comes."""

    id: str
    place: str  # FILE:LINE, for messages
    title: str = ""
    url: str = ""
    created: str = ""  # as the input spells it
    updated: str = ""
    state: str = ""
    posts: tuple[Post, ...] = ()
    path: str | None = None


@dataclass(frozen=True, kw_only=True)
class LooseComment:
    """From GitHub's list of a repository's comments, which names each one's issue by its address."""

    id: str
    issue_url: str
    created: str
    post: Post
