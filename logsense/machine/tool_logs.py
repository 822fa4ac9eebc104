"""Reading a file that a log points to. The log may be a stranger's, so it must be the tool's own log."""

import os
import re
import stat
from pathlib import Path

MOST_BYTES = 16 << 20
_START_BYTES = 400


def read_tool_log(path: Path, name: str, starts: str) -> bytes | None:
    """Folders on the way may be links, as Bazel's are; the file itself may not."""
    try:
        status = path.lstat()
        is_plain = stat.S_ISREG(status.st_mode) and status.st_nlink == 1
        if path.name != name or not is_plain or status.st_size > MOST_BYTES:
            return None
        with open(path, "rb", opener=_without_waiting) as file:
            if not os.path.samestat(status, os.fstat(file.fileno())):  # it was swapped meanwhile
                return None
            start = file.read(_START_BYTES)
            is_own = re.match(starts, start.decode("utf-8", "replace").lstrip())
            return start + file.read(MOST_BYTES) if is_own else None
    except (OSError, ValueError):
        return None


def _without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0))
