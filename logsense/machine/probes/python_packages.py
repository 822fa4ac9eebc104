"""What a wheel, or an installed package, was built for."""

import re
from pathlib import Path

from logsense.knowledge.probing import Sight
from logsense.machine.look import Look
from logsense.machine.probes.answers import answer
from logsense.machine.probes.interpreters import names_in
from logsense.machine.probes.processors import this_processor
from logsense.machine.probes.python_launch import Launch
from logsense.machine.probes.python_modules import owner, packages_in

_REQUIREMENTS = re.compile(r"[\w-]*requirements[\w-]*\.txt")
_WHEEL = re.compile(r"([^-]+-[^-]+)(?:-\d[^-]*)?-([^-]+)-([^-]+)-([^-]+)\.whl")


def wheel(look: Look, launch: Launch, name: str) -> Sight:
    """A wheel of the same release that this interpreter takes."""
    refused = _WHEEL.fullmatch(Path(name).name)
    if refused is None:
        return Sight()
    sentence = f"It takes wheels for cp{launch.python.tag} on {this_processor()}."
    for file in look.find(lambda each: each.startswith(f"{refused[1]}-") and each != refused[0]):
        if (tags := _WHEEL.fullmatch(file.name)) and _fits(tags, launch) and file.is_file():
            return answer([sentence, f"{file} is one."], state="other-wheel", file=file)
    return answer([sentence], state=None if look.ran_out else "missing", tag=f"cp{launch.python.tag}")


def framework(look: Look, launch: Launch, name: str) -> Sight:
    """The release of the framework `name` that the traceback's innermost extension asks for."""
    sites = launch.python.sites
    installed = next((each for site in sites for each in packages_in(site) if each.name == name), None)
    users = (owner(look, site, top) for top in sorted(launch.packages - {name}) for site in sites)
    word = re.escape(name)
    for user in filter(None, users if installed else ()):
        metadata = look.read(user.folder / "METADATA").decode(errors="replace")
        pinned = re.search(rf"^Requires-Dist: {word} ?\(?== ?(\d[\d.]*\d)[^;\n]*$", metadata, re.MULTILINE)
        wanted = pinned or re.search(rf"\+.*{word}(\d+\.\d+)", user.version)
        if installed and wanted and not re.match(rf"{re.escape(wanted[1])}(?!\d)", installed.version):
            sentence = f"{user.name} {user.version} is built for {name} {wanted[1]}"
            return answer(
                [f"{sentence}, and {installed.version} is installed."],
                state="other-framework",
                package=user.name,
                built_for=wanted[1],
                version=installed.version,
            )
    return Sight()


def requirements_with(look: Look, module: str) -> Path | None:
    """The project's own list vouches for a name, where a guess could install a stranger's code."""
    line = re.compile(rb"^%b\s*(?:[=<>~!;\[@#]|$)" % re.escape(module.lower().encode()), re.MULTILINE)
    folders = dict.fromkeys((look.folder, look.project))
    files = (each / name for each in folders for name in names_in(each) if _REQUIREMENTS.fullmatch(name))
    return next((file for file in files if line.search(look.read(file).lower().replace(b"-", b"_"))), None)


def _fits(tags: re.Match[str], launch: Launch) -> bool:
    python, (_, pythons, abi, platforms) = launch.python, tags.groups()
    if platforms != "any" and not re.search(rf"(?<!musl)linux\w*_{this_processor()}\b", platforms):
        return False
    if abi == "abi3" and (oldest := re.match(r"cp3(\d+)", pythons)):
        return int(oldest[1]) <= python.numbers[1] and not python.tag.endswith("t")
    return abi.rstrip("m") == f"cp{python.tag}" or (abi == "none" and "py3" in pythons.split("."))
