"""Whatever a CI service, container runtime, system log or launcher put before each line.

Each pattern starts at a line feed and is only tried, and compiled, where its clue is in the text.
"""

import re
from collections.abc import Callable

from logsense.ingest.patterns import compiled
from logsense.ingest.wording import has_failure_word

_MAX_STACKED = 6
_CLOCK = r"\d\d:\d\d:\d\d"
_INSTANT = rf"\d{{4}}-\d\d-\d\dT{_CLOCK}(?:[.,]\d{{1,9}})?(?:Z|[+-]\d\d:?\d\d)"
_UNIT = r"[\w.-]{1,64} (?:kernel|[\w@./()-]{1,64}\[\d+\]):"
_END = r"(?: |(?=\n))"

# Shapes that only a relay writes, under the clue that each needs.
_CERTAIN = {
    "digit": (
        rf"{_INSTANT}(?: \d\d[OE]\+|(?: \d\d[OE]| std(?:out|err) [FP]| {_UNIT})?{_END})",  # most CI services
        rf"{_CLOCK}{_END}",  # Jenkins
    ),
    "\n[": (
        rf"\[(?:{_INSTANT}|(?:\d{{4}}-\d\d-\d\d )?{_CLOCK}Z?)\](?:[ iWE]?:\t? (?:\[Step \d+/\d+\])?)?{_END}",
        rf"\[(?:[ +]{{0,6}}\d+\.\d{{6}}| +\d+s)\](?:\[ *[TC]\d+\])?{_END}",  # dmesg and OBS
        rf"\[\w{{3}} \w{{3}} [ \d]\d {_CLOCK} \d{{4}}\]{_END}",  # dmesg -T
        r"\[\d+,\d+\]<std(?:out|err)>:(?: (?=\S))?",  # Open MPI
        r"\[rank\d+\]: ?|\[(?:default|trainer|worker)\d+\]:(?: (?=\S))?",  # torch and torchrun
        rf"\[pod/[\w./-]+\]{_END}",  # kubectl logs --prefix
    ),
    "\n#": (rf"#\d+ (?:\d+\.\d{{1,3}}{_END}|(?=ERROR))",),  # BuildKit
    "%|": (r"[^\n|]{0,80}\d%\|[^\n|]{0,200}\| [^\n\[]{0,40}\[[^\n\]]{0,120}\](?=[^\s\d]{2})",),  # a tqdm bar
    "=> # ": (r" ?=> => # ",),
    "\n<": (rf"<\d>\[ *\d+\.\d{{6}}\]{_END}",),  # dmesg --raw
    "\n(": (
        rf"\((?:{_CLOCK}|(?:[\w.:-]{{1,80}} )?pid=\d+(?:, ip=[\d.]+)?)\){_END}",  # Bazel, Ray and vLLM
    ),
    "gh": (rf"[^\t\n]{{1,200}}\t[^\t\n]{{1,200}}\t{_INSTANT}{_END}",),  # gh run view --log
    "syslog": (rf"\w{{3}} [ \d]\d {_CLOCK}(?:\.\d+)? (?:{_UNIT}|[\w.-]{{1,64}} [\w@.-]{{1,64}}:){_END}",),
    " |": (rf"[a-zA-Z][\w.-]{{0,80}}[_-]\d{{1,3}} +\|{_END}",),  # Compose
}
# Shapes that tools write too. They count as a prefix where neighbouring lines repeat the label.
_REPEATED = {
    "digit": rf" {{0,2}}(\d{{1,5}}):{_END}",  # srun --label, ctest -V
    "\n[": rf"\[(\d{{1,5}})\]{_END}",  # mpiexec -l
    " |": rf"([a-z][\w-]{{1,80}}) +\|{_END}(?![^\n]*\|\n)",  # Compose, with container_name
}
_BUILDKIT_SECONDS = r"(?:\d\.\d{3}|\d\d\.\d\d|\d{3,5}\.\d)(?: (?!-?[\d.]+\s)|(?=\n))"


def remove_prefixes(text: str) -> str:
    text = f"\n{text}\n"
    for _ in range(_MAX_STACKED):
        before = len(text)
        text = _remove_one(text)
        if len(text) == before:
            break
    if "##[" in text or "\n::" in text:
        text = compiled(r"\n(?:##\[(error|warning)\]|::(error|warning)(?: [^\n]{0,400}?)?::)(.*)").sub(
            _annotation, text
        )
    return text[1:-1]


def _remove_one(text: str) -> str:
    for clue in _clues(text):
        before = len(text)
        if clue == "digit" and not compiled(rf"\n{_CLOCK} \S").search(text):
            text = compiled(rf"\n{_CLOCK}  ").sub("\n", text)  # a Jenkins pipeline puts two spaces
        text = compiled(_certain(clue)).sub("\n", text)
        if len(text) == before and clue in _REPEATED:
            text = _remove_in_runs(text, _REPEATED[clue], _repeats_label)
        if len(text) == before and clue == "digit":
            text = _remove_in_runs(text, f"({_BUILDKIT_SECONDS})", _counts_up)
    if "\n>" in text:
        text = _remove_in_runs(text, r"(>)(?: |(?=\n|> |>\n))", _is_quotation)
    return text


def _clues(text: str) -> list[str]:
    clues = [clue for clue in ("\n[", "\n#", "\n(", "\n<", "%|", "=> # ") if clue in text]
    if "\t" in text and compiled(r"\t\d{4}-").search(text):
        clues.append("gh")
    if starts := compiled(r"\n(?:(\d+[-:.]|  ?\d+: )|\w\w\w [ \d]\d \d|([\w.-]+ +\|))").findall(text):
        clues += dict.fromkeys("digit" if digit else " |" if bar else "syslog" for digit, bar in starts)
    return clues


def _certain(clue: str) -> str:
    return rf"\n(?:{'|'.join(_CERTAIN[clue])})"


def _remove_in_runs(text: str, prefix: str, is_relay: Callable[[list[str], str], bool]) -> str:
    """Remove `prefix` from each run of lines that have it, where `is_relay(labels, run)` agrees."""

    length = len(text.rstrip())

    def remove(run: re.Match[str]) -> str:
        each = compiled(rf"\n{prefix}")
        lines = run[0] + "\n"
        is_everything = len(lines) >= length
        return each.sub("\n", lines)[:-1] if is_everything or is_relay(each.findall(lines), lines) else run[0]

    return compiled(rf"\n{prefix}.*(?:\n{prefix}.*)*").sub(remove, text)


def _repeats_label(labels: list[str], run: str) -> bool:
    return len(labels) > len(set(labels)) + (len(labels) > 2)


def _counts_up(labels: list[str], run: str) -> bool:
    seconds = list(map(float, labels))
    return len(seconds) > 1 and seconds == sorted(seconds) and has_failure_word(run)


def _is_quotation(labels: list[str], run: str) -> bool:
    """One line may as well be a prompt, or the line that pytest points at."""
    if run.startswith("\n> Task :"):  # Gradle
        return False
    return len(labels) > 1 or (not run.startswith("\n>  ") and has_failure_word(run))


def _annotation(match: re.Match[str]) -> str:
    level, message = match[1] or match[2], match[3]
    says_so_itself = compiled(rf"(?i){level}\w{{0,20}}(?: \w{{1,20}})?:").search(message)
    return "\n" + (message if says_so_itself else f"{level.capitalize()}: {message}")
