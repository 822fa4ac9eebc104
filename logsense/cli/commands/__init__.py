"""One file a command, with a typer `app`. Only the command that runs is imported."""

import os

NAMES = sorted(name[:-3] for name in os.listdir(__path__[0]) if name.endswith(".py") and name[0] != "_")
