"""Which distribution this is, and so which package manager installs what is absent."""

import os
import re
from pathlib import Path

from logsense.knowledge.probing import Sight
from logsense.machine.look import Look
from logsense.machine.probes.sights import sight, text_of

RELEASE_FILES = (Path("/etc/os-release"), Path("/usr/lib/os-release"))
_MANAGERS = {"debian": "apt", "ubuntu": "apt", "fedora": "dnf", "rhel": "dnf", "arch": "pacman"}
_MANAGERS |= {"suse": "zypper", "opensuse": "zypper", "alpine": "apk"}


def probe(look: Look) -> Sight:
    """It adds nothing to `checked`: the step that installs names the distribution."""
    text = next(filter(None, (text_of(look, path) for path in RELEASE_FILES)), "")
    fields = {name: value.strip("\"'") for name, value in re.findall(r"^(\w+)=(.*)", text, re.MULTILINE)}
    family = f"{fields.get('ID', '')} {fields.get('ID_LIKE', '')}".split()
    conda = next(
        (each for each in look.folders_in("CONDA_PREFIX") if os.path.isdir(each / "conda-meta")), None
    )
    has_conda = look.variables.get("CONDA_EXE") or not look.variables.get("MAMBA_EXE")
    return sight(
        next((_MANAGERS[each] for each in family if each in _MANAGERS), "other"),
        name=fields.get("PRETTY_NAME") or fields.get("NAME"),
        conda=conda and ("conda" if has_conda else "micromamba"),
    )
