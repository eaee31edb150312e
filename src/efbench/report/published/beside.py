"""Setting our figures beside a paper's."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from efbench.report.exhibits import Table

MOST_COLUMNS_SIDE_BY_SIDE = 3


@dataclass(frozen=True)
class Published:
    """What one paper reports for one experiment. `caveat` says how its data differs from ours."""

    paper: str
    label: str
    caveat: str
    tables: dict[str, Any]

    def beside(self, table: Table) -> Table:
        if table.name not in self.tables:
            return table
        entry = self.tables[table.name]
        keys = [" / ".join(label) if isinstance(label, tuple) else label for label in table.frame.index]
        theirs = pd.DataFrame.from_dict(entry["rows"], "index", float, entry["columns"]).reindex(keys)
        theirs = theirs.set_axis(table.frame.index)[[column for column in theirs if column in table.frame]]
        layout = self._in_columns if len(theirs.columns) <= MOST_COLUMNS_SIDE_BY_SIDE else self._in_rows
        notes = [table.note, f"{self.label}: {self.paper}, {entry['source']}.", self.caveat, entry.get("note")]
        return replace(layout(table, theirs), note=" ".join(filter(None, notes)))

    def _in_columns(self, table: Table, theirs: pd.DataFrame) -> Table:
        frame, formats = table.frame.copy(), dict(table.formats)
        for column in theirs.columns:
            place, form = list(frame).index(column), formats.get(column, ".2f")
            suffix = f" ({column})" if len(theirs.columns) > 1 else ""
            frame.insert(place + 1, self.label + suffix, theirs[column])
            frame.insert(place + 2, f"Difference{suffix}", frame[column] - theirs[column])
            formats |= {self.label + suffix: form, f"Difference{suffix}": f"+{form}"}
        return replace(table, frame=frame, formats=formats)

    def _in_rows(self, table: Table, theirs: pd.DataFrame) -> Table:
        sources = {"efbench": table.frame, self.label: theirs, "Difference": table.frame[theirs.columns] - theirs}
        stacked = pd.concat(sources, names=["Source"]).swaplevel()
        rows = [(label, source) for label in table.frame.index for source in sources]
        return replace(table, frame=stacked.loc[rows].dropna(how="all"))


@cache
def published_for(experiment: str) -> Published | None:
    for file in sorted(Path(__file__).parent.glob("*.yaml")):
        paper = yaml.load(file.read_text("utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        if entry := paper["experiments"].get(experiment):
            return Published(
                paper["paper"],
                entry.get("label", paper["label"]),
                entry.get("caveat", paper.get("caveat", "")),
                entry["tables"],
            )
    return None
