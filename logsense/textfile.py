"""The text of a small file that a person wrote, whichever editor saved it."""

import webencodings


def decode(content: bytes) -> str:
    """UTF-8, or what its byte order mark says. Raises UnicodeError."""
    return webencodings.decode(content, webencodings.UTF8, "strict")[0]
