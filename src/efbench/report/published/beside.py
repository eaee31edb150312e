"""Setting our figures beside a paper's."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import pandas as pd
import yaml

from efbench.report.exhibits import Figure, Heading, Table, sentences
from efbench.report.grid import DIFFERENCE, OURS, SOURCE

MOST_COLUMNS_SIDE_BY_SIDE = 3

Exhibit = TypeVar("Exhibit", bound=Table | Figure)


@dataclass(frozen=True)
class Published:
    """What one paper reports for one experiment. `caveat` says how its data differs from ours."""

    paper: str
    label: str
    caveat: str
    tables: dict[str, Any]
    figures: dict[str, Any]

    def frame(self, table: str) -> pd.DataFrame:
        """One of the paper's tables, under our names for its rows and columns."""
        return _frame(self.tables[table])

    def beside(self, exhibit: Exhibit) -> Exhibit:
        """The exhibit with the paper's figures added, if it has any."""
        if isinstance(exhibit, Figure):
            return cast(Exhibit, self._overlaid(exhibit))
        return cast(Exhibit, self._compared(exhibit))

    def _overlaid(self, figure: Figure) -> Figure:
        """The entry's rows are the first level of the figure's index, and its columns any second level."""
        entry = self.figures.get(figure.name) or self.tables.get(figure.name)
        if not entry:
            return figure
        theirs = _frame(entry)
        has_curves = figure.frame.index.nlevels > 1
        points = pd.Series(theirs.rename(columns=int).stack()) if has_curves else theirs.iloc[:, 0]
        frame = figure.frame.assign(published=points.reindex(figure.frame.index))
        return replace(figure, frame=frame, note=self._note(figure.note, "Hollow points", entry))

    def _compared(self, table: Table) -> Table:
        if table.name not in self.tables:
            return table
        theirs = self.frame(table.name).reindex([_key(label) for label in table.frame.index])
        theirs = theirs.set_axis(table.frame.index)
        theirs = theirs[[column for column in theirs if column in table.frame]]
        layout = self._in_columns if len(theirs.columns) <= MOST_COLUMNS_SIDE_BY_SIDE else self._in_rows
        return replace(layout(table, theirs), note=self._note(table.note, self.label, self.tables[table.name]))

    def _note(self, own: str, label: str, entry: dict[str, Any]) -> str:
        return sentences(own, f"{label}: {self.paper}, {entry['source']}.", self.caveat, entry.get("note", ""))

    def _in_columns(self, table: Table, theirs: pd.DataFrame) -> Table:
        frame = table.frame.copy()
        formats = dict(table.formats)
        headings = dict(table.headings)
        for column in theirs.columns:
            suffix = f" ({column})" if len(theirs.columns) > 1 else ""
            published = self.label + suffix
            difference = DIFFERENCE + suffix
            place = list(frame).index(column)
            frame.insert(place + 1, published, theirs[column])
            frame.insert(place + 2, difference, frame[column] - theirs[column])
            formats[published] = formats.get(column, ".2f")
            formats[difference] = "+" + formats[published].removeprefix("+")
            group = headings[column].own if column in headings else column
            headings[column] = Heading(group, "Ours")
            headings[published] = Heading(group, self.label)
            headings[difference] = Heading(group, "Diff.")
        return replace(table, frame=frame, formats=formats, headings=headings)

    def _in_rows(self, table: Table, theirs: pd.DataFrame) -> Table:
        sources = {OURS: table.frame, self.label: theirs, DIFFERENCE: table.frame[theirs.columns] - theirs}
        stacked = pd.concat(sources, names=[SOURCE]).swaplevel()
        order = [(label, source) for label in table.frame.index for source in sources]
        best = {((label, OURS), column) for label, column in table.best}
        return replace(table, frame=stacked.loc[order].dropna(how="all"), best=best)


def _frame(entry: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame.from_dict(entry["rows"], "index", float, entry["columns"])


def _key(label: Hashable) -> Hashable:
    return " / ".join(label) if isinstance(label, tuple) else label


@cache
def _papers() -> list[dict[str, Any]]:
    files = sorted(Path(__file__).parent.glob("*.yaml"))
    return [yaml.load(file.read_bytes(), yaml.CSafeLoader) for file in files]


def published_for(experiment: str) -> Published | None:
    """The published figures for an experiment, if it repeats a paper."""
    for paper in _papers():
        if entry := paper["experiments"].get(experiment):
            settings = {"caveat": "", "figures": {}, **paper, **entry}
            return Published(*(settings[key] for key in ("paper", "label", "caveat", "tables", "figures")))
    return None
