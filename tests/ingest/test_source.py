import bz2
import gzip
import io
import itertools
import lzma
import os
import random
import tracemalloc
import zipfile

import pytest
import zstandard

from logsense.errors import InputError
from logsense.ingest import limits
from logsense.ingest.origins import LineMap
from logsense.ingest.source import BLOCK_BYTES, read_stream

ERROR = "a.cc:2:31: error: 'c' was not declared"
TEXT = f"Building\n\n{ERROR}\ndone"
LOG = TEXT.encode()
LINES = [(None, 1, "Building"), (None, 3, ERROR), (None, 4, "done")]
LONG_LOG = LOG + b"".join(b"\nstep %d" % (n * 7919 % 100_003) for n in range(25_000))
BINARY = random.Random(0).randbytes(4000)
COMPRESSORS = {
    "gzip": gzip.compress,
    "bzip2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": zstandard.compress,
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_encodings(read, encoding):
    assert read(TEXT.replace("\n", "\r\n").replace("'c'", "‘c’").encode(encoding)).lines == LINES


@pytest.mark.parametrize("page", ["cp1252", "cp850", "gbk", "cp932", "cp1251", "cp866"])
def test_an_old_code_page_keeps_its_lines_and_its_ascii(read, page):
    assert read(f"ungültig 错误 Ошибка\n{ERROR}\n".encode(page, "ignore")).where(ERROR) == [("", 2)]


def test_big_endian_utf32(read):
    assert read(f"\ufeff{TEXT}".encode("utf-32-be")).lines == LINES


def test_utf16_appended_to_utf8_and_runs_of_nuls_are_still_a_log(read):
    assert read(b"Building\n\n" + f"{ERROR}\ndone".encode("utf-16-le")).lines == LINES
    assert read(bytes(400_000) + LOG).lines == LINES


def test_a_log_with_binary_data_dumped_in_it_is_still_a_log(read):
    assert read((ERROR.encode() + b"\n") * 20 + BINARY).where(ERROR)[0] == ("", 1)


@pytest.mark.parametrize("data", [BINARY, bytes(100), b"\x7fELF" + LOG, b"%PDF-1.4\n", gzip.compress(BINARY)])
def test_a_binary_file_is_refused(read, data):
    with pytest.raises(InputError, match="binary file"):
        read(data)


def test_an_empty_input_is_an_empty_log(read):
    assert read(b"").lines == read(gzip.compress(b"")).lines == []


def test_plain_blocks_are_the_bytes_of_the_input():
    (member,) = read_stream(io.BytesIO(LONG_LOG * 3))
    assert b"".join(member.blocks) == LONG_LOG * 3
    assert member.origin(70_000) == 70_000


def test_a_missing_file_is_named_by_its_cause_only(read, tmp_path):
    with pytest.raises(InputError, match=r"^No such file or directory$"):
        read(tmp_path / "gone.log")


@pytest.mark.parametrize("filler", [b"x", b"some words ", b"50%\r"])
def test_a_huge_line_loses_nothing_and_keeps_its_number(read, filler):
    gap = filler * (BLOCK_BYTES // len(filler) + 1234)
    huge = gap.join([b"first error ", b" second error ", b" third error ", b" last error"])
    result = read(b"top\n" + huge + b"\nbottom\n", pipe=True)
    for message in ("first error", "second error", "third error", "last error"):
        assert result.where(message) == [("", 2)]
    assert result.where("bottom") == [("", 3)]
    assert result.largest_block < 3 * BLOCK_BYTES
    assert result.notes[0].startswith("line 2 is very long")


def test_a_message_is_whole_wherever_a_huge_line_is_split(read):
    names = ("".join(letters) for letters in itertools.product("abcdefghijkl", repeat=4))
    messages = [f"no member named {name} in {name}.cc;" for name in names]
    found = {
        part.strip() + ";"
        for _, _, text in read(" ".join(messages).encode()).lines
        for part in text.split(";")
    }
    assert found >= set(messages)


def test_a_huge_line_full_of_errors_is_bounded_and_says_so(read):
    rng = random.Random(1)
    result = read(" ".join(f"error {rng.randbytes(12).hex()}" for _ in range(50_000)).encode() + b" the end")
    assert len(result.lines) < 110
    assert result.lines[-1][2].endswith("the end")
    assert "only the first 100 were read" in result.notes[-1]


def test_carriage_returns_for_line_ends_are_all_line_one(read):
    assert read(LOG.replace(b"\n", b"\r")).lines == [(None, 1, text) for _, _, text in LINES]


def test_memory_does_not_grow_with_a_line():
    stream = io.BytesIO(b"word " * 4_000_000)
    tracemalloc.start()
    size = sum(len(block) for member in read_stream(stream) for block in member.blocks)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size and stream.tell() == 20_000_000
    assert peak < 20 * BLOCK_BYTES


def test_a_line_map_answers_for_packed_pages_too():
    rng, origins, expected = random.Random(2), LineMap(), []
    for original in range(1, 10_000):
        count = rng.choice([0, 1, 1, 3])
        if count:
            origins.mark(len(expected) + 1, original, follows=count == 1)
        expected += [original] * count
    assert [origins(line) for line in range(1, len(expected) + 1)] == expected


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_compressed_logs_also_in_several_parts(read, kind):
    compress = COMPRESSORS[kind]
    result = read(compress(LOG[:20]) + compress(LOG[20:]), pipe=True)
    assert (result.lines, result.notes) == (LINES, [])


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_cut_off_compression_gives_what_is_there(read, kind):
    result = read(COMPRESSORS[kind](LONG_LOG)[:-100])
    assert result.where(ERROR) == [("", 3)]
    assert result.notes == [f"the {kind} data is cut off; what could be read was used"]


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_compression_with_nothing_left_is_refused(read, kind):
    with pytest.raises(InputError, match="cut off"):
        read(COMPRESSORS[kind](LONG_LOG)[:10])


@pytest.mark.parametrize("pipe", [False, True])
def test_archives_name_their_members_and_skip_binary_ones(read, make_zip, make_tar, pipe):
    inner = gzip.compress(make_tar({"./t/test.log.gz": gzip.compress(LOG), "z.zip": make_zip({"z": LOG})}))
    result = read(make_zip({"1_Build.txt": LOG, "core": BINARY, "dir/": b"", "more.tgz": inner}), pipe)
    assert result.where(ERROR) == [("1_Build.txt", 3), ("more.tgz/t/test.log.gz", 3), ("more.tgz/z.zip/z", 3)]
    assert result.notes == ["skipped core: a binary file"]


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_other_zip_methods(read, make_zip, method):
    result = read(make_zip({"a": LONG_LOG}, method))
    assert (len(result.lines), result.notes) == (25_003, [])


def test_cut_off_archives_give_what_is_there(read, make_zip, make_tar):
    files = {"a": LOG, "b": LONG_LOG}
    for archive in (make_zip(files), make_zip(files, zipfile.ZIP_STORED), make_tar(files)):
        result = read(archive[: len(archive) // 2])
        assert result.where(ERROR) == [("a", 3), ("b", 3)]
        assert "cut off" in result.notes[0]


def test_a_tar_that_stops_between_members_is_cut_off(read, make_tar):
    assert read(make_tar({"a": LOG, "b": LOG})).notes == []
    assert "cut off" in read(make_tar({"a": LOG, "b": LOG})[:1024]).notes[0]


def test_a_cut_off_zip_is_not_mistaken_for_the_one_inside_it(read, make_zip):
    archive = make_zip({"a": LOG, "in.zip": make_zip({"b": LOG}), "c": LONG_LOG}, zipfile.ZIP_STORED)
    assert read(archive[:2000]).where(ERROR) == [("a", 3), ("c", 3), ("in.zip/b", 3)]


def test_a_member_name_brings_no_control_codes(read, make_tar):
    assert read(make_tar({"a\x1b[2J\n\u202e": LOG})).where(ERROR) == [("a?[2J??", 3)]


def test_an_archive_without_logs_is_refused(read, make_zip):
    with pytest.raises(InputError, match=r"no log.*skipped a\.so"):
        read(make_zip({"a.so": BINARY}))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs links and named pipes")
def test_a_folder_is_read_without_links_or_pipes(read, tmp_path):
    root = tmp_path / "testlogs"
    (root / "pkg").mkdir(parents=True)
    (root / "pkg/test.log").write_bytes(LOG)
    (tmp_path / "outside.log").write_bytes(LOG)
    (root / "pkg/loop").symlink_to(root)
    (root / "out").symlink_to(tmp_path)
    os.mkfifo(root / "fifo")
    (tmp_path / "bazel-testlogs").symlink_to(root)
    result = read(tmp_path / "bazel-testlogs")
    assert result.where(ERROR) == [("pkg/test.log", 3)]
    assert sorted(result.notes) == [
        "skipped fifo: not a regular file",
        "skipped out: a link out of the folder",
    ]


def test_the_limit_on_nesting(read):
    data = LOG
    for _ in range(limits.MAX_LAYERS):
        data = gzip.compress(data)
    assert read(data).lines == LINES
    with pytest.raises(InputError, match="nested deeper"):
        read(gzip.compress(data))


def test_the_limit_on_members(read, make_zip, make_tar, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 2)
    files = dict.fromkeys("abc", LOG)
    (tmp_path / "in.zip").write_bytes(make_zip(files))
    for source in (make_zip(files), make_tar(files), tmp_path):
        with pytest.raises(InputError, match="limit of 2 members"):
            read(source)


def test_the_limits_on_size(read, make_zip, monkeypatch):
    monkeypatch.setattr(limits, "RATIO_FROM_BYTES", 100_000)
    assert read(gzip.compress(LONG_LOG)).notes == []
    bomb = bytes(5_000_000)
    for data in (gzip.compress(bomb), zstandard.compress(bomb), make_zip({"a": bomb})):
        with pytest.raises(InputError, match="500 times"):
            read(data)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(InputError, match="GiB"):
        read(gzip.compress(LONG_LOG))
