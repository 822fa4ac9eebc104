import io
import tarfile
import zipfile

import pytest

from logsense.cleaning.lines import clean_lines
from logsense.ingest.source import read_path, read_stream


class Pipe(io.RawIOBase):
    """Cannot seek, and gives less than it is asked for."""

    def __init__(self, data):
        self.data = io.BytesIO(data)

    def read(self, size=-1):
        return self.data.read(min(size, 50_001))


class Result:
    """An input, read as the engine reads it: (member, original line, clean text) for each line with text."""

    def __init__(self, source, pipe=False):
        if isinstance(source, bytes):
            members = read_stream(Pipe(source) if pipe else io.BytesIO(source))
        else:
            members = read_path(source)
        self.lines, self.notes, self.largest_block = [], [], 0
        for member in members:
            blocks = list(member.blocks)
            assert all(block.endswith(b"\n") for block in blocks[:-1])
            self.largest_block = max([self.largest_block, *map(len, blocks)])
            for number, text in enumerate(clean_lines(b"".join(blocks)), 1):
                if text:
                    self.lines.append((member.name, member.origin(number), text))
            self.notes += member.notes

    def where(self, wanted):
        return sorted({(name or "", line) for name, line, text in self.lines if wanted in text})


def _zip(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return out.getvalue()


def _tar(files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return out.getvalue()


@pytest.fixture
def read():
    return Result


@pytest.fixture
def make_zip():
    return _zip


@pytest.fixture
def make_tar():
    return _tar
