"""Confidence against observed accuracy (Steding 2017, Figure 6.4)."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from efbench.report.exhibits import Figure
from efbench.report.results import Results
from efbench.report.style import DASHED, GREY, Style, style_of

# The thesis's size, then those for test parts on which it would leave only a point or two.
BIN_SIZES = (5000, 500, 50)
_TOKENS_PER_BIN_SIZE = 40
_LABELS = {"answers": "Chosen tags", "level1": "All level-1 outputs"}


def calibration(results: Results) -> Iterator[Figure]:
    """The reliability diagram of the headline system."""
    system = results.headline
    bins = results.frame("calibration", system=system)
    if bins.empty:
        return
    sums = bins.groupby(["of", "bin"])[["tokens", "trust", "correct"]].sum()
    n_tokens = sums.tokens["answers"].sum()
    smallest = next((size for size in BIN_SIZES if n_tokens >= _TOKENS_PER_BIN_SIZE * size), BIN_SIZES[-1])
    merged = pd.concat({kind: merge_bins(rows, smallest) for kind, rows in sums.groupby("of")})
    frame = merged[["tokens"]].assign(
        trust=100 * merged.trust / merged.tokens,
        accuracy=100 * merged.correct / merged.tokens,
    )
    frame = frame[frame.groupby(level=0).tokens.transform("size") > 1]  # One point is no curve.
    if frame.empty:
        return
    title = f"Confidence of {results.names(system)} against observed accuracy"
    note = f"Bins of confidence are merged until each holds {smallest:,} cases. Points on the diagonal are calibrated."
    yield Figure("calibration", title, frame, partial(_draw, system=system), note)


def merge_bins(bins: pd.DataFrame, smallest: int) -> pd.DataFrame:
    """Join neighbours, from the lowest up, until each holds that many tokens. A remainder joins the last full bin."""
    labels = []
    n_full = 0
    size = 0
    for tokens in bins.tokens:
        labels.append(n_full)
        size += tokens
        if size >= smallest:
            n_full += 1
            size = 0
    last = max(n_full - 1, 0)
    return bins.groupby(pd.Index([min(label, last) for label in labels])).sum()


def _draw(canvas: Any, frame: pd.DataFrame, system: str) -> None:
    axes = canvas.subplots()
    axes.plot([0, 100], [0, 100], color=GREY, linestyle=":", linewidth=0.8, label="Calibrated")
    own = style_of(system)
    styles = {"answers": own, "level1": Style(GREY, own.marker, DASHED, "bottom")}
    for kind in frame.index.unique(0):
        rows = frame.loc[kind]
        axes.plot(rows.trust, rows.accuracy, label=_LABELS[kind], **styles[kind].line)
    axes.set(xlabel="Confidence (%)", ylabel="Observed accuracy (%)")
    axes.legend(loc="upper left")
