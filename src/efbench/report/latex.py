"""Tables and figures as floats for a two-column page. They need booktabs, graphicx and the T1 font encoding.

A table takes one column if it fits, and else both. One that outgrows the page goes on in further floats, since
longtable does not work in two columns.
"""

import math
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from efbench.report.exhibits import Figure, Table, sentences
from efbench.report.grid import Cell, Column, Grid
from efbench.report.widths import cell_lines, column_blocks, heading_lines, width_of

# Widths are estimates in em. LaTeX shrinks a table that turns out a little too wide.
COLUMN_WIDTH = 27
PAGE_WIDTH = 63
GAP_WIDTH = 1
MOST_LINES = 42

_ESCAPES = str.maketrans(
    {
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
        "±": r"$\pm$",
        "−": "$-$",
        "“": "``",
        "”": "''",
    }
)
_LIGATURE = re.compile(r"([-,])(?=\1)")
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def to_latex(table: Table, about: str, place: str = "") -> str:
    """A table as floats. `place` is the experiment and folder, as a path; it makes the label unique."""
    pieces = [piece for block in column_blocks(Grid.of(table), PAGE_WIDTH, GAP_WIDTH) for piece in _row_blocks(block)]
    wide = any(width_of(piece.columns, GAP_WIDTH) > COLUMN_WIDTH for piece in pieces)
    environment = "table*" if wide else "table"
    lines = []
    for piece in pieces:
        lines += [f"\\begin{{{environment}}}[tp]", r"\centering"]
        if piece is pieces[0]:
            lines += [_caption(f"{table.title}.", about), _label("tab", place, table.name)]
        else:
            lines += [r"\addtocounter{table}{-1}", f"\\caption[]{{{_prose(table.title)} (continued).}}"]
        lines += [r"\smallskip\footnotesize\setlength{\tabcolsep}{4pt}", *_tabular(piece)]
        if piece is pieces[-1] and table.note:
            lines.append(f"\\par\\smallskip\\parbox{{\\linewidth}}{{{_prose(table.note)}}}")
        lines.append(f"\\end{{{environment}}}")
    return "\n".join(lines) + "\n"


def figure_to_latex(figure: Figure, about: str, place: str = "") -> str:
    """A figure's float. The image's path starts at the folder of all results, which `\\graphicspath` has to name."""
    environment = "figure*" if figure.wide else "figure"
    experiment, _, folder = place.partition("/")
    image = PurePosixPath(experiment, "figures", folder, f"{figure.name}.pdf")
    lines = [
        f"\\begin{{{environment}}}[tp]",
        r"\centering",
        f"\\includegraphics[width=\\linewidth]{{{image}}}",
        _caption(f"{figure.title}.", about, figure.note),
        _label("fig", place, figure.name),
        f"\\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n"


def _escape(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", text.translate(_ESCAPES))


def _prose(text: str) -> str:
    """Unlike the quotes in a tag, an apostrophe after a letter is curly."""
    return re.sub(r"(?<=[^\W\d_])\\textquotesingle\{\}", "'", _escape(text))


def _caption(*parts: str) -> str:
    return f"\\caption{{{_prose(sentences(*parts))}}}"


def _label(kind: str, place: str, name: str) -> str:
    parts = [kind, *PurePosixPath(place).parts, name]
    return f"\\label{{{re.sub(r'[^A-Za-z0-9_:.=+-]', '-', ':'.join(parts))}}}"


def _row_blocks(grid: Grid) -> Iterator[Grid]:
    """Grids of similar length that each fit the page's height. Published rows stay with ours."""
    heights = [max(len(cell_lines(cell)) for cell in row) for row in grid.rows]
    n_blocks = max(1, math.ceil(sum(heights) / MOST_LINES))
    start = 0
    height = 0
    for row, own_height in enumerate(heights):
        if height >= sum(heights) / n_blocks and not grid.is_aside(row):
            yield _only_rows(grid, slice(start, row))
            start = row
            height = 0
        height += own_height
    yield _only_rows(grid, slice(start, None))


def _only_rows(grid: Grid, rows: slice) -> Grid:
    return grid._replace(columns=[column._replace(cells=column.cells[rows]) for column in grid.columns])


def _tabular(grid: Grid) -> list[str]:
    alignments = "".join(map(_alignment, grid.columns))
    headings = [_stack(list(map(_prose, heading_lines(column))), "b", _alignment(column)) for column in grid.columns]
    return [
        _SHRINK_TO_FIT,
        f"\\begin{{tabular}}{{@{{}}{alignments}@{{}}}}",
        r"\toprule",
        *_upper_headings(grid),
        _row(headings),
        r"\midrule",
        *_body(grid),
        r"\bottomrule",
        r"\end{tabular}}",
    ]


def _alignment(column: Column) -> str:
    return "r" if column.numeric else "l"


def _upper_headings(grid: Grid) -> list[str]:
    cells = []
    rules = []
    first = 1
    for group, span in grid.groups:
        cells.append(f"\\multicolumn{{{span}}}{{c}}{{{_prose(group)}}}")
        if group:
            rules.append(f"\\cmidrule(l){{{first}-{first + span - 1}}}")
        first += span
    return [_row(cells), "".join(rules)] if cells else []


def _body(grid: Grid) -> Iterator[str]:
    """Where several columns label the rows, the first one's label stands once."""
    previous = None
    for row in grid.rows:
        cells = [_cell(cell, column) for cell, column in zip(row, grid.columns, strict=True)]
        if grid.n_labels > 1 and row[0] == previous:
            cells[0] = ""
        elif grid.n_labels > 1 and previous is not None:
            yield r"\addlinespace[2pt]"
        previous = row[0]
        yield _row(cells)


def _cell(cell: Cell, column: Column) -> str:
    lines = [cell.text.replace("-", "−")] if column.numeric else cell_lines(cell)
    text = _stack(list(map(_escape, lines)), "t", "l")
    return f"\\textbf{{{text}}}" if cell.best else text


def _stack(lines: list[str], position: str, alignment: str) -> str:
    if len(lines) < 2:
        return "".join(lines)
    body = r"\\ ".join(lines)
    return f"\\begin{{tabular}}[{position}]{{@{{}}{alignment}@{{}}}}{body}\\end{{tabular}}"


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"
