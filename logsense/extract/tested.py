"""The tests of a log. Most logs have none, and do not pay for loading the code that reads them."""

from logsense.extract.log import Log
from logsense.report import Tests


def read_tests(log: Log) -> Tests | None:
    wordings = (*log.database.with_role("test-failed"), *log.database.with_role("test-totals"))
    if not any(log.matcher.hits(pattern) for wording in wordings for pattern in wording.pattern):
        return None
    from logsense.extract.tally import tally_tests

    return tally_tests(log)
