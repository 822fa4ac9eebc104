"""Which post a line lies in, and whose other posts speak of the same machine."""

from bisect import bisect_right
from collections.abc import Sequence

from logsense.threads.posts import PostStart


class Thread:
    def __init__(self, starts: Sequence[PostStart], *, is_given: bool = False) -> None:
        self.is_conversation = is_given or len(starts) > 1  # as against a bare log
        self._lines = [start.line for start in starts]
        self._authors = [start.author for start in starts]

    def post(self, line: int) -> int:
        return max(0, bisect_right(self._lines, line) - 1)

    def distance(self, post: int, other: int) -> tuple[int, int] | None:
        """Sorts the same post first, then the author's earlier ones, then later ones. None for others'."""
        if post == other:
            return 0, 0
        if self._authors[post] is None or self._authors[post] != self._authors[other]:
            return None
        return 1 if other < post else 2, abs(post - other)
