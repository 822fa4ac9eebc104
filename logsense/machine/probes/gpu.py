"""The driver, toolkit and framework build against each other, and a binary against the card."""

import os
import re
import time
from pathlib import Path

from logsense.knowledge.probing import Sight
from logsense.knowledge.versions import satisfies
from logsense.machine.commands import programs
from logsense.machine.look import Look
from logsense.machine.probes import gpu_parts as parts
from logsense.machine.probes.answers import answer
from logsense.machine.probes.device_code import architectures, runs_on
from logsense.machine.probes.interpreters import names_in
from logsense.machine.probes.python_launch import launches

_BRANDS = re.compile(r"^(?:(?:nvidia|geforce|tesla) )+")
_READING_SECONDS = 1.5


def probe(look: Look, name: str = "", version: str = "", files: str = "", kind: str = "machine") -> Sight:
    if kind == "toolkit":
        return _toolkit(look, version)
    if kind == "torch":
        return _torch(look, files)
    return _binary(look, name, version, files) if kind == "binary" else _machine(look)


def _machine(look: Look) -> Sight:
    driver, cards, targets = parts.nvidia_driver(look), parts.nvidia_cards(look), parts.amd_targets(look)
    bus, library = parts.vendors_on_bus(look), parts.driver_library(look)
    vendors = [*(bus or ()), *["nvidia"] * bool(driver), *["amd"] * bool(targets)]
    state = next(
        (each for each in ("nvidia", "amd", "intel") if each in vendors), None if bus is None else "none"
    )
    library_version = library.name.removeprefix("libcuda.so.") if library else None
    differs = bool(driver and library and library_version != driver)
    visible = look.variables.get("CUDA_VISIBLE_DEVICES")
    numbers = re.match(r"-?\d+|$", visible) if visible is not None else None
    count = len(names_in(parts.ROOT / "proc/driver/nvidia/gpus"))
    is_hidden = bool(count and numbers and not 0 <= int(numbers[0] or -1) < count)
    rest = [
        str(each)
        for each in look.folders_in("LD_LIBRARY_PATH")
        if library and each.resolve() != library.parent
    ]
    is_on_path = differs and len(rest) < len(look.folders_in("LD_LIBRARY_PATH"))
    checked = [
        f"The GPU is {', '.join([*cards, *targets])}." if cards or targets else "",
        f"NVIDIA's driver {driver} is loaded." if driver else "",
        "An NVIDIA GPU is on the bus, with no driver loaded." if state == "nvidia" and not driver else "",
        "No NVIDIA or AMD GPU is on the PCI bus." if state in ("none", "intel") else "",
        f"The loader takes {library}." if differs else "",
        f"CUDA_VISIBLE_DEVICES is '{visible}', which names none of its GPUs." if is_hidden else "",
    ]
    return answer(
        checked,
        state=state,
        driver=driver,
        card=[re.sub(r"-(?=sxm|pcie|\d+gb)", " ", _BRANDS.sub("", each.lower())) for each in cards],
        gfx=targets,
        hidden="yes" if is_hidden else None,
        library=library_version if differs else None,
        library_folder=library.parent if library and is_on_path else None,
        rest=os.pathsep.join(rest) if is_on_path else None,
    )


def _torch(look: Look, files: str) -> Sight:
    found = ((launch, parts.torch_of(look, launch)) for launch in launches(look, files.splitlines()))
    launch, torch = next((pair for pair in found if pair[1]), (None, None))
    if launch is None or torch is None:
        return Sight()
    return answer(
        [torch.sentence],
        state=torch.platform,
        version=torch.version,
        build=torch.build,
        cuda=torch.release if torch.platform == "cuda" else None,
        python=launch.python.python,
    )


def _toolkit(look: Look, bounds: str) -> Sight:
    """`bounds` are written as in a condition: 12, or >=12.8."""
    used = parts.toolkit_in_use(look)
    homes = look.folders_in("CUDA_HOME")
    checked = [
        f"CUDA_HOME is {home}, which has no bin/nvcc."
        for home in homes
        if not os.path.isfile(home / "bin/nvcc")
    ]
    if used:
        checked.append(f"The toolkit in use is CUDA {used.version}, in {used.home}.")
    seen = {used.home: used} if used else {}
    found = used if used and _is_within(used, bounds) else None
    for toolkit in () if found else parts.toolkits(look):
        seen[toolkit.home] = toolkit
        if _is_within(toolkit, bounds):
            found = toolkit
            break
    checked += [f"CUDA {each.version} is in {each.home}." for each in seen.values() if each != used]
    if found:
        first = next(filter(os.path.isfile, (each / "nvcc" for each in look.folders_in("PATH"))), None)
        is_set = all(home.resolve() == found.home for home in homes) and "CUDACXX" not in look.variables
        is_ready = is_set and first is not None and parts.toolkit_of(look, first) == found
        return answer(checked, state="ready" if is_ready else "found", home=found.home, version=found.version)
    if look.ran_out:
        return answer(checked)
    checked.append("No other CUDA toolkit is in reach." if seen else "No CUDA toolkit is in reach.")
    return answer(checked, state="other-version" if seen else "missing")


def _is_within(toolkit: parts.Toolkit, bounds: str) -> bool:
    return not bounds or bool(satisfies(toolkit.version, bounds))


def _binary(look: Look, name: str, card: str, files: str) -> Sight:
    """`card` is a compute capability or a gfx name."""
    deadline = time.monotonic() + _READING_SECONDS
    is_card = re.fullmatch(r"gfx\w+|\d+\.\d", card)
    lacking = Sight()
    for file in _binaries(look, name, files):
        held = architectures(file, lambda: time.monotonic() > deadline)
        held = [each for each in held if not is_card or each.startswith("gfx") == card.startswith("gfx")]
        sentence = f"{file} holds code for {', '.join(held)}."
        # The one that fits may be the one that ran, so the others prove nothing.
        if held and (not is_card or runs_on(held, card)):
            return answer([sentence], file=file, holds=held)
        if held and not lacking.fields:
            target = card.replace(".", "")
            lacking = answer([sentence], state=_gap(held, target), file=file, holds=held, target=target)
    return lacking if time.monotonic() < deadline else Sight()


def _gap(held: list[str], target: str) -> str:
    if target.startswith("gfx"):
        return "lacks-card"
    newest = max(int(name.partition("_")[2].rstrip("a")) for name in held)
    return "card-newer" if int(target) > newest else "card-older"


def _binaries(look: Look, name: str, files: str) -> list[Path]:
    """The one named, the command and the libraries beside the last frames; else the folder's programs."""
    named = [look.folder / each for each in (name, *programs(look.command)) if each]
    folders = dict.fromkeys((look.folder / file).parent for file in files.splitlines()[:-4:-1])
    beside = [folder / each for folder in folders for each in names_in(folder) if each.endswith(".so")]
    found = [file for file in (*named, *beside) if look.read(file, 4) == b"\x7fELF"]
    if found or files or look.command:
        return found
    own = [folder / each for folder in (look.folder, look.folder / "build") for each in names_in(folder)]
    return [file for file in own if os.access(file, os.X_OK) and look.read(file, 4) == b"\x7fELF"]
