"""The files of a tar archive, in one pass."""

import tarfile
from collections.abc import Callable, Iterator
from typing import IO, cast

from logsense.ingest.limits import Budget
from logsense.ingest.reader import Reader

_MAX_HEADER_BYTES = 1 << 20


class _ForwardFile:
    """As much of a file as tarfile needs to read headers.

    tarfile's own stream mode drops the last read of a cut-off member, and holds a header of any size.
    """

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._position = 0
        self.last_read = b""

    def read(self, size: int) -> bytes:
        if not 0 <= size <= _MAX_HEADER_BYTES:
            raise tarfile.ReadError
        self.last_read = b"".join(self.take(size))
        return self.last_read

    def take(self, size: int) -> Iterator[bytes]:
        for chunk in self._reader.take(size):
            self._position += len(chunk)
            yield chunk

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        if position < self._position:
            raise tarfile.ReadError
        for _ in self.take(position - self._position):
            pass


def tar_files(
    reader: Reader, budget: Budget, warn: Callable[[str], None]
) -> Iterator[tuple[str, Iterator[bytes]]]:
    file = _ForwardFile(reader)
    try:
        with tarfile.TarFile(fileobj=cast(IO[bytes], file), encoding="utf-8", errors="replace") as archive:
            for entry in archive:
                budget.add_members(1)
                if entry.isfile():
                    # The holes of a sparse file are not stored, and are not filled in.
                    yield entry.name, file.take(min(entry.size, archive.offset - entry.offset_data))
    except (tarfile.TarError, ValueError, IndexError, OverflowError, RecursionError):
        is_whole = False
    else:
        # tarfile takes a bad header for the end. The real end is all zeros.
        is_whole = file.last_read == bytes(tarfile.BLOCKSIZE) and not any(c.strip(b"\0") for c in reader)
    if not is_whole:
        warn("the tar archive is cut off or damaged")
