"""Each system's accuracy with its interval."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from efbench.report.exhibits import Figure
from efbench.report.groups import Results
from efbench.report.names import readable
from efbench.report.style import FAINT, GREY, style_of

MOST_SYSTEMS = 30
LONGEST_NAME_IN_A_COLUMN = 40


def accuracy(results: Results) -> Iterator[Figure]:
    tests = results.frame("significance", tokens="all")
    frame = 100 * tests.groupby("system", sort=False)[["low", "high"]].mean()
    frame["accuracy"] = results.percent().mean(axis=1)
    frame["tagger"] = frame.index.isin(results.taggers)
    if len(frame) <= MOST_SYSTEMS:
        note = "Bars are 95% intervals; the dashed line is the best tagger."
        wide = any(len(readable(system)) > LONGEST_NAME_IN_A_COLUMN for system in frame.index)
        yield Figure("accuracy", "Accuracy on the test part", frame, _draw, note, wide)


def _draw(canvas: Any, frame: pd.DataFrame) -> None:
    canvas.set_figheight(0.55 + 0.16 * len(frame))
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
        axes.text(1.02, row, f"{frame.accuracy[system]:.2f}", transform=axes.get_yaxis_transform(), va="center")
    axes.set_yticks(rows, map(readable, frame.index))
    axes.set(xlabel="Accuracy (%)", ylim=(len(frame) - 0.4, -0.6))
    axes.locator_params(axis="x", nbins=5)
