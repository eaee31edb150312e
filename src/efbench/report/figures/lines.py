"""A line per system over a numeric setting."""

from typing import Any

import numpy as np
import pandas as pd

from efbench.report.figures.labels import label_axes, legend_above
from efbench.report.names import Names
from efbench.report.style import styles_of

MOST_TICKS = 8
LOGARITHMIC_FROM = 20  # The ratio of the largest value to the smallest.
_CLOSEST_TICKS = 0.08  # As a share of the axis.


def draw_lines(canvas: Any, frame: pd.DataFrame, names: Names, x_label: str, y_label: str) -> None:
    """The frame has a `score` and its `spread` for each `system` and numeric `setting`."""
    axes = canvas.subplots()
    styles = styles_of(frame.system.unique())
    lines = []
    for system, rows in frame.groupby("system", sort=False):
        x = rows.setting.astype(float)
        lines += axes.plot(x, rows.score, **styles[system].line)
        axes.errorbar(x, rows.score, rows.spread.fillna(0), fmt="none", ecolor=styles[system].colour, elinewidth=0.6)
    ticks = np.unique(frame.setting.astype(float))
    is_logarithmic = ticks[0] > 0 and ticks[-1] >= LOGARITHMIC_FROM * ticks[0]
    if is_logarithmic:
        axes.set_xscale("log")
    places = np.log(ticks) if is_logarithmic else ticks
    if len(ticks) <= MOST_TICKS and (np.diff(places) >= _CLOSEST_TICKS * np.ptp(places)).all():
        axes.set_xticks(ticks, [f"{tick:,.6g}" for tick in ticks])
        axes.minorticks_off()
    axes.ticklabel_format(axis="y", useOffset=False)
    label_axes(canvas, axes, x_label, y_label)
    legend_above(canvas, lines, [names(system) for system in styles])
