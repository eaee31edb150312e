"""Accuracy by the amount of data (Steding 2017, Figure 6.1).

Combiners lie within a point of each other, so each gets its own panel, of its gain over the best tagger.
"""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import pandas as pd

from efbench.report.exhibits import Figure
from efbench.report.figures.labels import wrapped
from efbench.report.names import Names
from efbench.report.results import Results
from efbench.report.style import BLACK, FAINT, Style, styles_of

PANELS_IN_A_ROW = 3
LINEAR_GAIN = 1  # In points; the scale is logarithmic beyond.
_GAIN_TICKS = (-50, -20, -10, -5, -2, -1, 0, 1, 2, 5, 10, 20, 50)


def learning_curve(sizes: Mapping[int, Results]) -> Iterator[Figure]:
    """The curves over two or more sizes. The frame is indexed by system and size."""
    if len(sizes) < 2:
        return
    frames = {}
    for size, results in sorted(sizes.items()):
        seeds = results.percent()
        frame = pd.DataFrame({"accuracy": seeds.mean(axis=1), "spread": seeds.std(axis=1)})
        frame["tagger"] = frame.index.isin(results.taggers)
        frame["headline"] = frame.index == results.headline
        frames[size] = frame
    curves = pd.concat(frames, names=["size", "system"]).swaplevel()
    note = "Bars are one standard deviation of the accuracy over the seeds."
    has_combiners = not curves.tagger.all()
    if has_combiners:
        note += f" Gains are on a scale that is linear within {LINEAR_GAIN} point; grey lines are the other combiners."
    draw = partial(_draw, names=Names(frozenset(name for results in sizes.values() for name in results.names.own)))
    yield Figure("learning_curve", "Accuracy by number of sentences", curves, draw, note, wide=has_combiners)


def _draw(canvas: Any, frame: pd.DataFrame, names: Names) -> None:
    styles = styles_of(frame.index.unique("system"))
    if frame.tagger.all():
        _draw_accuracies(canvas.subplots(), frame, styles, names)
        return
    left, right = canvas.subfigures(1, 2, width_ratios=[2, 3])
    _draw_accuracies(left.subplots(), frame[frame.tagger | frame.headline], styles, names)
    gains = frame[~frame.tagger].copy()
    for column in gains.columns.intersection(["accuracy", "published"]):
        best = frame.loc[frame.tagger, column].groupby("size").max()
        gains[column] = gains[column].sub(best, level="size")
    n_rows = math.ceil(len(gains.index.unique("system")) / PANELS_IN_A_ROW)
    canvas.set_figheight(1.6 * max(n_rows, 2))
    _draw_gains(right, gains, styles, names, n_rows)


def _draw_accuracies(axes: Any, frame: pd.DataFrame, styles: Mapping[str, Style], names: Names) -> None:
    systems = frame.index.unique("system")
    curves = [_draw_curve(axes, frame.xs(system), styles[system]) for system in systems]
    _scale_sizes(axes, frame, most_ticks=4)
    axes.set(xlabel="Sentences", ylabel="Accuracy (%)")
    axes.legend(curves, [wrapped(names(system)) for system in systems], loc="lower right")


def _draw_gains(canvas: Any, gains: pd.DataFrame, styles: Mapping[str, Style], names: Names, n_rows: int) -> None:
    systems = gains.index.unique("system")
    n_columns = math.ceil(len(systems) / n_rows)
    panels = canvas.subplots(n_rows, n_columns, sharex=True, sharey=True, squeeze=False).ravel()
    everyone = gains.accuracy.unstack("system")
    for axes, system in zip(panels, systems, strict=False):
        axes.plot(everyone.index, everyone.to_numpy(), color=FAINT, linewidth=0.6)
        axes.axhline(0, color=BLACK, linewidth=0.6)
        _draw_curve(axes, gains.xs(system), styles[system])
        axes.set_title(wrapped(names(system), 18))
    for axes in panels[len(systems) :]:
        axes.remove()
    first = panels[0]
    _scale_sizes(first, gains, most_ticks=3)
    first.set_yscale("symlog", linthresh=LINEAR_GAIN)
    low, high = first.get_ylim()
    low = min(low, -LINEAR_GAIN)
    high = max(high, LINEAR_GAIN)
    first.set(ylim=(low, high), yticks=[tick for tick in _GAIN_TICKS if low <= tick <= high])
    first.yaxis.set_major_formatter(lambda gain, _: f"{gain:g}".replace("-", "−"))
    canvas.supxlabel("Sentences", fontsize="medium")
    canvas.supylabel("Gain over the best tagger (points)", fontsize="medium")


def _draw_curve(axes: Any, rows: pd.DataFrame, style: Style) -> Any:
    axes.vlines(rows.index, rows.accuracy - rows.spread, rows.accuracy + rows.spread, style.colour, linewidth=0.7)
    if "published" in rows:
        axes.plot(rows.index, rows.published, **style.published)
    (curve,) = axes.plot(rows.index, rows.accuracy, **style.line)
    return curve


def _scale_sizes(axes: Any, frame: pd.DataFrame, most_ticks: int) -> None:
    """A logarithmic axis with ticks at sizes that were run, far enough apart for their labels."""
    sizes = sorted(frame.index.unique("size"))
    least_ratio = (sizes[-1] / sizes[0]) ** (1 / most_ticks)
    ticks = sizes[:1]
    for size in sizes[1:]:
        if size / ticks[-1] >= least_ratio:
            ticks.append(size)
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
    axes.minorticks_off()
    axes.margins(x=0.08)
