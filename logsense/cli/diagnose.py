"""`logsense [FILE...]`"""

import sys
from glob import escape, glob
from typing import Annotated

import typer

import logsense
from logsense.cli import options
from logsense.cli.commands import NAMES
from logsense.cli.inputs import diagnose_all
from logsense.cli.root import Root

app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)


def _complete(incomplete: str) -> list[str]:
    """A shell offers files by itself only when it is offered nothing else."""
    names = [name for name in NAMES if name.startswith(incomplete)]
    return names and [*names, *glob(f"{escape(incomplete)}*")]


@app.command(cls=Root)
def diagnose(
    context: typer.Context,
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE",
            help="Logs, archives or folders. Default: standard input.",
            autocompletion=_complete,
        ),
    ] = None,
    output: options.Format = None,
    exit_code: Annotated[bool | None, typer.Option(help="Exit with 1 when a failure is found.")] = None,
    status: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            callback=options.status_of,
            help="The exit status of the command that printed the log.",
        ),
    ] = None,
    inspect: options.Inspect = None,
    signatures: options.Signatures = None,
    env: options.Env = None,
    baseline: options.Baseline = None,
    history: options.History = None,
    model: options.Model = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Name the key line, the root cause and the fix of a failed build or GPU program.

    Example: logsense < build.log
    """
    if version:
        print(f"logsense {logsense.__version__}")
    elif not files and (sys.stdin is None or sys.stdin.isatty()):
        print(context.get_help())
    else:
        of_the_run = {"status": options.status_of(status), "inspect": inspect}
        raise typer.Exit(diagnose_all(list(files or ["-"]), options.settings_of(context), of_the_run))
