"""Which Bazel target owns what a build lacks, and the edit that mends it, from the BUILD files alone."""

import os
import posixpath
import re
from pathlib import Path

from logsense.knowledge.probing import Sight
from logsense.machine.look import Look
from logsense.machine.probes.bazel_edits import Answer, Edit
from logsense.machine.probes.bazel_labels import admit, respell
from logsense.machine.probes.bazel_needs import supply
from logsense.machine.probes.bazel_owners import C_FILES, FINDERS
from logsense.machine.probes.bazel_rules import Rule
from logsense.machine.probes.bazel_workspace import Workspace, find_root, plain_label, split_label

_OBJECT = re.compile(r"bazel-out/[^/]+/bin/(?:(.*)/)?_objs/([^/]+)/")
_STAGED = re.compile(r".*(?:\.runfiles|/execroot)/[^/]+/")  # before a file's path in the repository
_PREFIXES = ("", "next_")  # of the fields of each edit


def probe(look: Look, name: str, user: str = "", kind: str = "header") -> Sight:
    """`user` has clues to the failed target, the best first, with semicolons between them."""
    clues = [clue.strip() for clue in user.split(";") if clue.strip()]
    if not (root := _root(look, clues)):
        return Sight(checked=(f"{look.folder} is in no Bazel workspace.",))
    workspace = Workspace(look, root)
    if any(re.match(r"@+\w|(?:\./)?external/", clue) for clue in clues):
        return Sight()  # a fetched repository's BUILD files are not the user's to edit
    if kind == "export":
        return _unexported(workspace, name)
    rule = next(filter(None, (_failed_rule(workspace, clue) for clue in clues)), None)
    if kind == "label":
        answer = respell(workspace, name, rule)
    elif rule is None:
        return Sight(checked=(f"No BUILD file in {root} plainly declares the target that failed.",))
    elif kind == "visibility":
        answer = admit(workspace, name, rule)
    else:
        answer = supply(workspace, kind, name.rstrip("."), rule) if kind in FINDERS else None
    is_cut_short = any(each.is_cut_short for each in (workspace, *workspace.others.values()))
    if answer is None or (is_cut_short and answer.state in ("absent", "unlisted")):
        return Sight()
    return Sight(_fields(look, answer, rule), answer.checked)


def _root(look: Look, clues: list[str]) -> Path | None:
    """The command may have changed into a workspace further down."""
    named = (Path(os.path.normpath(clue)).parent for clue in clues if clue.endswith(("BUILD", "BUILD.bazel")))
    inside = next((folder for folder in named if folder.is_relative_to(look.project)), look.folder)
    return find_root(inside) or find_root(look.folder)


def _failed_rule(workspace: Workspace, clue: str) -> Rule | None:
    """From a label, an object file or a source file."""
    if found := _OBJECT.search(clue):
        return workspace.rule(f"//{found[1] or ''}:{found[2]}")
    if clue.lstrip("@").startswith("//"):
        return workspace.rule(plain_label(clue))
    path = posixpath.normpath(_STAGED.sub("", clue).removeprefix(f"{workspace.root}/"))
    holders = [] if path.startswith(("/", "..")) else workspace.holders(path, *C_FILES)
    return holders[0] if holders else None


def _unexported(workspace: Workspace, label: str) -> Sight:
    folder, name = split_label(label)
    package = workspace.package(folder)
    if not package or name not in package.files or name in package.exported:
        return Sight()
    file = _shown(workspace.look, package.path)
    return Sight({"state": ("not-exported",), "file": (file,)}, (f"{file} does not export {name}.",))


def _shown(look: Look, path: Path) -> str:
    return str(path.relative_to(look.folder) if path.is_relative_to(look.folder) else path)


def _fields(look: Look, answer: Answer, user: Rule | None) -> dict[str, tuple[str, ...]]:
    fields = {"state": answer.state, "path": answer.path, "user": user.label if user else ""}
    edits = _in_order(answer.edits) if len(answer.edits) <= len(_PREFIXES) else []
    has_buildozer = _has_buildozer(look) and all(edit.suits_buildozer for edit in edits)
    for prefix, edit in zip(_PREFIXES, edits, strict=False):
        verb = "replace" if edit.old else "add"
        form = f"buildozer-{verb}" if has_buildozer else edit.form or f"{verb}-by-hand"
        values = {**edit._asdict(), "form": form, "file": _shown(look, edit.file)}
        fields |= {prefix + key: str(value) for key, value in values.items() if key != "suits_buildozer"}
    return {key: (value,) for key, value in fields.items() if value} | {"owner": answer.owners}


def _in_order(edits: tuple[Edit, ...]) -> list[Edit]:
    """In one file the later place comes first, so that the other stays where it is."""
    is_one_file = len({edit.file for edit in edits}) == 1
    return sorted(edits, key=lambda edit: (-edit.row, -edit.column)) if is_one_file else list(edits)


def _has_buildozer(look: Look) -> bool:
    """Kivy's packaging tool, a Python script, has the same name. Labels mean nothing outside a workspace."""
    paths = (folder / "buildozer" for folder in look.folders_in("PATH"))
    path = next((each for each in paths if os.path.isfile(each) and os.access(each, os.X_OK)), None)
    start = look.read(path, 400) if path else b""
    return bool(start and find_root(look.folder)) and not (start.startswith(b"#!") and b"python" in start)
