"""Which files provide a header, symbol, Python module or Java class, and which rules hold those files."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from os import fsdecode
from typing import NamedTuple

from logsense.machine.probes.bazel_rules import Rule
from logsense.machine.probes.bazel_symbols import Symbol
from logsense.machine.probes.bazel_workspace import Workspace, full_label

C_FILES = ("hdrs", "textual_hdrs", "srcs")
_C_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".cu", ".m", ".mm")


class Provider(NamedTuple):
    """`root` is set where the name is right only from that folder, which is not searched."""

    path: str
    rules: list[Rule]
    root: str | None = None


Finder = Callable[[Workspace, str, Rule], Iterator[Provider]]


def _headers(workspace: Workspace, name: str, user: Rule) -> Iterator[Provider]:
    base = posixpath.basename(name)
    if base.endswith(".pb.h"):
        yield from _generated_by(workspace, name.removesuffix(".pb.h"), "cc_proto_library", name)
    searched = {""}
    if not workspace.repository:
        searched |= {posixpath.dirname(file) for file in workspace.files_of(user, *C_FILES)}
        searched |= {flag.removeprefix("-I") for flag in user.texts("copts") if flag.startswith("-I")}
        searched |= _roots(user, "includes")
    for path in _files_named(workspace, base):
        rules = workspace.holders(path, *C_FILES)
        if any(posixpath.normpath(posixpath.join(folder, name)) == path for folder in searched):
            yield Provider(path, rules)
        elif spelling := [rule for rule in rules if name in _spellings(rule, path)]:
            yield Provider(path, spelling)
        elif path.endswith(f"/{name}"):
            yield Provider(path, rules, path.removesuffix(f"/{name}"))


def is_searched(rule: Rule, provider: Provider, name: str) -> bool:
    """Whether the name would be right if the rule had that file."""
    return provider.root in _roots(rule, "imports") or name in _spellings(rule, provider.path)


def _spellings(rule: Rule, path: str) -> set[str]:
    """How an #include may name this header of the rule, besides its path."""
    names = {path.removeprefix(f"{root}/") for root in _roots(rule, "includes")}
    if prefixes := rule.texts("include_prefix") or [""] * bool(rule.texts("strip_include_prefix")):
        root = next(iter(_roots(rule, "strip_include_prefix")), rule.package.name)
        names.add(posixpath.join(prefixes[0], path.removeprefix(f"{root}/")))
    return names


def _roots(rule: Rule, attribute: str) -> set[str]:
    """A leading slash stands for the repository's root."""
    folders = (posixpath.join("/", rule.package.name, text) for text in rule.texts(attribute))
    return {posixpath.normpath(folder).strip("/") for folder in folders}


def _files_named(workspace: Workspace, base: str) -> list[str]:
    """On disk, or else to be generated."""
    if found := [path for path in workspace.files if posixpath.basename(path) == base]:
        return found
    made = (workspace.files_of(rule, "outs", "out") for rule in workspace.rules_that_mention(base))
    return [path for paths in made for path in paths if posixpath.basename(path) == base]


def _generated_by(workspace: Workspace, stem: str, kind: str, path: str) -> Iterator[Provider]:
    protos = {rule.label for rule in workspace.holders(f"{stem}.proto", "srcs")}
    rules = [
        rule
        for rule in (workspace.rules_that_mention(kind) if protos else ())
        if rule.kind == kind and protos & {full_label(text, rule.package) for text in rule.texts("deps")}
    ]
    if rules:
        yield Provider(path, rules)


def _symbols(workspace: Workspace, name: str, user: Rule) -> Iterator[Provider]:
    symbol = Symbol(name)
    if not re.fullmatch(r"~?\w+", symbol.word) or symbol.name == "main":
        return
    for path in workspace.in_time(path for path in workspace.files if path.endswith(_C_SOURCES)):
        source = workspace.read(path)
        if symbol.word.encode() not in source or (path.endswith(".c") and symbol.parameters is not None):
            continue
        header = workspace.read(f"{posixpath.splitext(path)[0]}.h")
        has_c_linkage = path.endswith(".c") or b'extern "C"' in source + header
        if symbol.is_defined_in(source.decode(errors="replace"), has_c_linkage=has_c_linkage):
            yield Provider(path, workspace.holders(path, "srcs"))


def _modules(workspace: Workspace, name: str, user: Rule) -> Iterator[Provider]:
    """Python names only the first part that it lacks, so the user's imports give the rest."""
    sources = "\n".join(fsdecode(workspace.read(path)) for path in workspace.files_of(user, "srcs"))
    stems = [each.replace(".", "/") for each in (*_imports_below(name, sources), name)]
    own_roots = {"", *_roots(user, "imports")}
    for stem in stems:
        if stem.endswith("_pb2"):
            yield from _generated_by(workspace, stem.removesuffix("_pb2"), "py_proto_library", f"{stem}.py")
        ends = (f"/{stem}.py", f"/{stem}/__init__.py")
        paths = [path for path in workspace.files if f"/{path}".endswith(ends)]
        for path in paths:
            root = next(f"/{path}".removesuffix(end) for end in ends if f"/{path}".endswith(end))[1:]
            rules = workspace.holders(path, "srcs")
            is_found = root in own_roots or any(root in _roots(rule, "imports") for rule in rules)
            yield Provider(path, rules, None if is_found else root)
        if paths:
            return


def _imports_below(name: str, sources: str) -> list[str]:
    """The longest first."""
    found = re.findall(r"^[ \t]*import ([\w.]+)", sources, re.M)
    for module, member in re.findall(r"^[ \t]*from ([\w.]+) import \(?\s*(\w*)", sources, re.M):
        found += [f"{module}.{member}", module]
    return sorted((each for each in found if each.startswith(f"{name}.")), key=lambda each: -each.count("."))


def _classes(workspace: Workspace, name: str, user: Rule) -> Iterator[Provider]:
    """`name` is a class, or a package from which the user imports one."""
    sources = "\n".join(fsdecode(workspace.read(path)) for path in workspace.files_of(user, "srcs"))
    imported = re.findall(rf"^import (?:static )?({re.escape(name)}\.[A-Z]\w*)", sources, re.M)
    own = re.findall(r"^package ([\w.]+)", sources, re.M)[:1] if "." not in name else []
    for full in imported or [".".join([*own, name])]:
        if not (parts := re.fullmatch(r"(?:((?:[a-z_]\w*\.)*[a-z_]\w*)\.)?([A-Z]\w*)[\w.$]*", full)):
            continue
        for path in workspace.files:
            if posixpath.basename(path) in (f"{parts[2]}.java", f"{parts[2]}.kt"):
                declared = re.search(r"^package ([\w.]+)", fsdecode(workspace.read(path)), re.M)
                if (declared and declared[1]) == parts[1]:
                    yield Provider(path, workspace.holders(path, "srcs"))


FINDERS: Mapping[str, Finder] = {
    "header": _headers,
    "symbol": _symbols,
    "module": _modules,
    "class": _classes,
}
