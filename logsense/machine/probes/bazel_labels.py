"""The edit for a label that names nothing, or a target that its user may not see."""

import posixpath
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from logsense.machine.probes.bazel_edits import Answer, make_visible, replace
from logsense.machine.probes.bazel_rules import Item, Rule
from logsense.machine.probes.bazel_workspace import (
    Workspace,
    full_label,
    label_from,
    plain_label,
    split_label,
)

_LEAST_LIKENESS = 0.7
_LEAST_LEAD = 0.05  # over the next best name
_FILE_LISTS = ("srcs", "hdrs", "textual_hdrs", "data")
_SAME_TYPE = {".cpp": ".cc", ".cxx": ".cc", ".c": ".cc", ".hpp": ".h", ".hh": ".h", ".hxx": ".h"}


def admit(workspace: Workspace, name: str, user: Rule) -> Answer | None:
    owner = workspace.rule(plain_label(name))
    if owner is None or owner.package.repository:
        return None
    if workspace.is_visible(owner, user.package):
        return None
    seen = f"The visibility of {owner.label} leaves out {user.package.label}."
    return Answer("not-visible", (seen,), (make_visible(owner, user.package),), (owner.label,))


def respell(workspace: Workspace, name: str, user: Rule | None) -> Answer | None:
    """`name` is a label, or the folder of a package that does not exist."""
    if name.lstrip("@").partition("//")[0] and "//" in name:
        return None
    wanted = plain_label(name) if "//" in name else f"//{name}:"
    if "//" in name and _exists(workspace, wanted):
        return Answer("declared", (f"{wanted} exists now.",))
    uses = list(_uses(wanted, [user] if user else []))
    word = split_label(wanted)[1] or name
    uses = uses or list(_uses(wanted, workspace.rules_that_mention(word)))
    if not uses:  # it is from the command line
        near = _target(workspace, wanted, None) if "//" in name else None
        return (
            Answer("misspelt", (f"The nearest target is {near.label}.",), (), (near.label,)) if near else None
        )
    rule, attribute, item = uses[0]
    label = full_label(item.text, rule.package)
    seen = f"{rule.label} has {item.text} in {attribute}, and that does not exist."
    if attribute in _FILE_LISTS and (path := _file(workspace, label, rule)):
        edit = replace(rule, attribute, item, path)
        return Answer("misspelt", (seen, f"{path} is on disk, and is not listed."), (edit,), (path,))
    if not (near := _target(workspace, label, rule, is_dependency=attribute.endswith("deps"))):
        return Answer("absent", (seen, "Nothing else has a name like it."))
    edits = [replace(rule, attribute, item, label_from(rule.package, near))]
    edits += [] if workspace.is_visible(near, rule.package) else [make_visible(near, rule.package)]
    return Answer("misspelt", (seen, f"The nearest target is {near.label}."), tuple(edits), (near.label,))


def _exists(workspace: Workspace, label: str) -> bool:
    package = workspace.package(split_label(label)[0])
    return bool(
        package and (split_label(label)[1] in package.rules or split_label(label)[1] in package.files)
    )


def _uses(wanted: str, rules: Iterable[Rule]) -> Iterator[tuple[Rule, str, Item]]:
    for rule in rules:
        for attribute in filter(None, (each.arg for each in rule.call.keywords if each.arg != "name")):
            for item in rule.items(attribute):
                label = full_label(item.text, rule.package)
                if label == wanted or (wanted.endswith(":") and label.startswith(wanted)):
                    yield rule, attribute, item


def _file(workspace: Workspace, label: str, user: Rule) -> str | None:
    """One that moved within the package, else one of a like name and the same type that no rule has."""
    package, (folder, name) = user.package, split_label(label)
    if folder != package.name:
        return None
    listed = {text for rule in package.rules.values() for text in rule.texts(*_FILE_LISTS)}
    files = [file for file in package.files if file not in user.texts(*_FILE_LISTS)]
    if moved := [file for file in files if posixpath.basename(file) == posixpath.basename(name)]:
        return moved[0] if len(moved) == 1 else None
    stem, suffix = posixpath.splitext(name)
    parts = {file: posixpath.splitext(file) for file in files if file not in listed}
    is_known_type = any(file.endswith(suffix) for file in package.files) or suffix in (
        ".cc",
        ".h",
        *_SAME_TYPE,
    )
    alike = {
        file: other_stem
        for file, (other_stem, other) in parts.items()
        if _SAME_TYPE.get(other, other) == _SAME_TYPE.get(suffix, suffix) or not is_known_type
    }
    return _nearest(stem, alike)


def _target(
    workspace: Workspace, label: str, user: Rule | None, *, is_dependency: bool = False
) -> Rule | None:
    """A like name in that package; else the same name elsewhere; else the package's only library."""
    folder, name = split_label(label)
    taken = {full_label(text, user.package) for text in user.texts("deps")} if user else set()

    def usable(rules: Iterable[Rule]) -> dict[str, Rule]:
        return {
            rule.label: rule
            for rule in rules
            if rule is not user and rule.label not in taken and not (is_dependency and rule.is_program)
            if user not in workspace.reach(rule)
        }

    package = workspace.package(folder)
    if package is None:
        near = _nearest(folder, {each: each for each in workspace.package_names})
        package = None if near is None else workspace.package(near)
    rules = usable(package.rules.values() if package else ())
    if found := _nearest(name, {label: rule.name for label, rule in rules.items()}):
        return rules[found]
    moved = usable(rule for rule in workspace.rules_that_mention(name) if rule.name == name)
    is_elsewhere = is_dependency and user is not None and package is not user.package
    libraries = [rule for rule in rules.values() if is_elsewhere and rule.kind.endswith("_library")]
    candidates = list(moved.values()) or libraries
    return candidates[0] if len(candidates) == 1 else None


def _nearest(wanted: str, names: dict[str, str]) -> str | None:
    """The key of the one name that is clearly the nearest."""

    def likeness(name: str) -> float:
        ratio = SequenceMatcher(None, wanted.lower(), name.lower()).ratio()
        return max(ratio, _LEAST_LIKENESS) if sorted(wanted) == sorted(name) else ratio  # letters swapped

    scores = sorted(((likeness(name), key) for key, name in names.items()), reverse=True)
    (best, key), (second, _) = [*scores, (0.0, ""), (0.0, "")][:2]
    return key if best >= _LEAST_LIKENESS and best - second >= _LEAST_LEAD else None
