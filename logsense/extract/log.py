"""A digest with all that the signatures read from it: matches, facts, and the part that each line plays."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from logsense.extract.digest import Digest
from logsense.extract.facts import Facts
from logsense.extract.matcher import Matcher
from logsense.extract.places import Places
from logsense.extract.structure import Structure
from logsense.knowledge.database import Database
from logsense.knowledge.probing import Machine
from logsense.threads.posts import PostStart, find_posts
from logsense.threads.thread import Thread


class Log(NamedTuple):
    digest: Digest
    database: Database
    thread: Thread
    matcher: Matcher
    facts: Facts
    structure: Structure
    places: Places
    machine: Machine | None = None  # where the failure happened on this one, and it may be looked at
    ends_in_fatal_check: bool = False  # another log has shown that its last check stopped a configure step

    @property
    def lines(self) -> Mapping[int, str]:
        return self.digest.lines


def read_log(
    digest: Digest,
    database: Database,
    posts: Sequence[PostStart] | None = None,
    env: Digest | None = None,
    machine: Machine | None = None,
) -> Log:
    thread = Thread(posts or find_posts(digest.lines), is_given=bool(posts))
    matcher = Matcher(digest.lines, database)
    facts = Facts(database, matcher, thread, Matcher(env.lines, database) if env else None, machine)
    structure = Structure(digest.lines, database, matcher, thread)
    return Log(
        digest, database, thread, matcher, facts, structure, Places(database, matcher, structure), machine
    )
