"""A bar per system and setting."""

from typing import Any

import pandas as pd

from efbench.report.figures.labels import label_axes, legend_above, n_lines, wrapped
from efbench.report.names import Names
from efbench.report.style import styles_of


def draw_bars(canvas: Any, frame: pd.DataFrame, names: Names, x_label: str, y_label: str) -> None:
    """Bars must start at zero, where accuracies would look alike, so they show what is missing to 100."""
    styles = styles_of(frame.system.unique())
    settings = list(frame.setting.unique())
    labels = [wrapped(names(setting)) for setting in settings]
    thickness = 0.8 / len(styles)
    canvas.set_figheight(max(1.9, 0.9 + len(settings) * (0.08 + 0.13 * max(len(styles), n_lines(labels)))))
    axes = canvas.subplots()
    all_bars = []
    for number, (system, rows) in enumerate(frame.groupby("system", sort=False)):
        places = rows.setting.map(settings.index) - 0.4 + (number + 0.5) * thickness
        whiskers = {"xerr": rows.spread.fillna(0), "error_kw": {"elinewidth": 0.6}}
        all_bars.append(axes.barh(places, 100 - rows.score, thickness, **whiskers, **styles[system].bar))
        axes.bar_label(all_bars[-1], fmt="%.2f", padding=2, fontsize="small")
    axes.set_yticks(range(len(settings)), labels)
    axes.set(ylim=(len(settings) - 0.5, -0.5))
    label_axes(canvas, axes, x_label, wrapped(y_label))
    axes.margins(x=0.18)
    axes.grid(False, axis="y")
    legend_above(canvas, all_bars, [names(system) for system in styles])
