"""Estimating how wide a table is in print, and cutting one that is too wide into blocks of columns."""

import math
import re
import textwrap
from itertools import groupby

from efbench.report.grid import Cell, Column, Grid

LONGEST_LINE = 44  # In characters; longer cells wrap. All other widths are in em.
_CONFIG_KEY = re.compile(r"[a-z_]+(\.[a-z_]\w*)+")


def cell_lines(cell: Cell) -> list[str]:
    """A cell's text as it wraps."""
    return textwrap.wrap(cell.text, LONGEST_LINE) if len(cell.text) > LONGEST_LINE else [cell.text]


def heading_lines(column: Column) -> list[str]:
    """A heading that is longer than its cells wraps, to about two lines. A config key breaks after its dots."""
    heading = column.heading.own
    if _CONFIG_KEY.fullmatch(heading):
        return re.split(r"(?<=\.)", heading)
    longest_cell = max((len(cell.text) for cell in column.cells), default=0)
    room = max(longest_cell + 2, math.ceil(len(heading) * 0.6))
    return textwrap.wrap(heading, room, break_long_words=False, break_on_hyphens=False)


def width_of(columns: list[Column], gap: float) -> float:
    """The width of these columns, with a `gap` between them."""
    return _total([(column.heading.group, _column_width(column)) for column in columns], gap)


def column_blocks(grid: Grid, page_width: float, gap: float) -> list[Grid]:
    """Grids that each fit the page's width and repeat the labels. A group of columns stays whole if it can."""
    widths = [(column.heading.group, _column_width(column)) for column in grid.columns]
    labels = list(range(grid.n_labels))

    def fit(places: list[int]) -> bool:
        return _total([widths[place] for place in [*labels, *places]], gap) <= page_width

    units: list[list[int]] = []
    for group, run in groupby(range(grid.n_labels, len(widths)), lambda place: widths[place][0]):
        members = list(run)
        units += [members] if group and fit(members) else [[place] for place in members]
    blocks: list[list[int]] = [[]]
    for unit in units:
        if blocks[-1] and not fit([*blocks[-1], *unit]):
            blocks.append([])
        blocks[-1] += unit
    return [Grid([grid.columns[place] for place in [*labels, *block]], grid.n_labels) for block in blocks]


def _total(widths: list[tuple[str, float]], gap: float) -> float:
    """From each column's upper heading and width."""
    total = 0.0
    for group, members in groupby(widths, lambda column: column[0]):
        total += max(sum(width + gap for _, width in members), _text_width(group) + gap)
    return total - gap


def _column_width(column: Column) -> float:
    lines = [line for cell in column.cells for line in cell_lines(cell)]
    return max(map(_text_width, [*lines, *heading_lines(column)]), default=0)


def _text_width(text: str) -> float:
    narrow = sum(character in " .,:;'ijlft()-" for character in text)
    broad = sum(character.isupper() or character in "mw+±%" for character in text)
    return 0.53 * len(text) - 0.2 * narrow + 0.24 * broad
