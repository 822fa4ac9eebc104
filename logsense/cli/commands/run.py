"""`logsense run -- COMMAND`"""

import sys
from typing import Annotated

import typer

import logsense
from logsense.cli import options
from logsense.cli.output import complain, show
from logsense.errors import LogsenseError
from logsense.machine.command import run_command

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command(context_settings={"allow_interspersed_args": False})
def run(
    context: typer.Context,
    command: Annotated[list[str], typer.Argument(metavar="COMMAND", help="Put -- before it.")],
    output: options.Format = None,
    inspect: options.Inspect = None,
    signatures: options.Signatures = None,
    env: options.Env = None,
    baseline: options.Baseline = None,
    history: options.History = None,
    model: options.Model = None,
) -> None:
    """Run a command, passing its output and exit status through. If it fails, report on standard error."""
    settings = options.settings_of(context)
    arguments = options.engine_arguments(settings)
    logsense.diagnose("", **arguments)  # a bad option should show before a long build, not after it
    with run_command(command) as outcome:
        try:
            if outcome.has_failed:
                print(file=sys.stderr)
                show(
                    logsense.diagnose(
                        outcome.log,
                        status=outcome.status,
                        inspect=inspect is not False,
                        command=command,
                        **arguments,
                    ),
                    settings.output,
                    sys.stderr,
                )
        except LogsenseError as error:
            complain(f"the command's output: {error}")
    raise typer.Exit(outcome.status)
