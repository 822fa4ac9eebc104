"""Mistakes that show in one file of the database, without running its examples."""

import re
from collections.abc import Iterator, Sequence

from logsense.knowledge.compiling import own_patterns
from logsense.knowledge.database import Database
from logsense.knowledge.probing import FIELD
from logsense.knowledge.schema import (
    Cause,
    Entry,
    Lookup,
    Probe,
    Reading,
    Rule,
    Seen,
    StepTemplate,
    Support,
    Test,
    Wording,
    parts,
)
from logsense.knowledge.syntax import Node, parse
from logsense.knowledge.templates import placeholder_names

_DANGERS = {
    "root": re.compile(r"\bsudo\b"),
    "deletes": re.compile(r"(?<![\w-])rm\s|--expunge|\bgit clean\b|\bprune\b|-delete\b"),
    "security": re.compile(
        r"--break-system-packages|--trusted-host|--privileged|--insecure|chmod \S*(?:777|666)"
    ),
}


def lint(name: str, entry: Entry, database: Database) -> Iterator[str]:
    tests = [
        part.operands[0] for part in parts(entry) if isinstance(part, Test) and part.operator == "matches"
    ]
    for pattern in (*own_patterns(entry), *tests):
        if _can_run_away([parse(pattern)]):
            yield f"'{pattern}' can run away: a repeat holds a repeat or a choice that reads the same text"
    yield from _unfilled_names(entry, database)
    for step in (part for part in parts(entry) if isinstance(part, StepTemplate)):
        for caution, danger in _DANGERS.items():
            if danger.search(step.run or "") and caution not in step.caution:
                yield f'`{step.run}` needs caution = "{caution}"'
        if step.text.endswith(":") and not (step.run or step.flag):
            yield f"the step {step.text!r} ends in a colon, and has no command"
        if step.flag and (step.run or not re.fullmatch(r"-[\w=+.,{}|-]+", step.flag)):
            yield f"the flag {step.flag} must be one plain word, in place of `run`"
    if isinstance(entry, Cause):
        yield from _cause_problems(name, entry, database)


def _cause_problems(name: str, cause: Cause, database: Database) -> Iterator[str]:
    if name in database.ancestors(name):
        yield "it is its own ancestor"
    for other in map(database.current_id, cause.beats):
        if other not in database.causes:
            yield f"it beats {other}, which does not exist"
        elif database.outranks(other, name):
            yield f"it beats {other}, which outranks it"
    for alias in cause.aliases:
        if alias != name and alias in database.causes:
            yield f"its alias {alias} is the id of another cause"
    if not cause.fix and cause.kind != "harmless":
        yield "it has no [[fix]]"
    repairs = {step.run for step in cause.fix if not step.when}
    for run in (step.run for step in cause.ask if step.run and step.run in repairs):
        yield f"it asks for `{run}`, which its fix has already"
    if any("TODO" in text for text in (cause.title, cause.why, *(step.text for step in cause.fix))):
        yield "it is still a draft: replace each TODO"
    for kind, texts in cause.examples._asdict().items():
        if not texts:
            yield f"it has no {kind} example"
    for key, text in (("title", cause.title), ("why", cause.why)):
        if placeholder_names(text):
            yield f"{key} is the same for every log, and takes no placeholder"


def _unfilled_names(entry: Entry, database: Database) -> Iterator[str]:
    patterns, templates, names = own_patterns(entry), list[str](), list[str]()
    for part in parts(entry):
        match part:
            case Rule():
                patterns += database.patterns(part)
            case Seen():
                patterns += database.patterns(part)
                templates += part.pattern
            case StepTemplate():
                templates += [part.text, part.run or "", part.flag or ""]
            case Support():
                templates.append(part.text)
            case Reading():
                templates.append(part.value)
            case Probe():
                templates += filter(None, part[1:])
            case Lookup():
                names.append(part.key)
            case Test():
                names.append(part.name)
                templates += part.operands if part.operator == "is" else ()
    known = {*database.facts, *re.findall(r"\(\?P<(\w+)>", " ".join(patterns))}
    known.update(
        entry.values if isinstance(entry, Cause | Wording | Support) else (),
        ["demangled"] * ("symbol" in known),
    )
    used = {name.partition(".")[0] for name in names}.union(*map(placeholder_names, templates))
    for name in sorted({name for name in used if name.partition(FIELD)[0] not in known} - known):
        yield f"nothing fills {{{name}}}: it is no capture, fact or entry of [values]"


def _can_run_away(nodes: Sequence[Node], *, is_repeated: bool = False) -> bool:
    """An unbounded repeat whose body can split one text in several ways, such as (a+)+ or (a|aa)*."""
    is_pinned = any(n.kind in ("literal", "set") and n.least == n.most == 1 for n in nodes)  # in each round
    is_loose = is_repeated and not is_pinned
    for node in nodes:
        is_unbounded = node.most is None or node.most > 30
        if is_unbounded and (is_loose or (is_repeated and (node.kind, node.text) == ("set", "."))):
            return True
        if node.kind == "group":
            if is_unbounded and any(
                a != b and a == b[: len(a)] for a in node.branches for b in node.branches
            ):
                return True
            if any(_can_run_away(branch, is_repeated=is_unbounded or is_loose) for branch in node.branches):
                return True
    return False
