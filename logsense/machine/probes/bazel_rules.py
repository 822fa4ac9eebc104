"""A BUILD file as rules and their attributes. Python's parser reads it, and nothing in it is run."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

_MOST_DEPTH = 8  # of variables that are made of variables
_LONGEST_TEXT = 1000


class Item(NamedTuple):
    """One string of an attribute. It has no `node` where a glob or a sum made it."""

    text: str
    node: ast.Constant | None = None


@dataclass(eq=False)
class Rule:
    package: "Package"
    kind: str
    name: str
    call: ast.Call

    @property
    def label(self) -> str:
        return f"{self.package.label}:{self.name}"

    @property
    def is_program(self) -> bool:
        return self.kind.endswith(("_binary", "_test"))

    @property
    def is_for_tests(self) -> bool:
        flag = self.expression("testonly") or self.package.default("testonly")
        return self.kind.endswith("_test") or (isinstance(flag, ast.Constant) and bool(flag.value))

    def expression(self, attribute: str) -> ast.expr | None:
        return _keyword(self.call, attribute)

    def items(self, *attributes: str) -> list[Item]:
        return [item for each in attributes for item in self.package.evaluate(self.expression(each))]

    def texts(self, *attributes: str) -> list[str]:
        return [item.text for item in self.items(*attributes)]


class Package:
    """`files` are by their path from the package's folder. A macro's call counts as a rule."""

    def __init__(self, repository: str, name: str, path: Path, source: bytes, files: list[str]) -> None:
        self.repository, self.name, self.path, self.source, self.files = repository, name, path, source, files
        self.label = f"{repository}//{name}"
        self.unnamed: list[Rule] = []  # such calls as package()
        self.rules: dict[str, Rule] = {}
        self._variables: dict[str, list[ast.expr]] = {}
        self._values: dict[ast.expr, list[Item]] = {}
        for statement in parse(source):
            self._take(statement)

    @cached_property
    def lines(self) -> list[bytes]:
        return self.source.split(b"\n")

    @property
    def settings(self) -> Rule | None:
        return next((each for each in self.unnamed if each.kind == "package"), None)

    @property
    def exported(self) -> set[str]:
        lists = (node for each in self.unnamed if each.kind == "exports_files" for node in each.call.args[:1])
        return {item.text for node in lists for item in self.evaluate(node)}

    def default(self, attribute: str) -> ast.expr | None:
        return self.settings.expression(f"default_{attribute}") if self.settings else None

    def evaluate(self, node: ast.expr | None, depth: int = 0) -> list[Item]:
        """Every string that the expression may hold, with all branches of a select. The rest is left out."""
        if node is None or depth > _MOST_DEPTH:
            return []
        if node not in self._values:
            self._values[node] = list(dict.fromkeys(self._evaluate(node, depth)))
        return self._values[node]

    def _evaluate(self, node: ast.expr, depth: int) -> list[Item]:
        if (text := self._text(node)) is not None:
            return [Item(text, node if isinstance(node, ast.Constant) else None)]
        match node:
            case ast.Name(id=name):
                parts, depth = self._variables.get(name, []), depth + 1
            case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Dict(values=parts):
                pass
            case ast.BinOp(op=ast.Add()):
                parts = [node.left, node.right]
            case ast.Call(func=ast.Name(id="select")):
                parts = node.args[:1]
            case ast.Call(func=ast.Name(id="glob")):
                return self._glob(node, depth)
            case _:
                return []
        return [item for part in parts for item in self.evaluate(part, depth)]

    def _text(self, node: ast.expr, depth: int = 0) -> str | None:
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.Name(id=name) if depth < _MOST_DEPTH and len(self._variables.get(name, ())) == 1:
                return self._text(self._variables[name][0], depth + 1)
            case ast.BinOp(op=ast.Add()) if (left := self._text(node.left, depth)) is not None:
                right = self._text(node.right, depth)
                return None if right is None else (left + right)[:_LONGEST_TEXT]
        return None

    def _glob(self, call: ast.Call, depth: int) -> list[Item]:
        def pattern(position: int, name: str) -> re.Pattern[str]:
            given = call.args[position] if len(call.args) > position else _keyword(call, name)
            return re.compile("|".join(_glob_pattern(item.text) for item in self.evaluate(given, depth)))

        include, exclude = pattern(0, "include"), pattern(1, "exclude")
        return [Item(file) for file in self.files if include.fullmatch(file) and not exclude.fullmatch(file)]

    def _take(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AugAssign(target=ast.Name(id=name)):
                self._variables.setdefault(name, []).append(statement.value)
            case ast.Expr(value=ast.Call(func=ast.Name(id=kind) | ast.Attribute(attr=kind)) as call):
                if (given := _keyword(call, "name")) and (text := self._text(given)):
                    self.rules[text] = Rule(self, kind, text, call)
                else:
                    self.unnamed.append(Rule(self, kind, "__pkg__", call))


def parse(source: bytes) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes such as "\d"
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _keyword(call: ast.Call, name: str) -> ast.expr | None:
    return next((each.value for each in call.keywords if each.arg == name), None)


def _glob_pattern(glob: str) -> str:
    wild = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    return "".join(wild.get(part) or re.escape(part) for part in re.split(r"(\*\*/|\*\*|\*|\?)", glob))
