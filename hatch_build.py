"""Build hook: puts the data folders inside the package, with a fresh index of the signatures."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = ("signatures/**/*", "models/*", "corpus/*", "corpus/cases/*")


class DataHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":  # it reads the checkout's own folders
            return
        sys.path.insert(0, self.root)
        from logsense.knowledge.loading import INDEX_NAME, write_index

        index = Path(self._scratch.name, INDEX_NAME)
        write_index(index)
        included = {str(index): f"logsense/signatures/{INDEX_NAME}"}
        for pattern in SHIPPED:
            for path in sorted(Path(self.root).glob(pattern)):
                if path.is_file() and not path.name.startswith(f"{index.stem}."):
                    included[str(path)] = f"logsense/{path.relative_to(self.root).as_posix()}"
        build_data["force_include"].update(included)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
