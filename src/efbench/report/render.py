"""A table as CSV, Markdown and plain text. Tags and names stay text in each.

CSV and plain text keep the ids, which programs match and users type; Markdown and LaTeX have readable names.
"""

import csv
import io
import re
import textwrap
from collections.abc import Callable
from itertools import groupby
from typing import Any

import pandas as pd

from efbench.formats.spreadsheet import spreadsheet_text
from efbench.report.exhibits import Table, sentences
from efbench.report.grid import Cell, Column, Grid
from efbench.report.latex import to_latex

_GAP = "  "
_MARKDOWN_SYNTAX = re.compile(r"[\\`*|<>\[\]$~&]|(?<![^\W_])_|_(?![^\W_])")


def to_csv(table: Table, about: str = "", place: str = "") -> str:
    """The frame with its ids, and its numbers to four decimals."""
    frame = table.frame.reset_index(allow_duplicates=True)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(spreadsheet_text(str(column)) for column in frame.columns)
    for row in frame.to_numpy(object).tolist():
        writer.writerow(map(_csv_cell, row))
    return text.getvalue()


def _csv_cell(value: Any) -> str:
    if isinstance(value, str):
        return spreadsheet_text(value)
    return "" if pd.isna(value) else f"{round(value, 4):.10g}"


def to_markdown(table: Table, about: str, place: str = "") -> str:
    """The table with its title and note."""
    blocks = [
        f"**{markdown_text(table.title)}**",
        markdown_grid(Grid.of(table)),
        markdown_text(sentences(about, table.note)),
    ]
    return "\n\n".join(blocks).rstrip() + "\n"


def markdown_grid(grid: Grid) -> str:
    """The cells alone, without title and note."""
    header = [markdown_text(column.title) for column in grid.columns]
    rule = ["--:" if column.numeric else "---" for column in grid.columns]
    rows = [[_markdown_cell(cell) for cell in row] for row in grid.rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it is."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text)


def _markdown_cell(cell: Cell) -> str:
    text = markdown_text(cell.text)
    return f"**{text}**" if cell.best and text else text


def to_text(table: Table, about: str) -> str:
    """The table for a terminal."""
    grid = Grid.of(table, name_of=str)
    runs = groupby(grid.columns, lambda column: column.heading.group)
    blocks = [_text_block(group, list(columns)) for group, columns in runs]
    upper_heading, *lines = (_GAP.join(row).rstrip() for row in zip(*blocks, strict=True))
    rule = lines[1]
    if upper_heading:
        lines.insert(0, upper_heading)
    note = textwrap.wrap(sentences(about, table.note), max(80, len(rule)))
    return "\n".join([table.title, "", *lines, "", *note, ""])


def _text_block(group: str, columns: list[Column]) -> list[str]:
    """The equally long lines of the columns that share an upper heading, which comes first."""
    lines = [_GAP.join(row) for row in zip(*map(_padded, columns), strict=True)]
    width = max(len(group), len(lines[0]))
    upper_heading = f" {group} ".center(width, "_") if 0 < len(group) < width - 3 else group.rjust(width)
    return [upper_heading, *(line.rjust(width) for line in lines)]


def _padded(column: Column) -> list[str]:
    """The heading, a rule and the cells, all equally long. A star precedes the best."""
    texts = [f"*{cell.text}" if cell.best else cell.text for cell in column.cells]
    width = max(map(len, [column.heading.own, *texts]))
    pad = str.rjust if column.numeric else str.ljust
    return [pad(text, width) for text in [column.heading.own, "-" * width, *texts]]


# Each takes the table, what its section is about, and its place: the experiment and folder, as a path.
FILE_FORMATS: dict[str, Callable[..., str]] = {"csv": to_csv, "md": to_markdown, "tex": to_latex}
