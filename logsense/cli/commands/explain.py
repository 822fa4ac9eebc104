"""`logsense explain ID`"""

from typing import Annotated

import typer

from logsense.cli import options
from logsense.knowledge.loading import load_database
from logsense.render.explanation import print_explanation
from logsense.render.terminal import Page

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command()
def explain(
    context: typer.Context,
    cause: Annotated[str, typer.Argument(metavar="ID", help="A cause's id, such as rocm.igpu-picked.")],
    signatures: options.Signatures = None,
) -> None:
    """Print all that is known about a cause."""
    print_explanation(cause, load_database(options.settings_of(context).signatures), Page())
