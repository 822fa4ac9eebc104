"""Where in a BUILD file one string is added or replaced. The signature makes the command from this."""

import ast
import os
import re
from pathlib import Path
from typing import Literal, NamedTuple

from logsense.machine.probes.bazel_rules import Item, Package, Rule

Form = Literal["item", "item-line", "first-item", "attribute", "attribute-line", "sum", "word", "string"]
_PRIVATE = "//visibility:private"
_COMMENT = re.compile(rb"#.*")


class Edit(NamedTuple):
    form: Form | None  # none where sed cannot make it
    target: str
    attribute: str
    value: str
    file: Path
    row: int
    column: int = 0  # characters before the new text
    old: str = ""
    suits_buildozer: bool = True


class Answer(NamedTuple):
    """`edits` are the whole repair, or there are none."""

    state: str
    checked: tuple[str, ...]
    edits: tuple[Edit, ...] = ()
    owners: tuple[str, ...] = ()
    path: str = ""


def add(rule: Rule, attribute: str, value: str) -> Edit:
    edit = Edit(None, rule.label, attribute, value, rule.package.path, rule.call.lineno)
    given = rule.expression(attribute)
    if given is None:
        return _after(edit, rule.package, rule.call.keywords[-1], rule.call, "attribute", "attribute-line")
    if (listed := _own_list(given)) is None:
        return _at(edit, rule.package, "sum", given.lineno, given.col_offset)
    if not listed.elts:
        return _at(edit, rule.package, "first-item", listed.lineno, listed.col_offset + 1)
    return _after(edit, rule.package, listed.elts[-1], listed, "item", "item-line")


def replace(rule: Rule, attribute: str, item: Item, value: str) -> Edit:
    edit = Edit(None, rule.label, attribute, value, rule.package.path, rule.call.lineno, old=item.text)
    if (node := item.node) is None:
        return edit
    given = rule.expression(attribute)
    is_listed = isinstance(given, ast.List) and node in given.elts
    edit = edit._replace(row=node.lineno, suits_buildozer=is_listed)
    return in_line(edit, rule.package.lines[node.lineno - 1], node.col_offset + 1)


def in_line(edit: Edit, line: bytes, column: int) -> Edit:
    """sed replaces the first match in a line, and reads a dot as any character."""
    pattern = b".".join(map(re.escape, os.fsencode(edit.old).split(b".")))
    forms: dict[Form, bytes] = {"word": b"", "string": b'"'}
    for form, quote in forms.items():
        if (first := re.search(quote + pattern + quote, line)) and first.start() + len(quote) == column:
            return edit._replace(form=form)
    return edit


def make_visible(rule: Rule, user: Package) -> Edit:
    """A list of its own would hide the rule from those that the package's default lets in."""
    value, settings = f"{user.label}:__pkg__", rule.package.settings
    defaults = {item.text for item in rule.package.evaluate(rule.package.default("visibility"))}
    if settings and rule.expression("visibility") is None and defaults - {_PRIVATE}:
        return add(settings, "default_visibility", value)
    private = next((item for item in rule.items("visibility") if item.text == _PRIVATE), None)
    return replace(rule, "visibility", private, value) if private else add(rule, "visibility", value)


def _own_list(node: ast.expr) -> ast.List | None:
    """Not a variable's, which other rules share, nor one branch of a select."""
    if isinstance(node, ast.BinOp):
        return _own_list(node.left) or _own_list(node.right)
    return node if isinstance(node, ast.List) else None


def _after(
    edit: Edit, package: Package, last: ast.expr | ast.keyword, whole: ast.expr, inline: Form, line: Form
) -> Edit:
    """On a line of its own where the closing bracket has one."""
    row, column, end_row = last.end_lineno or 0, last.end_col_offset or 0, whole.end_lineno or 0
    lines = package.lines[row - 1 : end_row]
    lines[-1] = before_bracket = lines[-1][: (whole.end_col_offset or 0) - 1]
    between = b"".join(_COMMENT.sub(b"", b"\n".join(lines)[column:]).split())
    if between == b"," and not before_bracket.strip():
        return edit._replace(form=line, row=end_row)
    return _at(edit, package, inline, row, column) if between in (b"", b",") else edit


def _at(edit: Edit, package: Package, form: Form, row: int, column: int) -> Edit:
    """Beyond ASCII, sed's count of characters depends on the locale."""
    is_countable = package.lines[row - 1][:column].isascii()
    return edit._replace(form=form if is_countable else None, row=row, column=column)
