import lzma
import shutil
import sys
from importlib import import_module

import pytest

from tests.release.recorded import FILES


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """A copy, since opening a database may write beside it. The model is unpacked."""
    folder = shutil.copytree(FILES, tmp_path_factory.mktemp("release") / "files")
    (folder / "model").mkdir()
    (folder / "model" / "model.bin").write_bytes(lzma.decompress((folder / "model.bin.xz").read_bytes()))
    (folder / "settings/shared/pyproject.toml.txt").rename(folder / "settings/shared/pyproject.toml")
    return folder


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the released entry point in this process, which saves a start-up each time. Gives its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["logsense", *map(str, arguments)])
        try:
            actual = import_module("logsense.cli.main").main()
        except SystemExit as stop:
            actual = stop.code
        output, errors = capsys.readouterr()
        assert (actual or 0) == status, output + errors
        return output

    return run
