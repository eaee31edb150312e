"""The figures: what each shows, and how it is drawn."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import pandas as pd

from efbench.report.exhibits import Figure
from efbench.report.groups import Results

# Okabe and Ito's colours, which colour-blind readers can tell apart; markers repeat the difference in print.
HEADLINE, GREY = "#D55E00", "#6b6b6b"
_COLOURS = ("#0072B2", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000", "#999999")
_MARKERS = "s^vDPX*<>"
MOST_DOTS = 30
SMALLEST_BIN = 50


def accuracy(results: Results) -> Iterator[Figure]:
    intervals = results.frame("significance", tokens="all").groupby("system", sort=False)[["low", "high"]].mean()
    frame = (100 * intervals).assign(
        accuracy=results.percent().mean(axis=1), tagger=intervals.index.isin(results.taggers)
    )
    if len(frame) <= MOST_DOTS:
        note = "Bars are 95% intervals; the dashed line is the best tagger."
        yield Figure("accuracy", "Accuracy on the test part", frame, _draw_accuracy, note)


def _draw_accuracy(figure: Any, frame: pd.DataFrame) -> None:
    figure.set_figheight(1.1 + 0.24 * len(frame))
    axes, frame = figure.subplots(), frame.assign(row=range(len(frame)))
    for is_tagger, label, colour, marker in [(True, "Tagger", _COLOURS[0], "s"), (False, "Combiner", HEADLINE, "o")]:
        if len(rows := frame[frame.tagger == is_tagger]):
            axes.hlines(rows.row, rows.low, rows.high, color=colour)
            axes.plot(rows.accuracy, rows.row, marker, color=colour, label=label)
    for row, value in zip(frame.row, frame.accuracy, strict=True):
        axes.text(1.01, row, f"{value:.2f}", transform=axes.get_yaxis_transform(), va="center")
    axes.axvline(frame.accuracy[frame.tagger].max(), color=GREY, linestyle="--", linewidth=0.8)
    axes.set_yticks(frame.row, frame.index)
    axes.set(xlabel="Accuracy (%)", ylim=(len(frame) - 0.4, -0.6))
    figure.legend(loc="outside upper center", ncols=2)


def sentence_length(results: Results) -> Iterator[Figure]:
    sums = results.frame("lengths").groupby(["system", "bucket"], sort=False).sum().loc[results.main_systems]
    frame = pd.DataFrame(
        {"x": sums.tokens / sums.sentences, "headline": sums.index.get_level_values(0) == results.headline}
    )
    note = "Each point is a tenth of the test sentences, at their mean length."
    for name, title, label, values in [
        (
            "sentence_accuracy_by_length",
            "Sentences without errors",
            "Sentences without errors (%)",
            sums.perfect / sums.sentences,
        ),
        ("token_error_by_length", "Errors per token", "Wrongly tagged tokens (%)", 1 - sums.correct / sums.tokens),
    ]:
        yield Figure(name, f"{title}, by sentence length", frame.assign(**{label: 100 * values}), _draw_lengths, note)


def _draw_lengths(figure: Any, frame: pd.DataFrame) -> None:
    axes = figure.subplots()
    _draw_lines(axes, frame, frame.columns[-1])
    axes.set(xlabel="Sentence length (tokens)", ylabel=frame.columns[-1], xlim=0, ylim=0)
    figure.legend(loc="outside right upper")


def _draw_lines(axes: Any, frame: pd.DataFrame, column: str) -> None:
    styles = zip(cycle(_COLOURS), cycle(_MARKERS))
    for system, rows in frame.groupby(level=0, sort=False):
        headline = rows.headline.iloc[0]
        colour, marker = (HEADLINE, "o") if headline else next(styles)
        axes.plot(rows.x, rows[column], color=colour, marker=marker, linewidth=2 if headline else 1, label=system)
        if "spread" in rows:
            axes.errorbar(rows.x, rows[column], rows.spread.fillna(0), fmt="none", ecolor=colour, elinewidth=0.8)


def calibration(results: Results) -> Iterator[Figure]:
    bins = results.frame("calibration", system=results.headline)
    if bins.empty:
        return
    sums = bins.groupby(["of", "bin"])[["tokens", "trust", "correct"]].sum()
    merged = pd.concat({of: _merge_small(rows) for of, rows in sums.groupby("of")})
    frame = pd.DataFrame(
        {"trust": 100 * merged.trust / merged.tokens, "accuracy": 100 * merged.correct / merged.tokens}
    )
    note = f"Bins of trust are merged until each holds {SMALLEST_BIN} cases. Points on the diagonal are calibrated."
    yield Figure(
        "calibration", f"Trust of {results.headline} against observed accuracy", frame, _draw_calibration, note
    )


def _merge_small(bins: pd.DataFrame) -> pd.DataFrame:
    labels, label, size = [], 0, 0
    for tokens in bins.tokens:
        label, size = (label + 1, tokens) if size >= SMALLEST_BIN else (label, size + tokens)
        labels.append(label)
    return bins.groupby(pd.Index(labels)).sum()


def _draw_calibration(figure: Any, frame: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.plot([0, 100], [0, 100], color=GREY, linestyle="--", linewidth=0.8, label="Calibrated")
    styles = {"answers": ("Chosen tags", HEADLINE, "o"), "level1": ("All level-1 outputs", _COLOURS[0], "s")}
    for of, rows in frame.groupby(level=0):
        label, colour, marker = styles[str(of)]
        axes.plot(rows.trust, rows.accuracy, color=colour, marker=marker, linewidth=1, label=label)
    axes.set(xlabel="Trust (%)", ylabel="Observed accuracy (%)")
    axes.legend(loc="upper left")


def learning_curve(sizes: Mapping[int, Results]) -> Iterator[Figure]:
    frames = {
        size: pd.DataFrame({"x": size, "accuracy": seeds.mean(axis=1), "spread": seeds.std(axis=1)}).assign(
            headline=seeds.index == results.headline, tagger=seeds.index.isin(results.taggers)
        )
        for size, results in sizes.items()
        for seeds in [results.percent()]
    }
    note = "Bars are one standard deviation over the seeds."
    yield Figure("learning_curve", "Accuracy by number of sentences", pd.concat(frames).swaplevel(), _draw_curve, note)


def _draw_curve(figure: Any, frame: pd.DataFrame) -> None:
    figure.set_size_inches(9, 4)
    panels = {"Taggers": frame[frame.tagger | frame.headline], "Combiners": frame[~frame.tagger]}
    panels = {title: rows for title, rows in panels.items() if len(rows)}
    sizes: Sequence[int] = sorted(set(frame.x))
    for axes, (title, rows) in zip(
        figure.subplots(1, len(panels), sharey=True, squeeze=False)[0], panels.items(), strict=True
    ):
        _draw_lines(axes, rows, "accuracy")
        axes.set(title=title, xscale="log", xlabel="Sentences", ylabel="Accuracy (%)")
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes], rotation=45)
        axes.minorticks_off()
        axes.label_outer()
        axes.legend(loc="lower right")
