"""The summary in the terminal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from logsense.batch.groups import Group
from logsense.batch.rows import Row
from logsense.render.phrases import printable

_SHOWN = 8


@dataclass(frozen=True, kw_only=True)
class Summary:
    folder: Path
    rows: Sequence[Row]
    groups: Sequence[Group]
    analysed: int  # in this run; the rest were kept from an earlier one

    def text(self, width: int) -> str:
        verdicts = Counter(row.verdict for row in self.rows)
        total = len(self.rows)
        lines = [
            f"{total:,} issue{'s' * (total != 1)}: {self.analysed:,} analysed, "
            f"{total - self.analysed:,} unchanged",
            ", ".join(f"{verdicts[name]:,} {name}" for name in ("known", "likely", "unknown", "clean")),
            f"{sum(row.is_answerable for row in self.rows):,} can be answered now, "
            f"{sum(row.solved for row in self.rows):,} were solved in their thread",
        ]
        causes = [(group, f"{group.cause}  {group.title}") for group in self.groups if group.cause]
        missing = [(group, f"{group.draft_name}  {group.title}") for group in self.groups if group.draft_name]
        for heading, groups in (("Commonest causes", causes), ("No known cause yet", missing)):
            if groups:
                listed = (printable(f"{len(group.rows):>6,}  {text}") for group, text in groups[:_SHOWN])
                lines += ["", heading, *(x if len(x) <= width else f"{x[: width - 1]}…" for x in listed)]
        return "\n".join([*lines, "", printable(f"Open {self.folder / 'report.html'}")])
