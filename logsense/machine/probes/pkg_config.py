"""Where a package's .pc file is, with those that it requires."""

import os
import re
from pathlib import Path

from logsense.knowledge.probing import Sight
from logsense.knowledge.versions import satisfies
from logsense.machine.look import Look
from logsense.machine.probes import loading
from logsense.machine.probes.project_files import own_files
from logsense.machine.probes.sights import absent, listed, names_in, search_path, sight, text_of

_NAME = re.compile(r"(?:[<>!]?=|[<>])\s*\S+|([A-Za-z][\w+.-]*)")


def probe(look: Look, name: str, version: str | None = None) -> Sight:
    """`version` is a bound such as ">= 2.1"."""
    bound = re.sub(r"""['"\s]|^=+""", "", version or "")
    searched, refused = _searched(look), list[tuple[str, str, Path]]()
    first = next((each / f"{name}.pc" for each in searched if os.path.isfile(each / f"{name}.pc")), None)
    for path in [*filter(None, [first]), *look.find(f"{name}.pc".__eq__)]:
        fields = _fields(look, path)
        has = fields.get("Version", "")
        if bound and satisfies(has, bound) is False:
            refused.append(("other-version", f"{path} is of version {has}.", path))
        elif flaw := _flaw(fields):
            refused.append(("broken", f"{path} {flaw}.", path))
        else:
            return _usable(look, path, is_first=path == first, has=has)
    if not refused or look.ran_out:
        return absent(look, f"{name}.pc")
    return sight(refused[0][0], *dict.fromkeys(each[1] for each in refused[:3]), file=refused[0][2])


def _usable(look: Look, path: Path, *, is_first: bool, has: str) -> Sight:
    folders, lacking = _with_required(look, path)
    if is_first and len(folders) == 1:
        return sight("searched", f"pkg-config finds {path} from this shell.", lacking, file=path)
    caches = own_files(look, "coredata.dat".__eq__)
    return sight(
        "elsewhere",
        f"{path.name}, of version {has or 'unknown'}, is in {path.parent}.",
        (len(folders) > 1 and f"Packages that it requires are in {listed(folders[1:])}.") or "",
        lacking,
        file=path,
        folder=path.parent,
        folders=search_path(folders),
        meson_build=next((each.parents[1] for each in caches), None),
    )


def _searched(look: Look) -> list[Path]:
    roots = [*loading.default_folders(), *map(Path, ("/usr/local/lib", "/usr/local/share", "/usr/share"))]
    built_in = look.folders_in("PKG_CONFIG_LIBDIR") or [root / "pkgconfig" for root in roots]
    return [*look.folders_in("PKG_CONFIG_PATH"), *built_in]


def _fields(look: Look, path: Path) -> dict[str, str]:
    fields = {"pcfiledir": str(path.parent)}
    for name, value in re.findall(r"^([\w.]+)[ \t]*[:=][ \t]*(.*)", text_of(look, path), re.MULTILINE):
        fields[name] = re.sub(r"\$\{(\w+)\}", lambda found: fields.get(found[1], ""), value).strip()[:4000]
    return fields


def _flaw(fields: dict[str, str]) -> str | None:
    if "Name" not in fields:
        return "is no package file, or a link that leads nowhere"
    prefix, folder = (fields.get(name, "").replace("\\ ", " ").strip('"') for name in ("prefix", "libdir"))
    if prefix and not os.path.isdir(prefix):
        return f"describes an installation in {prefix}, which is not there"
    names = {
        f"lib{name}{end}" for name in re.findall(r"-l(\S+)", fields.get("Libs", "")) for end in (".so", ".a")
    }
    processor = loading.processor_for(None)
    flaws = {
        loading.flaw(Path(folder, name), processor, to_link=True)
        for name in names & {*names_in(Path(folder))}
    }
    return "describes a library for another processor" if flaws == {"other-processor"} else None


def _with_required(look: Look, first: Path) -> tuple[list[Path], str]:
    folders, queue, seen, lacking = [first.parent], [first], {first.stem}, []
    for path in queue:
        fields = _fields(look, path)
        for name in _NAME.findall(f"{fields.get('Requires', '')} {fields.get('Requires.private', '')}"):
            if not name or name in seen:
                continue
            seen.add(name)
            known = (each / f"{name}.pc" for each in (*folders, *_searched(look)))
            found = next(filter(os.path.isfile, known), None)
            if not found and (found := next(look.find(f"{name}.pc".__eq__), None)):
                folders.append(found.parent)
            queue += [found] if found else []
            lacking += [] if found else [name]
    return folders, f"It requires {listed(lacking)}, which was not found." if lacking else ""
