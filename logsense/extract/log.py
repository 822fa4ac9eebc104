"""A digest with everything that is read from it on demand."""

from collections.abc import Sequence

from logsense.extract.digest import Digest
from logsense.extract.facts import Facts
from logsense.extract.matcher import Matcher
from logsense.extract.structure import Structure
from logsense.knowledge.database import Database
from logsense.threads.posts import PostStart, find_posts
from logsense.threads.thread import Thread


class Log:
    def __init__(
        self,
        digest: Digest,
        database: Database,
        posts: Sequence[PostStart] | None = None,
        environment: Digest | None = None,
    ) -> None:
        self.digest, self.database, self.lines = digest, database, digest.lines
        self.thread = Thread(posts or find_posts(digest.lines))
        self.matcher = Matcher(digest, database)
        self.facts = Facts(self.matcher, self.thread, Matcher(environment, database) if environment else None)
        self.structure = Structure(self.matcher, self.thread)
