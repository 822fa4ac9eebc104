"""`logsense train`"""

from pathlib import Path
from typing import Annotated

import typer

from logsense.cli import options
from logsense.knowledge.loading import load_database

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command()
def train(
    context: typer.Context,
    sets: options.Sets = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: the `model` setting, else logsense-model.")
    ] = None,
    unlabelled: options.Unlabelled = None,
    signatures: options.Signatures = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="The same seed gives the same weights.")] = 0,
    from_scratch: options.FromScratch = False,
) -> None:
    """Train and calibrate the line ranker and the cause classifier. Use the result with --model DIR."""
    from logsense.training import tasks

    settings = options.settings_of(context)
    material = tasks.load_material(
        sets or (), unlabelled or (), load_database(settings.signatures), seed, from_scratch=from_scratch
    )
    tasks.train(material, out or settings.model or Path("logsense-model"))
