"""PyTorch's build matrix, read from the constants of the script that makes it. The script is never run."""

import ast
import contextlib
from typing import Any

from .rows import Rows, Tables, natural

_CHANNEL = "test"  # what the release candidate is built for; nightly builds still change


def torch_releases(source: str, _tables: Tables) -> Rows:
    constants = _constants(source)
    pythons = sorted({each.rstrip("t") for each in constants["PYTHON_ARCHES_DICT"][_CHANNEL]}, key=natural)
    builds = list(map(_build, _cudas(constants)))
    row = {
        "python": f">={pythons[0]},<={pythons[-1]}",
        "builds": " and ".join(filter(None, [", ".join(builds[:-1]), builds[-1]])),
        "oldest": builds[0],
        "newest": builds[-1],
        "rocm": max(constants["ROCM_ARCHES_DICT"][_CHANNEL], key=natural),
    }
    return {_release(constants): row}


def torch_builds(source: str, tables: Tables) -> Rows:
    constants, rows = _constants(source), {}
    release = _release(constants)
    for cuda in _cudas(constants):
        known = str(tables["torch-builds"].get(_build(cuda), {}).get("releases", release)).split(" to ")
        ends = sorted([*known, release], key=natural)
        rows[_build(cuda)] = {"cuda": cuda, "releases": " to ".join(dict.fromkeys([ends[0], ends[-1]]))}
    return rows


def _constants(source: str) -> dict[str, Any]:
    constants = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Assign) and isinstance(name := node.targets[0], ast.Name):
            with contextlib.suppress(ValueError):
                constants[name.id] = ast.literal_eval(node.value)
    return constants


def _release(constants: dict[str, Any]) -> str:
    return ".".join(constants["CURRENT_CANDIDATE_VERSION"].split(".")[:2])


def _cudas(constants: dict[str, Any]) -> list[str]:
    """Less those that PyTorch builds and does not offer yet."""
    hidden = constants.get("CUDA_ARCHES_NO_GETTING_STARTED", ())
    return sorted(
        (each for each in constants["CUDA_ARCHES_DICT"][_CHANNEL] if each not in hidden), key=natural
    )


def _build(cuda: str) -> str:
    return "cu" + cuda.replace(".", "")
