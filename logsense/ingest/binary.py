"""Binary data told from text."""

import re

from logsense.errors import InputError

_MAGIC = (
    *(b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"%PDF-", b"SQLite format 3\0"),
    *(b"\x7fELF", b"!<arch>\n", b"MZ\x90\0", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"),
)
_OTHER_ARCHIVES = {b"7z\xbc\xaf": "7z", b"Rar!\x1a": "RAR", b"\x04\x22\x4d\x18": "lz4"}
# Bazel's first event, after its length of up to three bytes: the id "started".
_FIRST_BUILD_EVENT = b"\x0a\x02\x1a\x00"
# The control codes that no terminal program writes.
_NEVER_IN_TEXT = bytes([*range(1, 7), *range(0x10, 0x1B), *range(0x1C, 0x20), 0x7F])


class BinaryError(InputError):
    def __init__(self, kind: str = "a binary file") -> None:
        super().__init__(f"this is {kind}, not a log")
        self.kind = kind


def check_magic(head: bytes) -> None:
    for magic, kind in _OTHER_ARCHIVES.items():
        if head.startswith(magic):
            raise BinaryError(f"an unsupported archive ({kind})")
    if _FIRST_BUILD_EVENT in head[1:7]:
        raise BinaryError("Bazel's binary build event file (logsense reads that of --build_event_json_file)")
    if head.startswith(_MAGIC):
        raise BinaryError


def is_binary(sample: bytes) -> bool:
    size = len(sample)
    controls = size - len(sample.translate(None, _NEVER_IN_TEXT))
    if controls <= size * 0.02:
        return False
    if controls <= size * 0.06 and sample.decode(errors="replace").count("\ufffd") < size * 0.2:
        return False
    # A program may have dumped binary data into a real log.
    return sum(map(len, re.findall(rb"(?m)^[\t -~]{20,}+\r?$", sample))) < size * 0.05
