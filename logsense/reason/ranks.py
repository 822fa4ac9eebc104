"""Of many ranks or workers: which failed first, and how many only followed."""

from collections.abc import Sequence

from logsense.cleaning.prefixes import label_of
from logsense.extract.log import Log
from logsense.extract.masking import mask
from logsense.reason.triage import Candidate

_MOST_LINES = 300


def note_on_ranks(lead: Candidate, errors: Sequence[Candidate], log: Log) -> str | None:
    if not (own := _rank(lead.line, log)):
        return None
    message, copies = mask(log.lines[lead.line]), {lead.line, *lead.copies}
    alike = sorted(c.line for c in errors if c.line in copies or mask(log.lines[c.line]) == message)
    first = {rank: line for line in reversed(alike[:_MOST_LINES]) if (rank := _rank(line, log))} or {
        own: lead.line
    }
    leader = min(first, key=first.__getitem__)
    later = [each.line for each in errors if each.line > first[leader]][:_MOST_LINES]
    followers = {_rank(line, log) for line in later} - {None, *first}
    parts = [f"{len(first) - 1} more had the same error"] * (len(first) > 1)
    parts += [f"{len(followers)} only followed"] * bool(followers)
    return f"Of the ranks or workers, {leader} failed first; {', and '.join(parts)}." if parts else None


def _rank(line: int, log: Log) -> str | None:
    return label_of(log.digest.raw_text(line))
