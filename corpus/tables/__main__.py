"""`python -m corpus.tables NAME PATH`: refresh tables from a vendor's checkout, or from its one file."""

import argparse
import subprocess
import tomllib
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from . import amd, cuda, pytorch
from .rows import Rows, Tables, refreshed

_TABLES = Path(__file__).parents[2] / "signatures" / "tables"


class Source(NamedTuple):
    file: str  # within the checkout
    readers: Mapping[str, Callable[[str, Tables], Rows]]  # by table


SOURCES = {
    "gfx-targets": Source("cmake/therock_amdgpu_targets.cmake", {"gfx-targets": amd.gfx_targets}),
    "rocm": Source("docs/compatibility/compatibility-matrix-historical-6.0.csv", {"rocm": amd.rocm_releases}),
    "torch": Source(
        "tools/scripts/generate_binary_build_matrix.py",
        {"torch": pytorch.torch_releases, "torch-builds": pytorch.torch_builds},
    ),
    "cuda-errors": Source(
        "include/driver_types.h", {"cuda-errors": cuda.cuda_errors, "cuda-error-names": cuda.cuda_error_names}
    ),
}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m corpus.tables", description=__doc__)
    parser.add_argument("name", choices=SOURCES)
    parser.add_argument("path", type=Path)
    parser.add_argument(
        "--as-of", type=date.fromisoformat, help="default: the checkout's last commit, else today"
    )
    parser.add_argument("--tables", type=Path, default=_TABLES, help="the folder to rewrite")
    given = parser.parse_args(arguments)
    source = SOURCES[given.name]
    file = given.path / source.file if given.path.is_dir() else given.path
    tables = {path.stem: _rows(path.read_text("utf-8")) for path in given.tables.glob("*.toml")}
    try:
        text = file.read_text("utf-8-sig", "replace")
        found = {name: read(text, tables) for name, read in source.readers.items()}
    except (OSError, SyntaxError, LookupError, ValueError) as error:
        parser.error(f"cannot read {file} as {source.file}: {error!r}")
    if not all(found.values()):
        parser.error(f"{file} has none of the data of {source.file}")
    as_of = given.as_of or _last_commit(file.parent) or date.today()
    for name, rows in found.items():
        path = given.tables / f"{name}.toml"
        text = refreshed(path.read_text("utf-8"), rows, as_of)
        path.write_text(text, "utf-8")
        changed = [key for key, row in _rows(text).items() if row != tables[name].get(key)]
        print(f"{path.name}: {len(rows)} rows read; new or changed: {', '.join(changed) or 'none'}")


def _rows(text: str) -> Rows:
    return dict(tomllib.loads(text)["rows"])


def _last_commit(folder: Path) -> date | None:
    try:
        found = subprocess.run(
            ["git", "log", "-1", "--format=%cs"], cwd=folder, capture_output=True, check=False
        )
        return date.fromisoformat(found.stdout.decode().strip())
    except (OSError, ValueError):
        return None


if __name__ == "__main__":
    main()
