"""A table as CSV, Markdown, LaTeX and plain text. Tags and names stay text in each."""

import csv
import io
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from efbench.formats.spreadsheet import spreadsheet_text
from efbench.report.exhibits import Table

LONGEST_FLOAT = 45  # Rows; a longer LaTeX table runs over pages.
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "-": "-{}",
    ",": ",{}",
}


@dataclass(frozen=True)
class Grid:
    """A table's cells as people read them."""

    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]

    @classmethod
    def of(cls, table: Table) -> "Grid":
        header, values = _cells(table)
        numeric = [False] * table.frame.index.nlevels + [pd.api.types.is_numeric_dtype(t) for t in table.frame.dtypes]
        rows = []
        for row in values:
            sign = "+" if "Source" in header and row[header.index("Source")] == "Difference" else ""
            forms = (sign + table.formats.get(name, ".2f").lstrip(sign) for name in header)
            rows.append([_show(value, form) for value, form in zip(row, forms, strict=True)])
        return cls(header, rows, numeric)


def _cells(table: Table) -> tuple[list[str], list[list[Any]]]:
    frame = table.frame.reset_index(allow_duplicates=True)
    return [*map(str, frame.columns)], frame.astype(object).to_numpy().tolist()


def _show(value: Any, form: str) -> str:
    if isinstance(value, str):
        return value
    return "" if pd.isna(value) else re.sub(r"^[+-](?=[0.]+$)", "", format(value, form))


def to_csv(table: Table, about: str) -> str:
    header, values = _cells(table)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in [header, *values]:
        writer.writerow(
            spreadsheet_text(v) if isinstance(v, str) else "" if pd.isna(v) else f"{round(v, 4):.10g}" for v in row
        )
    return text.getvalue()


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*|<>\[\]$~&]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def to_markdown(table: Table, about: str) -> str:
    grid = Grid.of(table)
    header, *rows = ([_markdown_text(cell) for cell in row] for row in [grid.header, *grid.rows])
    lines = (f"| {' | '.join(row)} |\n" for row in [header, ["--:" if n else "---" for n in grid.numeric], *rows])
    note = _markdown_text(f"{about} {table.note}".strip())
    return f"**{_markdown_text(table.title)}**\n\n{''.join(lines)}\n{note}".rstrip() + "\n"


def _latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)


def to_latex(table: Table, about: str) -> str:
    """Needs booktabs, longtable and graphicx, and `\\usepackage[T1]{fontenc}`."""
    grid = Grid.of(table)
    columns = "".join("r" if numeric else "l" for numeric in grid.numeric)
    caption = f"\\caption{{{_latex_text(f'{table.title}. {about} {table.note}'.strip())}}}"
    header = " & ".join(map(_latex_text, grid.header)) + r" \\"
    rows = [
        " & ".join(
            cell.replace("-", "$-$") if numeric else _latex_text(cell)
            for cell, numeric in zip(row, grid.numeric, strict=True)
        )
        + r" \\"
        for row in grid.rows
    ]
    if len(rows) > LONGEST_FLOAT:
        opening = [r"{\scriptsize\setlength{\tabcolsep}{3pt}", f"\\begin{{longtable}}{{{columns}}}", caption + r" \\"]
        head = [r"\toprule", header, r"\midrule"]
        lines = [*opening, *head, r"\endfirsthead", *head, r"\endhead", *rows, r"\bottomrule", r"\end{longtable}}"]
    else:
        shrink = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        opening = [r"\begin{table}[htbp]", r"\centering\small", caption, shrink, f"\\begin{{tabular}}{{{columns}}}"]
        lines = [*opening, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def to_text(table: Table, about: str) -> str:
    grid = Grid.of(table)
    widths = [max(map(len, column)) for column in zip(grid.header, *grid.rows, strict=True)]
    lines = [
        "  ".join(
            cell.rjust(w) if n else cell.ljust(w) for cell, w, n in zip(row, widths, grid.numeric, strict=True)
        ).rstrip()
        for row in [grid.header, ["-" * width for width in widths], *grid.rows]
    ]
    note = textwrap.wrap(f"{about} {table.note}".strip(), max(80, len(lines[1])))
    return "\n".join([table.title, "", *lines, "", *note, ""])


FILE_FORMATS: dict[str, Callable[[Table, str], str]] = {"csv": to_csv, "md": to_markdown, "tex": to_latex}
