"""The key line, the root cause and the fix of a failed build or GPU program.

The names in `__all__` are the public library; the modules behind them are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from logsense.errors import LogsenseError

if TYPE_CHECKING:
    from logsense.engine import diagnose
    from logsense.report import (
        Alternative,
        Evidence,
        Fact,
        FailedTest,
        Finding,
        Harmless,
        Report,
        Similar,
        Step,
        Survived,
        Tests,
        Unsupported,
    )
    from logsense.threads.posts import Post

__version__ = "0.1.0"
__all__ = [
    "Alternative",
    "Evidence",
    "Fact",
    "FailedTest",
    "Finding",
    "Harmless",
    "LogsenseError",
    "Post",
    "Report",
    "Similar",
    "Step",
    "Survived",
    "Tests",
    "Unsupported",
    "diagnose",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use: the build hook imports this package without the run-time dependencies.
    if name not in __all__:
        raise AttributeError(f"module 'logsense' has no attribute {name!r}")
    module = {"diagnose": "engine", "Post": "threads.posts"}.get(name, "report")
    return getattr(import_module(f"logsense.{module}"), name)
