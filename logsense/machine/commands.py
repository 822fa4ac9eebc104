"""What the words of the failed command say. They are only read."""

import re
import shlex
from collections.abc import Sequence
from itertools import dropwhile, groupby
from pathlib import PurePath

_SHELLS = {"sh", "bash", "zsh", "dash"}
_WRAPPERS = {"env", "sudo", "time", "nice", "nohup", "timeout", "exec", "command", "stdbuf"}
_BEFORE_THE_PROGRAM = re.compile(r"\w+=.*|-.*|[\d.]+[smh]?", re.DOTALL)
_PYTHON = re.compile(r"python[\d.]*")


def simple_commands(command: Sequence[str]) -> list[list[str]]:
    """Each starts with its program's bare name. `sh -c` is opened, and `python -m pip` is pip."""
    words = list(dropwhile(lambda word: word in _WRAPPERS or _BEFORE_THE_PROGRAM.fullmatch(word), command))
    if not words:
        return []
    program, *arguments = PurePath(words[0]).name, *words[1:]
    if program in _SHELLS and len(arguments) > 1 and re.fullmatch(r"-\w*c", arguments[0]):
        return [each for part in _split(arguments[1]) for each in simple_commands(part)]
    if _PYTHON.fullmatch(program) and len(arguments) > 1 and arguments[0] == "-m":
        return [arguments[1:]]
    if (program in _SHELLS or _PYTHON.fullmatch(program)) and arguments and arguments[0][:1] != "-":
        return [[PurePath(arguments[0]).name, *arguments[1:]]]
    return [[program, *arguments]]


def programs(command: Sequence[str]) -> list[str]:
    """The first word of each simple command, with its folder."""
    words = list(dropwhile(lambda word: word in _WRAPPERS or _BEFORE_THE_PROGRAM.fullmatch(word), command))
    if len(words) > 2 and PurePath(words[0]).name in _SHELLS and re.fullmatch(r"-\w*c", words[1]):
        return [each for part in _split(words[2]) for each in programs(part)]
    return words[:1]


def option(words: Sequence[str], *flags: str) -> str | None:
    """The value in `-B build`, `-Bbuild` or `--build=build`."""
    for word, following in zip(words, [*words[1:], None], strict=True):
        for flag in flags:
            joined = f"{flag}=" if flag.startswith("--") else flag
            if word == flag or word.startswith(joined):
                return following if word == flag else word.removeprefix(joined)
    return None


def _split(script: str) -> list[list[str]]:
    lexer = shlex.shlex(script.replace("\n", ";"), posix=True, punctuation_chars=";&|()")
    lexer.whitespace_split = True
    try:
        return [list(words) for ends, words in groupby(lexer, lambda w: not w.strip(";&|()")) if not ends]
    except ValueError:
        return []
