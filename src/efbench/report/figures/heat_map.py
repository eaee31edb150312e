"""A table of scores in colour."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from efbench.report.exhibits import Figure, sentences
from efbench.report.figures.labels import TICK_WIDTH, label_axes, n_lines, wrapped

MOST_COLUMNS_IN_ONE_COLUMN = 4
MOST_COLUMNS = 12
_NARROW_CHARACTERS_PER_INCH = 17
_CELL_WIDTH = 0.38  # In inches.


def heat_map(
    name: str, title: str, grid: pd.DataFrame, note: str = "", within: str = "", captions: Sequence[Sequence[str]] = ()
) -> Figure:
    """The grid's labels are printed as they are, and `captions` under its scores.

    If `within` says what a column is, colours compare the scores of one column, and else all scores.
    """
    draw = partial(_draw, by_column=bool(within), captions=captions)
    colours = f"Lighter is better{f' than the others of the same {within}' * bool(within)}, and the best is bold."
    n_columns = min(grid.shape) if _is_turned(grid) else grid.shape[1]
    return Figure(name, title, grid, draw, sentences(colours, note), n_columns > MOST_COLUMNS_IN_ONE_COLUMN)


def _is_turned(grid: pd.DataFrame) -> bool:
    return grid.shape[1] > max(MOST_COLUMNS, len(grid))


def _draw(canvas: Any, grid: pd.DataFrame, by_column: bool, captions: Sequence[Sequence[str]]) -> None:
    behind = (grid.max() if by_column else grid.max(axis=None)) - grid
    texts = pd.DataFrame(captions or "", grid.index, grid.columns)
    if _is_turned(grid):
        grid, behind, texts = grid.T, behind.T, texts.T
    is_wide = grid.shape[1] > MOST_COLUMNS_IN_ONE_COLUMN
    canvas.set_figwidth(max(canvas.get_figwidth(), 1.8 + _CELL_WIDTH * grid.shape[1]))
    rows = [wrapped(name, TICK_WIDTH + 10 * is_wide) for name in grid.index]
    room = _NARROW_CHARACTERS_PER_INCH * canvas.get_figwidth() - _longest(rows) - 4 * bool(grid.index.name)
    cell_width = max(5, int(room / grid.shape[1]) - 1)
    words = [word for name in grid.columns for word in re.split("(?<=-)| ", name)]
    is_crowded = _longest(words) > cell_width or _longest(list(grid.columns)) > 3 * cell_width
    columns = [wrapped(name, TICK_WIDTH if is_crowded else cell_width) for name in grid.columns]
    under_scores = texts.map(lambda text: wrapped(text, cell_width + 2))
    n_cell_lines = 1 + bool(captions) * n_lines(under_scores.to_numpy().ravel().tolist())
    row_height = 0.07 + 0.125 * max(n_lines(rows), n_cell_lines)
    heading_height = 0.04 * _longest(columns) if is_crowded else 0.125 * n_lines(columns)
    canvas.set_figheight(max(1.3, 0.4 + row_height * len(grid) + heading_height))

    axes = canvas.subplots()
    # The root spreads the colours over the close scores at the top, where a weak system would take all the range.
    shades = np.sqrt(behind.to_numpy(float) / (behind.max(axis=None) or 1))
    axes.imshow(shades, cmap="cividis_r", vmin=0, vmax=1, aspect="auto")
    for (row, column), score in np.ndenumerate(grid.to_numpy(float)):
        look = {
            "color": "white" if shades[row, column] > 0.45 else "black",
            "fontweight": "bold" if shades[row, column] < 1e-5 else "normal",
        }
        text = "–" if np.isnan(score) else f"{score:.2f}\n{under_scores.iat[row, column]}".strip()
        axes.text(column, row, text, ha="center", va="center", fontsize="small", in_layout=False, **look)
    slanted = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    axes.set_xticks(range(len(columns)), columns, **slanted)
    axes.set_yticks(range(len(rows)), rows)
    label_axes(canvas, axes, grid.columns.name, wrapped(grid.index.name or "", TICK_WIDTH - 6))
    axes.grid(False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _longest(labels: Sequence[str]) -> int:
    return max(len(line) for label in labels for line in label.split("\n"))
