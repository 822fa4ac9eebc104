"""Whose posts count. Someone else's failure, far down a thread, is not what the issue is about."""

from collections.abc import Sequence

from logsense.threads.posts import Post

_EARLY_COMMENTS = 3
_OUR_MARKER = "<!-- logsense"


def is_by_bot(post: Post) -> bool:
    """Bots, ours too, quote key lines and fixes, which would come back as evidence."""
    return (post.author or "").endswith("[bot]") or post.text.startswith(_OUR_MARKER)


def is_by_reporter(posts: Sequence[Post], index: int) -> bool:
    """Where the reporter has no name, the first comments pass for theirs: a log is asked for early on."""
    reporter = posts[0].author
    return posts[index].author == reporter if reporter else index <= _EARLY_COMMENTS


def only_reporters(posts: Sequence[Post]) -> list[Post]:
    """The others' posts are blanked, so that line numbers stay the thread's."""
    return [
        post if is_by_reporter(posts, index) else Post("\n" * post.text.count("\n"))
        for index, post in enumerate(posts)
    ]


def without_quotes(posts: Sequence[Post]) -> list[Post]:
    """What is quoted from an earlier post is not the writer's log, and is blanked."""
    said: set[str] = set()
    result = []
    for post in posts:
        lines = post.text.split("\n")
        own = ["" if line.startswith(">") and _bare(line) in said else line for line in lines]
        result.append(Post("\n".join(own), post.author))
        said.update(map(_bare, lines))
    return result


def _bare(line: str) -> str:
    return line.lstrip("> ").strip()
