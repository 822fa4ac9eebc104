from logsense.threads.posts import Post
from logsense.threads.reporter import is_by_bot, is_by_reporter, only_reporters, without_quotes


def test_the_others_posts_are_blanked_line_for_line():
    posts = [Post("a", "ann"), Post("b\nc", "bob"), Post("d", "ann"), Post("e")]
    assert [post.text for post in only_reporters(posts)] == ["a", "\n", "d", ""]


def test_without_names_the_first_comments_are_the_reporter_s():
    posts = [Post("x")] * 5
    assert [is_by_reporter(posts, index) for index in range(5)] == [True, True, True, True, False]


def test_only_a_quote_of_an_earlier_post_is_blanked():
    posts = [Post("error: theirs", "bob"), Post("> error: theirs\n> error: mine", "ann")]
    assert without_quotes(posts) == [posts[0], Post("\n> error: mine", "ann")]


def test_bots():
    posts = [Post("x", "ci[bot]"), Post("<!-- logsense 1 -->", "ann"), Post("x", "ann")]
    assert list(map(is_by_bot, posts)) == [True, True, False]
