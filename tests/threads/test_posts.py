import pytest

from logsense.threads.posts import Post, PostStart, find_posts, join_posts


def starts(text):
    return [(start.line, start.author) for start in find_posts(dict(enumerate(text.split("\n"), 1)))]


@pytest.mark.parametrize(
    "header",
    [
        "{} · 2019-02-09T10:52:05Z",
        "{} commented 5 years ago",
        "{} commented on Feb 9, 2019 • edited",
        "**{}** commented on 9 Feb 2019",
        "{}\ncommented\n7 years ago Hello",
        "{}\nContributor\ncommented on Feb 9",
        "{}\non Feb 9, 2019 · edited by someone",
        "author:\t{}\nassociation:\tnone",
        "{} (Member) • Feb 9, 2019 • Edited",
        "Comment by {}",
        "[{}]",
    ],
)
def test_header_styles(header):
    body = "\n\nIt stops with this error here.\n\n"
    text = "A title #12\n\n" + header.format("ann") + body + header.format("bo-b") + body
    assert starts(text) == [(1, "ann"), (7 + header.count("\n"), "bo-b")]


def test_an_opening_post_without_a_header_is_nobody_s():
    assert starts("My build\nerror: it broke\n\nbob commented 2 days ago\nSame.") == [(1, None), (4, "bob")]


def test_the_opener_owns_the_text_above_the_first_comment():
    assert starts("Open ann opened 7 years ago\nbob commented 7 years ago\nHi") == [(1, "ann"), (2, "bob")]


@pytest.mark.parametrize(
    "text",
    [
        "[metadata]\nname = a\n\n[options]\nzip_safe = no",
        "[flake8]\nignore = all of the rules\n\n[mypy]\nstrict: true",
        "[INFO]\nthe build has now started\n\n[INFO]\nthe build has now ended",
        "[gpu0]\n0.5\n\n[gpu1]\n0.7",
        "a line that is\ncommented\nout",
    ],
)
def test_a_log_is_one_post(text):
    assert starts(text) == [(1, None)]


def test_joined_posts_know_where_they_start():
    assert join_posts([Post("a\nb", "ann"), Post("c")]) == (
        "a\nb\nc",
        [PostStart(1, "ann"), PostStart(3, None)],
    )
