"""The files of a zip archive, also of one that has lost its directory."""

import lzma
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, cast

from logsense.ingest.limits import Budget
from logsense.ingest.reader import BLOCK_BYTES, Reader

_SIGNATURE = b"PK\x03\x04"
_LOCAL_HEADER = struct.Struct("<6xHH8xI4xHH")
_ENCRYPTED = 1
_SIZE_COMES_LATER = 8
_MAX_DESCRIPTOR_BYTES = 24
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
    NotImplementedError,
)

_Files = Iterator[tuple[str, Iterator[bytes]]]


def zip_files(file: IO[bytes], budget: Budget, warn: Callable[[str], None]) -> _Files:
    start = file.tell()
    archive = _open(file, start)
    if archive is None:
        warn("the zip archive is cut off or damaged")
        file.seek(start)
        yield from _salvage(Reader(iter(partial(file.read, BLOCK_BYTES), b"")), budget)
        return
    with archive:
        budget.add_members(len(archive.infolist()))
        for entry in archive.infolist():
            if entry.flag_bits & _ENCRYPTED:
                warn(f"{entry.filename} is encrypted")
            elif not entry.filename.endswith("/"):
                yield entry.filename, _contents(archive, entry, warn)


def _open(file: IO[bytes], start: int) -> zipfile.ZipFile | None:
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE:
        return None
    # In a cut-off archive, the last directory may be that of a zip stored inside it.
    first = min((entry.header_offset for entry in archive.infolist()), default=start)
    return archive if first == start else None


def _contents(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, warn: Callable[[str], None]
) -> Iterator[bytes]:
    try:
        with archive.open(entry) as file:
            if entry.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
                # zipfile unpacks all that it reads of these at once, so it must read little.
                cast(zipfile.ZipExtFile, file).MIN_READ_SIZE = size = 32
            else:
                size = BLOCK_BYTES
            yield from iter(partial(cast(zipfile.ZipExtFile, file).read1, size), b"")
    except NotImplementedError:
        warn(f"{entry.filename} is packed by a method that is not supported")
    except _DAMAGE:
        warn(f"{entry.filename} is damaged")


def _salvage(reader: Reader, budget: Budget) -> _Files:
    """A cut-off zip, read by the header before each file.

    zipfile needs the directory at the end, and stream-unzip refuses a stored file whose size comes after it.
    """
    while len(header := reader.read(_LOCAL_HEADER.size)) == _LOCAL_HEADER.size:
        budget.add_members(1)
        flags, method, size, name_size, extra_size = _LOCAL_HEADER.unpack(header)
        name = reader.read(name_size).decode("utf-8", "replace")
        reader.read(extra_size)
        if flags & _ENCRYPTED or method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return
        if method == zipfile.ZIP_DEFLATED:
            contents = _inflate(reader)
        else:
            contents = _up_to_descriptor(reader) if flags & _SIZE_COMES_LATER else reader.take(size)
        yield name, contents
        for chunk in contents:
            budget.unpack(len(chunk))
        gap = reader.peek(_MAX_DESCRIPTOR_BYTES + len(_SIGNATURE)).find(_SIGNATURE)
        if gap < 0:
            return
        reader.read(gap)


def _inflate(reader: Reader) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    while not inflater.eof and (packed := reader.read(4096)):
        try:
            chunk = inflater.decompress(packed)
        except zlib.error:
            return
        reader.unread(len(inflater.unused_data))
        yield chunk


def _up_to_descriptor(reader: Reader) -> Iterator[bytes]:
    descriptor = b"PK\x07\x08"
    while ahead := reader.peek(4096 + len(descriptor)):
        if (end := ahead.find(descriptor)) >= 0:
            yield reader.read(end)
            return
        yield reader.read(4096)
