"""Comparing a value from a log with a constant. None means that the value is too vague to tell."""

import re
from operator import ge, gt, le, lt, ne

_VERSION = re.compile(r"v?(\d{1,12}(?:\.\d{1,12})*)")
_SIZE = re.compile(
    r"(?:(\d{1,6}(?:\.\d+)?) ?\* ?)?(\d{1,20}(?:\.\d+)?) ?(?:([KMGTPE])(i)?B|B|bytes?)", re.IGNORECASE
)
_BOUND = re.compile(r"(<=|>=|!=|<|>)\s*(.+)")
_COMPARE = {"<": lt, "<=": le, ">": gt, ">=": ge, "!=": ne}


def version_parts(text: str) -> tuple[int, ...] | None:
    """The leading numbers. Logs hold builds such as 5.7.31921-d1770ee1b, which no version scheme covers."""
    found = _VERSION.match(text)
    return tuple(map(int, found[1].split("."))) if found else None


def size_in_bytes(text: str) -> float | None:
    """Of "512.00 MiB", "3GB" or "1024 bytes". A bound may take a share of one, as in "0.1*80 GiB"."""
    if not (found := _SIZE.fullmatch(text.strip())):
        return None
    factor, number, prefix, is_binary = found.groups()
    power = "KMGTPE".index(prefix.upper()) + 1 if prefix else 0
    return float(factor or 1) * float(number) * (1024.0 if is_binary else 1000.0) ** power


def starts_with_words(text: str, prefix: str) -> bool:
    return text.startswith(prefix) and not re.match(r"\w", text[len(prefix) :])


def equals(value: str, constant: str) -> bool | None:
    """Equal as far as the constant goes: 2.3.1 is "2.3", and "CentOS 7.5" is "centos 7"."""
    value, constant = value.lower(), constant.lower()
    if value == constant:
        return True
    if constant[-1:].isdigit() and re.match(re.escape(constant) + r"[ .+-]", value):
        return True
    if re.match(re.escape(value) + r"[ .]\d", constant):
        return None
    return False


def satisfies(value: str, test: str) -> bool | None:
    """`test` is a constant, or bounds such as ">=5,<6.1"."""
    if not _BOUND.match(test):
        return equals(value, test)
    results = [_within(value, bound.strip()) for bound in test.split(",")]
    return False if False in results else None if None in results else True


def _within(value: str, bound: str) -> bool | None:
    found = _BOUND.match(bound)
    if not found:
        return None
    operator, limit = found.groups()
    if (most := size_in_bytes(limit)) is not None:
        size = size_in_bytes(value)
        return None if size is None else _COMPARE[operator](size, most)
    ours, theirs = version_parts(value), version_parts(limit)
    if ours is None or theirs is None:
        same = equals(value, limit) if operator == "!=" else None
        return None if same is None else not same
    shared = min(len(ours), len(theirs))
    if ours[:shared] != theirs[:shared]:
        return operator == "!=" or (ours < theirs) == operator.startswith("<")
    if any(theirs[shared:]):
        return None
    return operator in ("<=", ">=")
