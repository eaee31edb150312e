"""The figure of a sweep: a line for a number, bars for a choice, a heat map for two keys."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from efbench.report.exhibits import Figure
from efbench.report.names import readable, readable_keys
from efbench.report.style import styles_of
from efbench.report.sweeps.entries import Entry, entries_of
from efbench.report.sweeps.sweep import Setting, Sweep, as_number
from efbench.report.sweeps.tables import label, measure_name, transfer_matrix, transfer_title, varying

MOST_LINES = 6
MOST_BARS_PER_SETTING = 3
MOST_TICKS = 8
LONGEST_LABEL = 22
MOST_COLUMNS_IN_ONE_COLUMN = 5
LOGARITHMIC_FROM = 20  # The ratio of the largest value to the smallest.
_SPREAD = "Whiskers are one standard deviation over the seeds."


def comparison(sweep: Sweep) -> Iterator[Figure]:
    entries = entries_of(sweep)
    systems = _by_interest(sweep, entries)
    measure = measure_name(sweep.measure)
    keys = readable_keys(sweep.keys)
    values = [list(dict.fromkeys(column)) for column in zip(*sweep.groups, strict=True)]

    if len(values) == 2 and 2 * len(sweep.groups) >= len(values[0]) * len(values[1]):
        means = pd.Series({setting: entry.mean for setting, entry in entries[systems[0]].items()})
        grid = means.unstack().reindex(index=values[0], columns=values[1])
        grid = grid.rename_axis(index=readable_keys(sweep.keys[:1]), columns=readable_keys(sweep.keys[1:]))
        yield _heat_map("comparison", f"{measure} of {readable(systems[0])} by {keys}, %", grid)
    elif len(values) == 1 and all(as_number(value) is not None for value in values[0]):
        frame = _points(entries, systems[:MOST_LINES])
        draw = partial(draw_lines, x_label=keys, y_label=f"{measure} (%)")
        yield Figure("comparison", f"{measure} by {keys}", frame, draw, _SPREAD * bool(frame.spread.any()))
    else:
        frame = _points(entries, systems[:MOST_BARS_PER_SETTING])
        shortfall = "Errors" if sweep.measure == "accuracy" else f"100 − {measure}"
        draw = partial(_draw_bars, settings=[*map(label, sweep.groups)], x_label=f"{shortfall} (%)", y_label=keys)
        yield Figure("comparison", f"{shortfall} by {keys}", frame, draw, _SPREAD * bool(frame.spread.any()))


def transfer(sweep: Sweep) -> Iterator[Figure]:
    matrix = transfer_matrix(sweep)
    if not matrix.empty:
        yield _heat_map("transfer", transfer_title(sweep), matrix)


def _by_interest(sweep: Sweep, entries: Mapping[str, Mapping[Setting, Entry]]) -> list[str]:
    """The systems that vary: the headline system, the best tagger, and then the others from the best."""
    results = next(iter(sweep.groups.values())).results
    means = {system: np.mean([entry.mean for entry in entries[system].values()]) for system in varying(entries)}
    ranked = sorted(means, key=lambda system: (-len(entries[system]), -means[system]))
    headline = [system for system in ranked if system == results.headline and len(entries[system]) > 1]
    best_tagger = [system for system in ranked if system in results.taggers][:1]
    return list(dict.fromkeys([*(headline or ranked[:1]), *best_tagger, *ranked]))


def _points(entries: Mapping[str, Mapping[Setting, Entry]], systems: list[str]) -> pd.DataFrame:
    rows = [
        (system, label(setting), entry.mean, entry.spread)
        for system in entries
        if system in systems
        for setting, entry in entries[system].items()
    ]
    return pd.DataFrame(rows, columns=["system", "setting", "score", "spread"])


def draw_lines(canvas: Any, frame: pd.DataFrame, x_label: str, y_label: str) -> None:
    """The frame has a `score` and its `spread` for each `system` and numeric `setting`."""
    axes = canvas.subplots()
    styles = styles_of(frame.system.unique())
    for system, rows in frame.groupby("system", sort=False):
        x = rows.setting.astype(float)
        axes.plot(x, rows.score, label=readable(system), **styles[system].line)
        axes.errorbar(x, rows.score, rows.spread.fillna(0), fmt="none", ecolor=styles[system].colour, elinewidth=0.6)
    ticks = np.unique(frame.setting.astype(float))
    if ticks[0] > 0 and ticks[-1] >= LOGARITHMIC_FROM * ticks[0]:
        axes.set_xscale("log")
    if len(ticks) <= MOST_TICKS:
        axes.set_xticks(ticks, [f"{tick:,.6g}" for tick in ticks])
        axes.minorticks_off()
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.set(xlabel=x_label, ylabel=y_label)
    canvas.legend(loc="outside upper center", ncols=2)


def _draw_bars(canvas: Any, frame: pd.DataFrame, settings: list[str], x_label: str, y_label: str) -> None:
    """Bars must start at zero, where accuracies would look alike, so they show what is missing to 100."""
    styles = styles_of(frame.system.unique())
    thickness = 0.8 / len(styles)
    canvas.set_figheight(0.9 + len(settings) * (0.08 + 0.13 * len(styles)))
    axes = canvas.subplots()
    for number, (system, rows) in enumerate(frame.groupby("system", sort=False)):
        places = rows.setting.map(settings.index) - 0.4 + (number + 0.5) * thickness
        whiskers = {"xerr": rows.spread.fillna(0), "error_kw": {"elinewidth": 0.6}}
        bars = axes.barh(places, 100 - rows.score, thickness, label=readable(system), **whiskers, **styles[system].bar)
        axes.bar_label(bars, fmt="%.2f", padding=2, fontsize="small")
    axes.set_yticks(range(len(settings)), [_wrapped(readable(setting)) for setting in settings])
    axes.set(xlabel=x_label, ylabel=_wrapped(y_label), ylim=(len(settings) - 0.5, -0.5))
    axes.margins(x=0.18)
    axes.grid(False, axis="y")
    canvas.legend(loc="outside upper center", ncols=2)


def _heat_map(name: str, title: str, grid: pd.DataFrame) -> Figure:
    return Figure(name, title, grid, _draw_heat_map, "Lighter is better.", grid.shape[1] > MOST_COLUMNS_IN_ONE_COLUMN)


def _draw_heat_map(canvas: Any, grid: pd.DataFrame) -> None:
    canvas.set_figheight(max(2.2, 1.2 + 0.24 * len(grid)))
    axes = canvas.subplots()
    scores = grid.to_numpy(float)
    image = axes.imshow(scores, cmap="cividis", aspect="auto")
    for row, column in np.argwhere(~np.isnan(scores)):
        colour = "black" if image.norm(scores[row, column]) > 0.55 else "white"
        axes.text(column, row, f"{scores[row, column]:.2f}", color=colour, ha="center", va="center", fontsize="small")
    names = [_wrapped(readable(name)) for name in grid.columns]
    crowded = max(map(len, names)) * len(names) > 10 * canvas.get_figwidth()
    slanted = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks(range(len(names)), names, **slanted)
    axes.set_yticks(range(len(grid)), [_wrapped(readable(name)) for name in grid.index])
    axes.set(xlabel=grid.columns.name, ylabel=_wrapped(grid.index.name))
    axes.grid(False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _wrapped(text: str) -> str:
    """Lines break after a space, a dot or a slash, so that a long key or path leaves room for the plot."""
    lines = [""]
    for piece in re.split(r"(?<=[ ./])(?=\D)", text):
        if lines[-1] and len(lines[-1] + piece) > LONGEST_LABEL:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.strip() for line in lines)
