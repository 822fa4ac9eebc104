"""A file's bytes as UTF-8."""

import codecs
from collections.abc import Iterable, Iterator

import webencodings

from logsense.ingest.binary import BinaryError, check_magic, is_binary
from logsense.ingest.reader import Reader

_SAMPLE_BYTES = 64 * 1024


def to_utf8(reader: Reader) -> Reader:
    """With no byte order mark and no NULs. Stray bytes stay until a line is decoded. Raises BinaryError."""
    head = reader.peek(32)
    check_magic(head)
    text = Reader(chunk.replace(b"\0", b"") for chunk in _transcoded(reader, head))
    sample = text.peek(_SAMPLE_BYTES)
    if (head and not sample) or is_binary(sample):
        raise BinaryError
    if sample.startswith(codecs.BOM_UTF8):
        text.read(len(codecs.BOM_UTF8))
    return text


def _transcoded(chunks: Iterable[bytes], head: bytes) -> Iterator[bytes]:
    # Without its NULs, UTF-32 reads as UTF-16 does.
    _, encoding = webencodings.decode(head.removeprefix(b"\0\0"), webencodings.UTF8)
    if encoding is webencodings.UTF8:  # decoding a large log would cost more than searching it
        return iter(chunks)
    return map(str.encode, webencodings.iter_decode(chunks, encoding)[0])
