"""Speed and memory as ratios, side by side in one run: python benchmarks/speed.py [FOLDER_OF_LOGS]

Without a folder, the input is made from corpus/cases. It needs grep, and 1.1 GB of temporary disk space.
"""

import contextlib
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
MB = 1_000_000
LOGSENSE = [sys.executable, "-m", "logsense"]
GREP = ["grep", "-aciE", "error|fail"]
IMPORTS = [sys.executable, "-c", "import typer, rich.console, regex"]
PLANTED = b"ImportError: libComputeCpp.so: cannot open shared object file: No such file or directory\n"
PLANTED_CAUSE = "sycl.computecpp-runtime-not-found"
# An installed package has its bytecode.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: bytes


def run(command: list[str], piped: Path | None = None) -> Run:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        source = subprocess.PIPE if piped else subprocess.DEVNULL
        process = subprocess.Popen(command, stdin=source, stdout=output, env=ENVIRONMENT)
        if piped and process.stdin:
            with contextlib.suppress(BrokenPipeError), piped.open("rb") as file, process.stdin:
                shutil.copyfileobj(file, process.stdin)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{' '.join(command)} ended with status {process.returncode}")
        output.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MB
        return Run(seconds, usage.ru_utime + usage.ru_stime, peak, output.read())


def in_turns(rounds: int, *runners: Callable[[], Run]) -> list[Run]:
    """The medians of each. Taking turns shares out whatever else the machine is doing."""
    results = zip(*([runner() for runner in runners] for _ in range(rounds)), strict=True)
    return [
        Run(
            statistics.median(each.seconds for each in runs),
            statistics.median(each.cpu_seconds for each in runs),
            max(each.peak_mb for each in runs),
            runs[0].output,
        )
        for runs in results
    ]


def write_logs(path: Path, logs: list[Path], size: int) -> int:
    """The logs one after another, again and again, with a known failure in the middle. Returns its line."""
    lines = planted = 0
    with path.open("wb") as file:
        for log in cycle(logs):
            if not planted and file.tell() >= size // 2:
                file.write(PLANTED)
                planted = lines + 1
            if planted and file.tell() >= size:
                break
            with log.open("rb") as source:
                text = source.read(size // 100).removesuffix(b"\n") + b"\n"
            file.write(text)
            lines += text.count(b"\n")
    return planted


def compare(name: str, ours: Run, other: Run, limit: str) -> None:
    print(
        f"{name:<44}{ours.seconds / other.seconds:5.1f} times ({limit})   "
        f"{ours.seconds:.2f} s against {other.seconds:.2f} s; "
        f"in processor time {ours.cpu_seconds / other.cpu_seconds:.1f} times",
        flush=True,
    )


def against_grep(path: Path, logs: list[Path], size: int, rounds: int) -> list[Run]:
    """logsense on the file, grep, and logsense on a pipe."""
    line = write_logs(path, logs, size)
    command = [*LOGSENSE, "--format", "json"]
    runs = in_turns(rounds, lambda: run([*command, str(path)]), lambda: run([*GREP, str(path)]))
    runs.append(run(command, piped=path))
    for each in runs[::2]:
        # The logs may hold this cause too, and then the planted line is a later copy.
        report = json.loads(each.output)
        found = [f for f in (*report["findings"], *report["survived"]) if f["cause"] == PLANTED_CAUSE]
        if not any(finding["line"] <= line for finding in found):
            sys.exit(f"the failure planted at line {line} was not found")
    return runs


def hard_inputs() -> Iterator[tuple[str, Iterable[bytes]]]:
    rng = random.Random(0)

    def name() -> bytes:
        return bytes(rng.choices(b"abcdefghijklmnopqrstuvwxyz", k=7))

    def crowded(size: int) -> bytes:
        return b"".join(b"error: %s failed, not found " % name() for _ in range(size // 33))

    yield "One line of 50 MB", (crowded(MB) for _ in range(50))
    errors = (b"%s.cc:%d:1: error: '%s' is ambiguous\n" % (name(), n, name()) for n in range(300_000))
    yield "300,000 different errors", errors
    yield "50 MB of crowded lines, 4 to 256 KB each", (crowded(4000 << n % 7) + b"\n" for n in range(690))
    yield "A million copies of one error", (PLANTED * 1000 for _ in range(1000))


def logs_to_use(scratch: Path) -> list[Path]:
    if len(sys.argv) > 1:
        logs = sorted(path for path in Path(sys.argv[1]).rglob("*") if path.is_file())
        return logs or sys.exit(f"{sys.argv[1]} holds no logs")
    print("The input is made up: failures of corpus/cases, each after lines of a build's progress.")
    files = sorted((ROOT / "corpus" / "cases").glob("*.jsonl"))
    cases = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    progress = "".join(f"[{n:,} / 9,000] Compiling core/kernels/op_{n}.cc; 2s local\n" for n in range(4000))
    logs = []
    for number, case in enumerate(cases[::20]):
        logs.append(scratch / f"{number}.log")
        logs[-1].write_bytes((progress + case.get("log", "")).encode("utf-8", "replace"))
    return logs


def main() -> None:
    pasted = ROOT / "docs" / "example.log"
    for _ in range(2):  # a checkout builds its index and its bytecode
        run(LOGSENSE, piped=pasted)
    ours, imports = in_turns(21, lambda: run(LOGSENSE, piped=pasted), lambda: run(IMPORTS))
    compare("A pasted log, against the imports", ours, imports, "at most 2")
    with tempfile.TemporaryDirectory() as scratch:
        path, logs = Path(scratch, "input.log"), logs_to_use(Path(scratch))
        small, small_grep, small_pipe = against_grep(path, logs, 100 * MB, rounds=7)
        compare("100 MB, against grep", small, small_grep, "at most 12")
        large, large_grep, large_pipe = against_grep(path, logs, 1000 * MB, rounds=3)
        compare("1 GB, against grep", large, large_grep, "at most 6")
        compare("1 GB, against 100 MB", large, small, "at most 11")
        for size, file, pipe in (("100 MB", small, small_pipe), ("1 GB", large, large_pipe)):
            peaks = f"{file.peak_mb:5.0f} MB from a file, {pipe.peak_mb:.0f} MB from a pipe"
            print(f"{f'Peak memory at {size}':<44}{peaks} (at most 250)")
        print("The failure planted in the middle was found at both sizes.", flush=True)
        for title, pieces in hard_inputs():
            with path.open("wb") as stream:
                stream.writelines(pieces)
            hard = run([*LOGSENSE, str(path)])
            print(
                f"{title:<44}{hard.seconds:5.1f} s (under 8)   "
                f"{hard.cpu_seconds:.1f} s of processor time, {hard.peak_mb:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
