"""AMD's data: TheRock's list of targets, and ROCm's compatibility matrix."""

import csv
import re
from collections.abc import Iterable, Sequence

from .rows import Row, Rows, Tables, natural

_TARGET = re.compile(r'(?m)^therock_add_amdgpu_target\((gfx(\d+)(\w)(\w))\s+"[^"]*"\s+FAMILY([^\n)]*)')
_DISTRIBUTION = re.compile(
    r"\s*(?:(Ubuntu) (\d+\.\d+)|(RHEL|SLES|CentOS|Oracle|Debian|Azure|Rocky)(?: Linux)? (\d+))"
)
_PLAIN_TARGET = re.compile(r"\s*(gfx\w+)")


def gfx_targets(source: str, _tables: Tables) -> Rows:
    """That TheRock builds a target does not make it official, so this says nothing of support."""
    return {
        target: {
            "integrated": "yes" if "igpu-all" in families.split() else "no",
            "version": f"{major}.{int(minor, 16)}.{int(step, 16)}",
        }
        for target, major, minor, step, families in _TARGET.findall(source)
    }


def rocm_releases(source: str, tables: Tables) -> Rows:
    """The matrix has a column for each patch release. A row joins them, and keeps what it listed."""
    lines = list(csv.reader(source.splitlines()))
    llvm = next((line for line in lines if line and "llvm-project" in line[0]), [])
    rows = dict(tables["rocm"])
    releases = [(cell.strip(), index) for index, cell in enumerate(lines[0] if lines else ())]
    releases = [each for each in releases if re.fullmatch(r"\d+\.\d+\.\d+", each[0])]
    found: dict[str, Row] = {}
    for release, index in sorted(releases, key=lambda each: natural(each[0])):
        cells = [line[index] for line in lines if index < len(line)]
        series = release.rpartition(".")[0]
        key = release if release in rows else series
        row = _joined(rows.get(key, {}), cells, _listed_apart(key, rows, tables["gfx-targets"]))
        row["gpus"] = [gpu for gpu in row["gpus"] if not _is_dropped(gpu, release, tables["gfx-targets"])]
        row.setdefault("hip_soname", _soname(key, rows))
        if version := re.match(r"\s*(\d+)\.", llvm[index] if index < len(llvm) else ""):
            row["llvm"] = version[1]
        rows[key] = found[key] = {column: cell for column, cell in row.items() if cell}
    return found


def _joined(row: Row, cells: Sequence[str], more_gpus: Iterable[str]) -> dict[str, str | list[str]]:
    gpus = {found[1] for cell in cells if (found := _PLAIN_TARGET.match(cell))}
    systems = (found for cell in cells if (found := _DISTRIBUTION.match(cell)))
    names = (" ".join(filter(None, found.groups())).lower() for found in systems)
    return {
        **row,
        "gpus": sorted({*row.get("gpus", ()), *gpus, *more_gpus}, key=natural),
        "distributions": list(dict.fromkeys([*row.get("distributions", ()), *names])),
    }


def _earlier(key: str, rows: Rows, column: str) -> str | None:
    return max(
        (k for k in rows if column in rows[k] and natural(k) < natural(key)), key=natural, default=None
    )


def _listed_apart(key: str, rows: Rows, targets: Rows) -> list[str]:
    """The matrix leaves out Ryzen's GPUs, so a new row takes them from the one before it."""
    earlier = None if key in rows else _earlier(key, rows, "gpus")
    gpus = rows[earlier]["gpus"] if earlier else ()
    return [gpu for gpu in gpus if targets.get(gpu, {}).get("integrated") == "yes"]


def _soname(key: str, rows: Rows) -> str:
    """A new row would hide that of its major release from a look-up."""
    earlier = _earlier(key, rows, "hip_soname")
    return str(rows[earlier]["hip_soname"]) if earlier and natural(earlier)[0] == natural(key)[0] else ""


def _is_dropped(gpu: str, release: str, targets: Rows) -> bool:
    dropped = targets.get(gpu, {}).get("dropped")
    return dropped is not None and natural(str(dropped)) <= natural(release)
