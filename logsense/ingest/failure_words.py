"""Whether a text complains. This guides cleaning only: the signatures decide what is a failure."""

from logsense.textrules import load_rules


def has_failure_word(text: str) -> bool:
    return any(map(text.lower().__contains__, load_rules("words")["failure"].words))
