"""A Bazel repository on disk: its packages, what a label names, and who may depend on it."""

import os
import posixpath
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from logsense.machine.look import Look
from logsense.machine.probes.bazel_rules import Package, Rule

_MARKERS = ("MODULE.bazel", "WORKSPACE.bazel", "WORKSPACE", "WORKSPACE.bzlmod", "REPO.bazel")
_BUILD_FILES = ("BUILD.bazel", "BUILD")  # Bazel takes the first
_SKIPPED = {".git", ".hg", "node_modules", "__pycache__"}
_TIME_SHARE = 0.8


def find_root(folder: Path) -> Path | None:
    folders = (folder, *folder.parents)
    return next((each for each in folders if any(os.path.isfile(each / name) for name in _MARKERS)), None)


def full_label(text: str, package: Package) -> str:
    """As `//lib:add` or `@repo//lib:add`, however it is written in this package."""
    if not text.startswith(("@", "//")):
        return f"{package.label}:{text.removeprefix(':')}"
    return plain_label(package.repository + text if text.startswith("//") else text)


def plain_label(text: str) -> str:
    repository, slashes, rest = text.partition("//")
    if not slashes:
        return f"{repository}//:{repository.lstrip('@')}"
    name = "" if ":" in rest else f":{posixpath.basename(rest)}"
    return f"{repository if repository.strip('@') else ''}//{rest}{name}"


def split_label(label: str) -> tuple[str, str]:
    """Its package and its name."""
    package, _, name = label.partition("//")[2].partition(":")
    return package, name


def label_from(package: Package, rule: Rule) -> str:
    """The short way to write it there."""
    if rule.package is package:
        return f":{rule.name}"
    return rule.package.label if posixpath.basename(rule.package.name) == rule.name else rule.label


class Workspace:
    """Paths are from its root. `repository` is empty for the main one, and else such as `@zlib`."""

    def __init__(self, look: Look, root: Path, repository: str = "", deadline: float | None = None) -> None:
        self.look, self.root, self.repository = look, root, repository
        self._deadline = deadline or time.monotonic() + look.seconds_left * _TIME_SHARE
        self.is_cut_short = False
        self._packages: dict[str, Package | None] = {}
        self._listings: dict[str, tuple[list[str], list[str]]] = {}

    def in_time(self, names: Iterable[str]) -> Iterator[str]:
        for name in names:
            if self._is_late():
                return
            yield name

    def _is_late(self) -> bool:
        if time.monotonic() > self._deadline:
            self.is_cut_short = self.look.ran_out = True
        return self.is_cut_short

    def read(self, path: str) -> bytes:
        return self.look.read(self.root / path)

    @cached_property
    def files(self) -> list[str]:
        return [posixpath.join(name, file) for name in self.package_names for file in self._listing(name)[0]]

    @cached_property
    def package_names(self) -> list[str]:
        """The root is among them even with no BUILD file."""
        names = [""]
        for name in self.in_time(names):
            names += self._listing(name)[1]
        return names

    def package(self, name: str) -> Package | None:
        if name not in self._packages:
            is_inside = not name.startswith("/") and ".." not in name.split("/")
            path = self._build_file(name) if is_inside else None
            self._packages[name] = None
            if path:
                source, files = self.look.read(path), self._listing(name)[0]
                self._packages[name] = Package(self.repository, name, path, source, files)
        return self._packages[name]

    def package_of(self, path: str) -> Package | None:
        while path.strip("/"):
            path = posixpath.dirname(path)
            if package := self.package(path):
                return package
        return None

    def rules_that_mention(self, word: str) -> Iterator[Rule]:
        """And their neighbours. Reading a BUILD file is much cheaper than parsing it."""
        for name in self.in_time(self.package_names):
            path = self._build_file(name)
            if path and os.fsencode(word) in self.look.read(path) and (package := self.package(name)):
                yield from package.rules.values()

    def rule(self, label: str) -> Rule | None:
        repository, (package_name, name) = label.partition("//")[0], split_label(label)
        home = self if repository == self.repository else self.others.get(repository)
        package = home.package(package_name) if home else None
        return package.rules.get(name) if package else None

    def files_of(self, rule: Rule, *attributes: str) -> list[str]:
        """Through filegroups, and with the files that genrules will make."""
        labels = [full_label(text, rule.package) for text in rule.texts(*attributes)]
        files, seen = [], set[str]()
        for label in labels:
            if label in seen or not label.startswith(f"{self.repository}//"):
                continue
            seen.add(label)
            if not (group := self.rule(label)):
                files.append(posixpath.join(*split_label(label)))
                continue
            inner = group.texts("srcs") if group.kind == "filegroup" else group.texts("outs", "out")
            labels += [full_label(text, group.package) for text in inner]
        return files

    def holders(self, path: str, *attributes: str) -> list[Rule]:
        """Rules with this file in one of these attributes: those of its own package, else any."""

        def among(rules: Iterable[Rule]) -> list[Rule]:
            builders = (rule for rule in rules if rule.kind not in ("filegroup", "genrule"))
            return [rule for rule in builders if path in self.files_of(rule, *attributes)]

        package = self.package_of(path)
        own = among(package.rules.values()) if package else []
        return own or among(self.rules_that_mention(posixpath.basename(path)))

    def reach(self, rule: Rule, attributes: tuple[str, ...] = ("deps", "actual")) -> set[Rule]:
        """All that it depends on, however indirectly."""
        found, queue = set[Rule](), [rule]
        for each in queue:
            for text in each.texts(*attributes):
                if (other := self.rule(full_label(text, each.package))) and other not in found:
                    found.add(other)
                    queue.append(other)
        return found

    def is_visible(self, rule: Rule, package: Package) -> bool:
        """What cannot be read, such as a constant from a .bzl file, counts as visible."""
        given = rule.expression("visibility") or rule.package.default("visibility")
        if rule.package is package or given is None:
            return rule.package is package
        labels = [full_label(item.text, rule.package) for item in rule.package.evaluate(given)]
        if not labels:
            return getattr(given, "elts", None) != []
        return any(self._admits(label, package, set()) for label in labels)

    def _admits(self, label: str, package: Package, seen: set[str]) -> bool:
        folder, name = split_label(label)
        if folder == "visibility":
            return name == "public"
        if name in ("__pkg__", "__subpackages__"):
            return _is_in(package, label.partition(":")[0] + ("" if name == "__pkg__" else "/..."))
        if label in seen or not (group := self.rule(label)):
            return label not in seen
        seen.add(label)
        texts, home = group.texts("packages"), group.package.repository
        is_listed = any(text == "public" or _is_in(package, home + text) for text in texts)
        if is_listed and not any(_is_in(package, home + text[1:]) for text in texts if text.startswith("-")):
            return True
        includes = (full_label(text, group.package) for text in group.texts("includes"))
        return any(self._admits(each, package, seen) for each in includes)

    @cached_property
    def others(self) -> dict[str, "Workspace"]:
        """The repositories that the main one declares, where they are local or have been fetched."""
        if self.repository:
            return {}
        fetched = Path(os.path.realpath(self.root / "bazel-out")).parent.parent.parent / "external"
        declared = Package("", "", self.root, b"\n".join(map(self.read, _MARKERS)), [])
        overrides = {name: call for call in declared.unnamed for name in call.texts("module_name")}
        found = {}
        for name, rule in declared.rules.items():
            folders = [self.root / path for path in overrides.get(name, rule).texts("path")]
            if (self.root / "bazel-out").is_symlink():
                folders += [fetched / f"{name}{mark}" for mark in ("", "~", "+")]
            if folder := next(filter(os.path.isdir, folders), None):
                label = f"@{next(iter(rule.texts('repo_name')), name)}"
                found[label] = Workspace(self.look, folder, label, self._deadline)
        return found

    def _build_file(self, folder: str) -> Path | None:
        return next(filter(os.path.isfile, (self.root / folder / name for name in _BUILD_FILES)), None)

    @cached_property
    def _ignored(self) -> set[str]:
        return {line.strip().rstrip("/") for line in os.fsdecode(self.read(".bazelignore")).splitlines()}

    def _listing(self, package: str) -> tuple[list[str], list[str]]:
        """A package's files, and the packages directly below it. Links such as bazel-out are not entered."""
        if package not in self._listings:
            files, below, top = list[str](), list[str](), self.root / package
            for folder, folders, names in os.walk(top):
                inner = os.path.relpath(folder, top) if folder != str(top) else ""
                name = posixpath.join(package, inner)
                is_foreign = inner and (name in self._ignored or not set(_MARKERS).isdisjoint(names))
                is_package = inner and not set(_BUILD_FILES).isdisjoint(names)
                if is_foreign or is_package or self._is_late():
                    below += [name] if is_package and not is_foreign else []
                    folders.clear()
                    continue
                folders[:] = sorted(set(folders) - _SKIPPED)
                files += [posixpath.join(inner, each) for each in sorted(names)]
            self._listings[package] = files, below
        return self._listings[package]


def _is_in(package: Package, pattern: str) -> bool:
    """`//lib` or `//lib/...`."""
    if not pattern.endswith("/..."):
        return package.label == pattern
    stem = pattern.removesuffix("...")
    return f"{package.label}/".startswith(stem[:-1] if stem.endswith("///") else stem)
