"""The edit that gives a rule a header, symbol, module or class which it lacks."""

import posixpath
import re
from os import fsencode

from logsense.machine.probes.bazel_edits import Answer, Edit, add, in_line, make_visible
from logsense.machine.probes.bazel_owners import C_FILES, FINDERS, Provider, is_searched
from logsense.machine.probes.bazel_rules import Rule
from logsense.machine.probes.bazel_workspace import Workspace, full_label, label_from

_MOST_NAMED = 5


def supply(workspace: Workspace, kind: str, name: str, user: Rule) -> Answer:
    providers = list(FINDERS[kind](workspace, name, user))
    if kind in ("header", "symbol") and all(each.root is not None for each in providers):
        found = (each for other in workspace.others.values() for each in FINDERS[kind](other, name, user))
        providers = [each for each in found if each.rules and each.root is None] or providers
    if not providers:
        return Answer("absent", (f"No file of this workspace provides {name}.",))
    best = min(_rank(workspace, each, user) for each in providers)
    chosen, *rivals = (each for each in providers if _rank(workspace, each, user) == best)
    if rivals:
        several = [chosen, *rivals][:_MOST_NAMED]
        owners = tuple(each.rules[0].label if each.rules else each.path for each in several)
        return Answer("ambiguous", (f"Several files could provide {name}: {', '.join(owners)}.",), (), owners)
    if not chosen.rules:
        return _unlisted(workspace, kind, name, chosen, user)
    return _owned(workspace, kind, name, chosen, user)


def _rank(workspace: Workspace, provider: Provider, user: Rule) -> tuple[bool, ...]:
    """The right path first; then what the user can take at all; then what it has a way to already."""
    usable = [rule for rule in provider.rules if rule is user or not _obstacle(workspace, rule, user)]
    is_near = not {user, *workspace.reach(user)}.isdisjoint(usable)
    return provider.root is not None, bool(provider.rules) and not usable, not is_near


def _obstacle(workspace: Workspace, owner: Rule, user: Rule) -> str | None:
    if owner.is_program and not owner.kind.startswith("py_"):
        return "is a program, not a library"
    if owner.is_for_tests and not user.is_for_tests:
        return "is for tests only"
    if user in workspace.reach(owner):
        return f"itself depends on {user.label}"
    if owner.package.repository and not workspace.is_visible(owner, user.package):
        return "is private to its repository"
    return None


def _owned(workspace: Workspace, kind: str, name: str, provider: Provider, user: Rule) -> Answer:
    def order(rule: Rule) -> tuple[bool, ...]:
        is_blocked = rule is not user and bool(_obstacle(workspace, rule, user))
        is_private = not workspace.is_visible(rule, user.package)
        return (
            is_blocked,
            not _has(workspace, kind, user, rule),
            is_private,
            rule.is_program,
            rule.is_for_tests,
        )

    owner = min(provider.rules, key=order)
    seen = f"{provider.path} belongs to {owner.label}"
    answer = Answer("declared", (), owners=(owner.label,), path=provider.path)
    if owner is not user and (obstacle := _obstacle(workspace, owner, user)):
        return answer._replace(state="unusable", checked=(f"{seen}, which {obstacle}.",))
    edits, checked = _dependency(workspace, kind, user, owner, seen)
    answer = answer._replace(state="missing-dep" if edits else "declared", checked=checked, edits=edits)
    return _with_root(workspace, answer, kind, name, provider, owner, user)


def _has(workspace: Workspace, kind: str, user: Rule, owner: Rule) -> bool:
    """Java, and C++ under the layering check, need a direct dependency."""
    if kind in ("symbol", "module"):
        return owner is user or owner in workspace.reach(user, ("deps", "implementation_deps", "actual"))
    direct = {full_label(text, user.package) for text in user.texts("deps", "implementation_deps")}
    return owner is user or owner.label in direct


def _dependency(
    workspace: Workspace, kind: str, user: Rule, owner: Rule, seen: str
) -> tuple[tuple[Edit, ...], tuple[str, ...]]:
    if _has(workspace, kind, user, owner):
        return (), (f"{seen}." if owner is user else f"{seen}, on which {user.label} depends.",)
    edit = add(user, "deps", label_from(user.package, owner))
    lacking = f"{seen}, which is not in the deps of {user.label}."
    if workspace.is_visible(owner, user.package):
        return (edit,), (lacking,)
    private = f"{owner.label} is not visible from {user.package.label}."
    return (edit, make_visible(owner, user.package)), (lacking, private)


def _unlisted(workspace: Workspace, kind: str, name: str, provider: Provider, user: Rule) -> Answer:
    """It goes to the rule that has its namesake, as add.h to that of add.cc."""
    path, package = provider.path, workspace.package_of(provider.path)
    answer = Answer("unlisted", (f"{path} is on disk, but no target lists it.",), path=path)
    family = user.kind.partition("_")[0]
    rules = [
        rule
        for rule in (package.rules.values() if package else ())
        if rule is user or (rule.kind.endswith("_library") and rule.kind.startswith(f"{family}_"))
        if rule is user or not _obstacle(workspace, rule, user)
    ]
    if not package or not rules:
        return answer

    def order(rule: Rule) -> tuple[bool, ...]:
        has_namesake = _stem(path) in map(_stem, workspace.files_of(rule, *C_FILES))
        return not has_namesake, rule is not user, not _has(workspace, kind, user, rule)

    owner = min(rules, key=order)
    attribute = "hdrs" if kind == "header" and owner.kind.endswith("_library") else "srcs"
    edits, checked = _dependency(workspace, kind, user, owner, f"It fits {owner.label}")
    listing = add(owner, attribute, path.removeprefix(f"{package.name}/"))
    answer = answer._replace(
        checked=answer.checked + (checked if edits else ()), edits=(listing, *edits), owners=(owner.label,)
    )
    if is_searched(owner, provider, name):
        return answer
    return _with_root(workspace, answer, kind, name, provider, owner, user)


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _with_root(
    workspace: Workspace, answer: Answer, kind: str, name: str, provider: Provider, owner: Rule, user: Rule
) -> Answer:
    if provider.root is None:
        return answer
    checked = (*answer.checked, f"{name} is its name from {provider.root}, which is not searched.")
    answer = answer._replace(state="wrong-path", checked=checked)
    if f"{provider.root}/".startswith(f"{owner.package.name}/".lstrip("/")):
        folder = posixpath.relpath(f"/{provider.root}", f"/{owner.package.name}")
        edits = [add(owner, "includes" if kind == "header" else "imports", folder)]
    else:
        edits = _includes(workspace, user, name, provider.path) if kind == "header" else []
    return answer._replace(edits=(*answer.edits, *edits) if edits else ())


def _includes(workspace: Workspace, user: Rule, name: str, path: str) -> list[Edit]:
    """Each #include of the rule that has to spell the whole path."""
    include = re.compile(rb'\s*#\s*include\s*"(?=' + re.escape(fsencode(name)) + b'")')
    edits = []
    for file in workspace.files_of(user, *C_FILES):
        for row, line in enumerate(workspace.read(file).split(b"\n"), 1):
            if found := include.match(line):
                edit = Edit(None, user.label, "#include lines", path, workspace.root / file, row, old=name)
                edits.append(in_line(edit._replace(suits_buildozer=False), line, found.end()))
    return edits
