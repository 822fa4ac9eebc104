"""A report as GitHub Actions annotations and a step summary."""

import os
from collections.abc import Iterator
from typing import IO

from logsense.render import phrases
from logsense.render.inert import plain
from logsense.render.markdown import render_markdown
from logsense.report import Finding, Report

_MOST_ANNOTATIONS = 10  # the runner's limits
_LONGEST_MESSAGE = 4096
_LARGEST_SUMMARY = 1 << 20


def publish(report: Report, file: IO[str]) -> None:
    for index, finding in enumerate(report.findings[:_MOST_ANNOTATIONS]):
        print(_annotation("notice" if index else "error", finding), file=file)
    if not report.findings:
        print("logsense: no failure found.", file=file)
    for note in report.notes:
        print(f"logsense: {plain(note)}", file=file)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        text = f"{render_markdown(report)}\n\n".encode()
        with open(path, "ab") as summary:
            if summary.tell() + len(text) <= _LARGEST_SUMMARY:  # or the runner drops all of it
                summary.write(text)
            else:
                print("logsense: the step summary is full, so this report is not in it.", file=file)


def _annotation(level: str, finding: Finding) -> str:
    title = finding.title
    if finding.is_specific:
        title += f" ({finding.cause}, {phrases.percent(finding.confidence)})"
    properties = {**_source_line(finding.location), "title": plain(title)}
    listed = ",".join(
        f"{name}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    message = "\n".join(plain(row) for row in _message(finding) if row)
    return f"::{level} {listed}::{_escaped(message[:_LONGEST_MESSAGE])}"


def _message(finding: Finding) -> Iterator[str]:
    yield f"{phrases.location(finding)}: {finding.text.strip()}"
    yield finding.why
    for label, steps in (("Fix", finding.fix), ("To narrow it down", finding.ask or ())):
        for step in steps:
            caution = phrases.caution(step)
            yield f"{label}: {step.text}" + (f" ({caution.capitalize()}.)" if caution else "")
            yield f"  $ {step.run}" if step.run else ""
    yield from (f"See {source}" for source in finding.sources[:1])


def _source_line(location: str | None) -> dict[str, str]:
    """The finding's place, where it is a file of the checkout."""
    workspace = os.path.abspath(os.environ.get("GITHUB_WORKSPACE", "."))
    if location:
        file, _, line = location.rpartition(":")
        path = os.path.normpath(os.path.join(workspace, file))
        if path.startswith(workspace + os.sep) and os.path.isfile(path):
            return {"file": os.path.relpath(path, workspace).replace(os.sep, "/"), "line": line}
    return {}


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
