"""The real tools of tools.toml: installing them, finding their versions, and a shell that has them."""

import fcntl
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from logsense.errors import LogsenseError

from .shell import Shell, TookTooLong

HERE = Path(__file__).resolve().parent
_VERSION = re.compile(r"\d+(?:\.\d+)+")


@dataclass(frozen=True, kw_only=True)
class Tool:
    """The scripts see the tool's own folder as $PREFIX. tools.toml explains each field."""

    name: str
    version: str
    apt: Iterable[str] = ()
    conda: Iterable[str] = ()
    install: str = ""
    activate: str = ""
    stop: str = ""


def read_tools(path: Path = HERE / "tools.toml") -> dict[str, Tool]:
    return {key: Tool(**fields) for key, fields in tomllib.loads(path.read_text(encoding="utf-8")).items()}


class Toolbox:
    def __init__(self, folder: Path, tools: Mapping[str, Tool]) -> None:
        self.folder = folder.resolve()
        self.tools = tools
        self._labels: dict[str, str | None] = {}
        if not re.fullmatch(r"[\w./+-]+", str(self.folder)):
            raise LogsenseError(f"Build tools cannot work in {self.folder}: set LAB_DIR to a plain path.")

    def bench(self, key: str) -> Path:
        """A tool's trials share one folder, so that Bazel's server can serve them all."""
        return self.folder / "work" / key

    def label(self, key: str) -> str | None:
        """Such as "Bazel 7.7.1"; None when the tool is missing or does not run."""
        if key not in self._labels:
            try:
                with self.shell([key]) as shell:
                    ran = shell.run(self._with_prefix(key, self.tools[key].version))
                found = _VERSION.search(ran.output) if ran.status == 0 else None
            except TookTooLong:
                found = None
            self._labels[key] = f"{self.tools[key].name} {found[0]}" if found else None
        return self._labels[key]

    @contextmanager
    def shell(self, keys: list[str], seconds: int = 300) -> Iterator[Shell]:
        """An empty project and home folder, the tools, and nothing from the caller's environment."""
        bench = self.bench(keys[0])
        env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(bench / "home"),
            "TMPDIR": str(bench / "tmp"),
            "USER": "dev",
            "LANG": "C.UTF-8",
            "BENCH": str(bench),
            **self._places(),
        }
        with _cleared(bench), Shell(bench / "project", bench / "home", env, seconds) as shell:
            shell.run("\n".join(self._with_prefix(key, self.tools[key].activate) for key in keys[::-1]))
            yield shell

    def stop(self, key: str) -> None:
        if self.tools[key].stop:
            with self.shell([key]) as shell:
                shell.run(self.tools[key].stop)

    def install(self, keys: Iterable[str]) -> None:
        """The only part of the lab that uses the network. What fails to install is skipped later."""
        missing = [key for key in keys if not self.label(key)]
        if packages := sorted({package for key in missing for package in self.tools[key].apt}):
            command = ["apt-get", "install", "-y", "--no-install-recommends", *packages]
            print(f"System packages that the lab needs: {shlex.join(command)}", flush=True)
            if os.geteuid() == 0 and shutil.which("apt-get"):
                subprocess.call(["apt-get", "update", "-qq"])
                subprocess.call([*command, "-qq"], env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})
        for key in missing:
            self._install_in_folder(key)
            del self._labels[key]

    def _install_in_folder(self, key: str) -> None:
        tool = self.tools[key]
        create = f'micromamba create -q -y -p "$PREFIX" -c conda-forge {shlex.join(tool.conda)}\n'
        if script := (create if tool.conda else "") + tool.install:
            print(f"Installing {key} in {self.folder / 'tools'}", flush=True)
            own = {
                "MAMBA_ROOT_PREFIX": str(self.folder / "mamba"),
                "MAMBA_REGISTER_ENVS": "false",
                "PIP_NO_CACHE_DIR": "1",
            }
            env = {**os.environ, **self._places(), **own}
            subprocess.call(["bash", "-ec", self._with_prefix(key, script)], env=env)

    def _places(self) -> dict[str, str]:
        return {
            "TOOLS": str(self.folder / "tools"),
            "SHARED": str(HERE / "shared"),
            "LAB_PYTHON": os.path.realpath(sys.executable),
        }

    @staticmethod
    def _with_prefix(key: str, script: str) -> str:
        return f'PREFIX="$TOOLS/{key}"\n{script}'


@contextmanager
def _cleared(bench: Path) -> Iterator[None]:
    """Another run of the lab waits for its turn."""
    bench.mkdir(parents=True, exist_ok=True)
    with (bench / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for part in ("project", "home", "tmp"):
            _empty(bench / part)
        (bench / "project" / ".git").mkdir()  # or the probes take the checkout around the lab for the project
        yield


def _empty(folder: Path) -> None:
    """The folder itself stays: it is the working directory of a server that is still running."""
    folder.mkdir(parents=True, exist_ok=True)
    for entry in folder.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
