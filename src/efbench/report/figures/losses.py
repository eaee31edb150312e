"""A point per system and condition, at the accuracy that the condition costs it."""

from typing import Any

import numpy as np
import pandas as pd

from efbench.report.figures.labels import legend_above, wrapped
from efbench.report.names import Names
from efbench.report.style import BLACK, styles_of


def draw_losses(canvas: Any, frame: pd.DataFrame, names: Names) -> None:
    """The frame has a row per `part` and `system`, and a column per condition. Each part gets a panel."""
    styles = styles_of(frame.index.unique("system"))
    parts = frame.index.unique("part")
    rows = np.arange(frame.shape[1])
    shifts = np.linspace(-0.3, 0.3, len(styles)) if len(styles) > 1 else [0]
    canvas.set_figheight(1.1 + len(rows) * max(0.26, 0.05 * len(styles)))
    panels = canvas.subplots(1, len(parts), sharex=True, sharey=True, squeeze=False)[0]
    for axes, part in zip(panels, parts, strict=True):
        for row in rows[::2]:
            axes.axhspan(row - 0.5, row + 0.5, color="#f2f2f2", linewidth=0, zorder=0)
        axes.axvline(0, color=BLACK, linewidth=0.6)
        points = [
            axes.plot(frame.loc[part, system], rows + shift, **style.point)[0]
            for (system, style), shift in zip(styles.items(), shifts, strict=True)
        ]
        axes.set(title=part, xlabel="Accuracy lost (points)", ylim=(len(rows) - 0.5, -0.5))
        axes.grid(False, axis="y")
    panels[0].set_yticks(rows, map(wrapped, frame.columns))
    legend_above(canvas, points, [names(system) for system in styles])
