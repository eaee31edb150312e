"""Each system's accuracy with its interval."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from efbench.report.exhibits import Figure, sentences
from efbench.report.figures.labels import n_lines, wrapped
from efbench.report.names import Names
from efbench.report.results import Results
from efbench.report.style import FAINT, GREY, style_of

MOST_SYSTEMS = 30
LONGEST_NAME_IN_A_COLUMN = 36
LONGEST_LINE = 72


def accuracy(results: Results) -> Iterator[Figure]:
    """The figure of a run's accuracies. Of very many systems, it shows the taggers and the best combiners."""
    tests = results.frame("significance", tokens="all")
    frame = 100 * tests.groupby("system", sort=False)[["low", "high"]].mean()
    frame["accuracy"] = results.percent().mean(axis=1)
    frame["tagger"] = frame.index.isin(results.taggers)
    shown = frame.sort_values(["tagger", "accuracy"], ascending=False).index[:MOST_SYSTEMS]
    left_out = f"The {len(frame) - len(shown)} least accurate combiners are left out." * (len(shown) < len(frame))
    note = sentences("Bars are 95% intervals; the dashed line is the best tagger.", left_out)
    wide = any(len(results.names(system)) > LONGEST_NAME_IN_A_COLUMN for system in shown)
    draw = partial(_draw, names=results.names)
    yield Figure("accuracy", "Accuracy on the test part", frame.loc[shown] if left_out else frame, draw, note, wide)


def _draw(canvas: Any, frame: pd.DataFrame, names: Names) -> None:
    labels = [wrapped(names(system), LONGEST_LINE) for system in frame.index]
    canvas.set_figheight(0.55 + (0.04 + 0.12 * n_lines(labels)) * len(frame))
    axes = canvas.subplots()
    rows = range(len(frame))
    styles = {system: style_of(system) for system in frame.index}
    axes.axvline(frame.accuracy[frame.tagger].max(), color=GREY, linestyle="--", linewidth=0.6)
    if not frame.tagger.all():
        axes.axhline(frame.tagger.sum() - 0.5, color=FAINT, linewidth=0.8)
    axes.hlines(rows, frame.low, frame.high, colors=[style.colour for style in styles.values()])
    for row, (system, style) in enumerate(styles.items()):
        axes.plot(frame.accuracy[system], row, **style.point)
        if "published" in frame:
            axes.plot(frame.published[system], row, **style.published)
        weight = "bold" if frame.accuracy[system] == frame.accuracy.max() else "normal"
        score = f"{frame.accuracy[system]:.2f}"
        axes.text(1.02, row, score, transform=axes.get_yaxis_transform(), va="center", fontweight=weight)
    axes.set_yticks(rows, labels)
    axes.set(xlabel="Accuracy (%)", ylim=(len(frame) - 0.4, -0.6))
    axes.locator_params(axis="x", nbins=5)
