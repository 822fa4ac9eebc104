"""Running a command for `logsense run`: output and signals pass through, and a copy is kept."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO, BinaryIO, cast

_NOT_RUNNABLE, _NOT_FOUND, _SIGNALLED = 126, 127, 128
_FORWARDED = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2")
_SENT_BY_THE_TERMINAL = ("SIGINT", "SIGQUIT")
_CHUNK = 65536
_LINGER_SECONDS = 1.0  # a server that the command left behind may hold its pipes open for ever


@dataclass(frozen=True)
class Outcome:
    status: int  # as a shell gives it
    log: BinaryIO
    has_failed: bool  # not when the user stopped it


@contextlib.contextmanager
def run_command(command: Sequence[str]) -> Iterator[Outcome]:
    with tempfile.TemporaryFile() as log:
        received: list[int] = []
        try:
            child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)
        except OSError as error:
            is_missing = isinstance(error, FileNotFoundError)
            status = _NOT_FOUND if is_missing else _NOT_RUNNABLE
            message = f"logsense: {command[0]}: {'command not found' if is_missing else error.strerror}"
            print(message, file=sys.stderr)
            log.write(f"{message}\n".encode("utf-8", "replace"))
        else:
            with _forwarding_signals(child, received):
                code = _relay_until_exit(child, log)
            status = code if code >= 0 else _SIGNALLED - code
        log.seek(0)
        is_stopped = bool(received) or status == _SIGNALLED + getattr(signal, "SIGPIPE", 0)
        yield Outcome(status, cast(BinaryIO, log), has_failed=status != 0 and not is_stopped)


def _relay_until_exit(child: subprocess.Popen[bytes], log: IO[bytes]) -> int:
    relays = [_Relay(pipe, out, log) for pipe, out in ((child.stdout, 1), (child.stderr, 2)) if pipe]
    for relay in relays:
        relay.start()
    code = child.wait()
    for relay in relays:
        relay.finish()
    return code


class _Relay(threading.Thread):
    """Passes one pipe on at once, and copies whole lines to the log, so that the two never mix in one."""

    def __init__(self, pipe: IO[bytes], descriptor: int, log: IO[bytes]) -> None:
        super().__init__(daemon=True)
        self._pipe, self._descriptor, self._log = pipe, descriptor, log
        self._unfinished = b""
        self._is_done = False
        self._passing_on = threading.Lock()

    def run(self) -> None:
        with self._pipe:
            while chunk := self._pipe.read(_CHUNK):
                with self._passing_on:
                    if self._is_done:
                        return
                    self._keep(chunk)
                    try:
                        while chunk:
                            chunk = chunk[os.write(self._descriptor, chunk) :]
                    except OSError:  # the reader has gone: the command learns it as it would without us
                        return

    def _keep(self, chunk: bytes) -> None:
        text = self._unfinished + chunk
        end = text.rfind(b"\n") + 1 if len(text) < 16 * _CHUNK else len(text)
        self._unfinished = text[end:]
        with contextlib.suppress(OSError):  # a full disk must not stop the command's output
            self._log.write(text[:end])

    def finish(self) -> None:
        # A pipe holds about one chunk, so a slow reader is waited for, and an endless writer is not.
        for _ in range(3):
            self.join(_LINGER_SECONDS / 3)
            with self._passing_on:
                pass
        with self._passing_on:
            self._is_done = True
            self._keep(b"\n" if self._unfinished else b"")


@contextlib.contextmanager
def _forwarding_signals(child: subprocess.Popen[bytes], received: list[int]) -> Iterator[None]:
    def forward(number: int, _frame: object) -> None:
        name = signal.Signals(number).name
        if "USR" not in name:
            received.append(number)
        # The terminal has sent Ctrl-C to the command already, and Bazel takes a second one as "die now".
        if not (name in _SENT_BY_THE_TERMINAL and _is_in_foreground()):
            child.send_signal(number)

    numbers = [getattr(signal, name) for name in _FORWARDED if hasattr(signal, name)]
    previous = {n: signal.signal(n, forward) for n in numbers if signal.getsignal(n) != signal.SIG_IGN}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _is_in_foreground() -> bool:
    if sys.platform == "win32":
        return True
    for descriptor in (0, 1, 2):
        with contextlib.suppress(OSError):
            return os.tcgetpgrp(descriptor) == os.getpgrp()
    return False
