"""All that is known about one cause, for `logsense explain`."""

from logsense.errors import LogsenseError
from logsense.knowledge.database import Database
from logsense.knowledge.flags import spelt_out
from logsense.knowledge.probing import FIELD
from logsense.knowledge.proofs import proven_on
from logsense.knowledge.schema import Probe, StepTemplate, Test
from logsense.knowledge.templates import PLACEHOLDER
from logsense.render import phrases
from logsense.render.terminal import Page
from logsense.report import Step

_WHO_ACTS = {
    "setup": "You, in how the machine or the build is set up.",
    "unsupported": "You: the vendor does not support this combination.",
    "upstream-bug": "The project that ships the faulty component.",
    "code": "Whoever maintains the code that failed.",
    "transient": "Often nobody: a second try may pass.",
    "harmless": "Nobody: this message is harmless.",
}


def print_explanation(cause: str, database: Database, page: Page) -> None:
    cause, causes = database.current_id(cause), database.active_causes()
    if cause not in causes:
        from difflib import get_close_matches

        near = [c for c in causes if cause in c][:3] or get_close_matches(cause, causes)
        hint = f"did you mean {' or '.join(near)}?" if near else "see `logsense signatures list`"
        raise LogsenseError(f"no cause is named {cause}; {hint}")
    signature = database.causes[cause]
    probes = {name for name, value in signature.values.items() if isinstance(value, Probe)}
    fix = [step for step in signature.fix if not _rests_on(probes, step)]
    proven = phrases.proofs([proven_on(cause, database, step) for step in fix])
    if any(proven_on(cause, database, step) for step in signature.fix if step not in fix):
        proven = [*proven, "Has proven steps that --inspect gives."]
    page.line((cause, "bold"))
    page.paragraph("", signature.title, style="bold")
    page.line()
    page.field("why", [signature.why])
    page.field("who", [_WHO_ACTS[signature.kind]])
    page.steps("fix", map(_in_general, fix))
    page.field("look", ["With --inspect, this machine may give the exact command."] if probes else [])
    page.steps("ask", map(_in_general, signature.ask))
    if signature.fix:
        page.field("lab", proven or ["Has not run this fix."])
    page.field("note", [f"Unchecked: {signature.unchecked}"] if signature.unchecked else [])
    page.field("under", database.ancestors(cause)[:1])
    page.field("cases", (c for c in causes if database.causes[c].parent == cause))
    page.field("see", signature.sources, "blue")
    for example in signature.examples.hit[:1]:
        page.line()
        page.line(("  A log that shows it:", "bold cyan"))
        for line in example.strip("\n").split("\n"):
            page.line(("    │ ", "blue"), page.fit(line, 6))


def _rests_on(probes: set[str], step: StepTemplate) -> bool:
    """Whether the step is given only after a look at the machine. It says little without the answer."""
    names = [each.name for each in step.when if isinstance(each, Test) and each.operator != "absent"]
    names += [found[1] for found in PLACEHOLDER.finditer(step.text) if not found[2]]
    return any(name.replace(FIELD, ".").partition(".")[0] in probes for name in names)


def _in_general(step: StepTemplate) -> Step:
    def named(template: str) -> str:
        return PLACEHOLDER.sub(lambda found: found[2] or f"<{found[1].replace(FIELD, '.')}>", template)

    if step.flag:
        step = spelt_out(
            step._replace(text=f"{step.text} A report fits it to the build."), "export", step.languages
        )
    run = named(step.run) if step.run else None
    text = "(In some logs) " * bool(step.when) + named(step.text)
    return Step(text=text, run=run, caution=step.caution)
