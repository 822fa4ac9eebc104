"""The margin that pip, or a Markdown code block, puts before another tool's output."""

import re

# Tools print these at the left edge.
_AT_LEFT_EDGE = (
    r"Traceback \(most|CMake Error|terminate called|FAILED |E: |[EF]\d{4} |[\d-]{10} [\d:.]+ [EF] "
    r"|(?:[^\s(=]{1,200} ){0,2}(?:[\w.]{0,60}(?:Error|Exception|error|FAILED|FATAL):(?: |$)|\[?ERROR\b)"
)
_PIP_OUTPUT = (
    r"( +)(?:(╰─> )\[\d+ lines of output\]|(?:ERROR: )?Complete output (?:\(\d+ lines\)|from command))"
)


def remove_margins(lines: list[str], text: str) -> None:
    if "lines of output]" in text or "Complete output " in text:
        _remove_pip_margins(lines)
    if all(line.startswith("  ") or not line.strip() for line in lines):
        _remove_common_margin(lines)


def _remove_pip_margins(lines: list[str]) -> None:
    margin = ""
    for index, line in enumerate(lines):
        if margin and line.startswith(margin):
            lines[index] = line[len(margin) :]
        elif line.strip():
            margin = ""
        if opening := re.match(_PIP_OUTPUT, line):
            margin = " " * (len(opening[1]) + len(opening[2] or ""))


def _remove_common_margin(lines: list[str]) -> None:
    width = min((len(line) - len(line.lstrip(" ")) for line in lines if line.strip()), default=0)
    if width and any(re.compile(_AT_LEFT_EDGE).match(line, width) for line in lines):
        lines[:] = [line[width:] for line in lines]
