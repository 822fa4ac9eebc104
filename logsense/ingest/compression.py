"""gzip, bzip2, xz and zstd, read for as long as they are whole."""

import sys
from collections.abc import Callable, Iterator
from typing import IO, cast

from logsense.ingest.reader import BLOCK_BYTES, Reader


def compression_of(head: bytes) -> str | None:
    if head.startswith(b"\x1f\x8b\x08"):
        return "gzip"
    if head.startswith(b"BZh") and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        return "bzip2"
    if head.startswith(b"\xfd7zXZ\0"):
        return "xz"
    if head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):  # pzstd opens with a skippable frame
        return "zstd"
    return None


def decompress(kind: str, reader: Reader, warn: Callable[[str], None]) -> Iterator[bytes]:
    # Imported here, since most input is not compressed.
    import bz2
    import gzip
    import lzma
    import zlib

    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    module = {"gzip": gzip, "bzip2": bz2, "xz": lzma, "zstd": zstd}[kind]
    try:
        with module.open(cast(IO[bytes], reader)) as file:
            # Unlike read, read1 hands over what it has before it meets the damage.
            while chunk := file.read1(BLOCK_BYTES):
                yield chunk
    except EOFError:
        warn(f"the {kind} data is cut off")
    except (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError):
        warn(f"the {kind} data is damaged")
