"""Whether a C or C++ source defines a linker's symbol, read from its text."""

import re
from collections.abc import Iterator

_NOT_CODE = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|^[ \t]*#(?:.*\\\n)*.*|"(?!C")(?:\\.|[^"\\\n])*"|"C"|'(?:\\.|[^'\\\n])'""", re.M
)
_BRACKETS = re.compile(r"\[abi:\w+\]|<[^<>]*>")
_NAME = r"((?:\w+::)*~?\w+)"
_FUNCTION = re.compile(rf"(?<![\w:~]){_NAME} ?\(")
_VARIABLE = re.compile(rf"\w[ *&]+{_NAME} ?(?:\[[^\]]*\] ?)*(?:=|$)")
_NAMESPACE = re.compile(r"\bnamespace ?([\w:]*)$")
_NOT_EXPORTED = re.compile(r"\b(?:static|inline|typedef|using|template)\b")
_NO_VARIABLE = re.compile(r"\bextern\b(?!.*=)|^(?:class|struct|union|enum)(?: class)? [\w:]+$")
_LONGEST_HEAD = 2000


class Symbol:
    def __init__(self, printed: str) -> None:
        self.of_class = printed.startswith(("vtable for ", "typeinfo for "))
        name, bracket, rest = _without_templates(printed.split(" for ")[-1]).partition("(")
        self.name, self.parameters = name.strip(), _count(rest) if bracket else None
        self.word = self.name.rpartition("::")[2]

    def is_defined_in(self, source: str, *, has_c_linkage: bool) -> bool:
        """Not by a static function, one of another namespace or an overload, nor under another linkage."""
        used = re.findall(r"^using namespace (?:::)?([\w:]+);", source, re.M)
        for name, parameters in _definitions(source):
            if "::" in name:  # a member may be defined from outside its namespace
                name = next((f"{each}::{name}" for each in used if self.name == f"{each}::{name}"), name)
            if self.of_class:
                if name.startswith(f"{self.name}::"):
                    return True
            elif name == self.name and (
                parameters == self.parameters or (has_c_linkage and self.parameters is None)
            ):
                return True
        return False


def _definitions(source: str) -> Iterator[tuple[str, int | None]]:
    """Each with its number of parameters; a variable has none."""
    code = _NOT_CODE.sub(lambda found: " C_LINKAGE " if found[0] == '"C"' else " ", source)
    scopes: list[str | None] = []  # None inside a body, or a namespace with no name
    parts = re.split(r"([{};])", code)
    for text, mark in zip(parts[::2], parts[1::2], strict=False):
        if mark == "}":
            del scopes[-1:]
            continue
        opened = None
        if None not in scopes:
            head = _without_templates(" ".join(text.split())[-_LONGEST_HEAD:]).replace(" :: ", "::")
            if namespace := _NAMESPACE.search(head):
                opened = namespace[1] or None
            elif head.endswith("extern C_LINKAGE"):
                opened = ""
            elif not _NOT_EXPORTED.search(head):
                for name, parameters in _defined_by(head, has_body=mark == "{"):
                    yield "::".join(filter(None, [*scopes, name])), parameters
        if mark == "{":
            scopes.append(opened)


def _defined_by(head: str, *, has_body: bool) -> Iterator[tuple[str, int | None]]:
    before_value = head.partition("=")[0]
    if "(" not in before_value:
        if (variable := _VARIABLE.search(head)) and not _NO_VARIABLE.search(head):
            yield variable[1], None
    elif has_body or head.endswith("default"):
        # All of them, since macros and attributes may stand before the name.
        for found in _FUNCTION.finditer(re.split(r"\) ?:(?!:)", head)[0] + ")"):
            if head.count("(", 0, found.start()) == head.count(")", 0, found.start()):
                yield found[1], _count(head[found.end() :])


def _count(parameters: str) -> int:
    """From after the opening bracket."""
    while (flat := re.sub(r"\([^()]*\)", "", parameters)) != parameters:
        parameters = flat
    listed = parameters.partition(")")[0].strip()
    return 0 if listed in ("", "void") else listed.count(",") + 1


def _without_templates(text: str) -> str:
    while (shorter := _BRACKETS.sub("", text)) != text:
        text = shorter
    return text
