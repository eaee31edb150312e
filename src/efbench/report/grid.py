"""A table's cells as people read them, which every format but CSV lays out."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

import pandas as pd

from efbench.report.exhibits import NAMED, P_VALUE, Heading, Table
from efbench.report.names import Names

# A table with published figures in rows of their own says in the column SOURCE which row is which.
SOURCE = "Source"
OURS = "efbench"
DIFFERENCE = "Difference"
SMALLEST_P = 0.0001

_SIGN_OF_ZERO = re.compile(r"^[+-](?=[0.]+$)")


class Cell(NamedTuple):
    """What a cell shows, and whether it is marked as the best."""

    text: str
    best: bool = False


class Column(NamedTuple):
    """A column's heading and cells. `key` is its name in the table's frame."""

    key: str
    heading: Heading
    numeric: bool
    cells: list[Cell]

    @property
    def title(self) -> str:
        """The heading in one line."""
        group, own = self.heading
        return f"{own} ({group})" if group else own


class Grid(NamedTuple):
    """A table as text. The first `n_labels` columns label the rows."""

    columns: list[Column]
    n_labels: int

    @classmethod
    def of(cls, table: Table, name_of: Callable[[str], str] | None = None) -> Grid:
        """A table's cells, with readable names unless `name_of` gives others."""
        name_of = str if table.verbatim else name_of or Names(table.own_names)
        frame = table.frame.reset_index(allow_duplicates=True)
        frame.columns = frame.columns.astype(str)
        shown = [(str(key), values) for key, values in frame.items() if key not in table.spreads.values()]
        columns = []
        for key, values in shown:
            group, own = table.headings.get(key, Heading("", key))
            texts = _texts(table, frame, key, values)
            if key in NAMED:
                texts = [name_of(text) for text in texts]
            cells = [Cell(text, (row, key) in table.best) for row, text in zip(table.frame.index, texts, strict=True)]
            heading = Heading(name_of(group), name_of(own))
            columns.append(Column(key, heading, pd.api.types.is_numeric_dtype(values), cells))
        return cls(columns, table.frame.index.nlevels)

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        """The cells row by row."""
        return list(zip(*(column.cells for column in self.columns), strict=True))

    @property
    def groups(self) -> list[tuple[str, int]]:
        """The upper headings and how many columns each spans; nothing if no column has one."""
        names = [column.heading.group for column in self.columns]
        return [(name, len(list(run))) for name, run in groupby(names)] if any(names) else []

    def is_aside(self, row: int) -> bool:
        """Whether a row holds published figures, or our difference from them."""
        last_label = self.columns[self.n_labels - 1]
        return last_label.key == SOURCE and last_label.cells[row].text != OURS


def stated_p(p: float) -> str:
    """A p-value within a sentence."""
    return f"p < {SMALLEST_P}" if p < SMALLEST_P else f"p = {p:{P_VALUE}}"


def _texts(table: Table, frame: pd.DataFrame, key: str, values: pd.Series) -> list[str]:
    form = table.formats.get(key, ".2f")
    unsigned = form.removeprefix("+")
    sources = frame[SOURCE].tolist() if SOURCE in frame else [OURS] * len(frame)
    forms = [f"+{unsigned}" if source == DIFFERENCE else form for source in sources]
    texts = [_show(value, own_form) for value, own_form in zip(values.tolist(), forms, strict=True)]
    if key not in table.spreads:
        return texts
    spreads = [_show(value, unsigned) for value in frame[table.spreads[key]].tolist()]
    return [f"{text} ± {spread}" if spread else text for text, spread in zip(texts, spreads, strict=True)]


def _show(value: Any, form: str) -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return ""
    if form == P_VALUE and value < SMALLEST_P:
        return f"<{SMALLEST_P}"
    return _SIGN_OF_ZERO.sub("", format(value, form))
