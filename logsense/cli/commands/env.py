"""`logsense env`"""

import typer

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command()
def env() -> None:
    """Describe this machine, to paste into an issue or to pass back with --env."""
    from logsense.machine.probe import describe_machine

    typer.echo(describe_machine(), nl=False)
