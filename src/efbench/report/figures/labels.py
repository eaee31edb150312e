"""Keeping labels and legends inside a figure, however long users' names are."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

TICK_WIDTH = 24  # In characters, like the other widths.
Y_LABEL_WIDTH = 34
CHARACTERS_PER_INCH = 15
MOST_LINES = 4
_HANDLE_WIDTH = 6


def wrapped(text: str, width: int = TICK_WIDTH) -> str:
    """Lines break after a space or a sign where they can. Of a very long text, the middle is left out."""
    lines = [""]
    for piece in re.split(r"(?<= )|(?<=[-./_=])(?=\D)", text):
        if lines[-1] and len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    lines = [part for line in lines for part in textwrap.wrap(line, width)]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES // 2 - 1 : -MOST_LINES // 2] = [f"{lines[MOST_LINES // 2 - 1]}…"]
    return "\n".join(lines)


def n_lines(labels: Sequence[str]) -> int:
    """The height of the tallest label."""
    return max(label.count("\n") + 1 for label in labels)


def label_axes(canvas: Any, axes: Any, x_label: str | None, y_label: str | None) -> None:
    """Name both axes."""
    x_width = int(0.6 * CHARACTERS_PER_INCH * canvas.get_figwidth()) + 6
    axes.set(xlabel=wrapped(x_label or "", x_width), ylabel=wrapped(y_label or "", Y_LABEL_WIDTH))


def legend_above(canvas: Any, handles: Sequence[Any], names: Sequence[str]) -> None:
    """A legend with as many columns as fit. The figure grows by the lines that it needs beyond two."""
    width = int(CHARACTERS_PER_INCH * canvas.get_figwidth()) + _HANDLE_WIDTH
    labels = [wrapped(name, width - 2 * _HANDLE_WIDTH) for name in names]
    longest = max(len(line) for label in labels for line in label.splitlines())
    n_columns = max(1, min(len(labels), width // (longest + _HANDLE_WIDTH)))
    n_rows = -(-sum(label.count("\n") + 1 for label in labels) // n_columns)
    canvas.set_figheight(canvas.get_figheight() + 0.14 * max(0, n_rows - 2))
    canvas.legend(handles, labels, loc="outside upper center", ncols=n_columns)
