"""A forward-only stream that can be looked into, so that a pipe is recognised by content too."""

from collections.abc import Iterable, Iterator

BLOCK_BYTES = 256 * 1024


class Reader:
    """Unlike io.BufferedReader, it peeks as far as it is asked to, and hands chunks on without a copy."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = iter(chunks)
        self._buffer = b""
        self._start = 0

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, or fewer at the end, without using them up."""
        self._fill(size)
        return self._buffer[self._start : self._start + size]

    def _fill(self, size: int) -> int:
        held = len(self._buffer) - self._start
        if held < size:
            parts = [self._buffer[self._start :]] if held else []
            for chunk in self._chunks:
                parts.append(chunk)
                held += len(chunk)
                if held >= size:
                    break
            self._buffer, self._start = b"".join(parts), 0
        return held

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._start += len(data)
        return data

    def unread(self, size: int) -> None:
        """Give back the end of the last `read`."""
        self._start -= size

    def take(self, size: int) -> Iterator[bytes]:
        while size > 0 and (chunk := self.read(min(size, BLOCK_BYTES))):
            size -= len(chunk)
            yield chunk

    def __iter__(self) -> Iterator[bytes]:
        """The rest, in chunks of at most BLOCK_BYTES. One that is large enough already is not copied."""
        while held := self._fill(BLOCK_BYTES // 2):
            yield self.read(min(held, BLOCK_BYTES))
