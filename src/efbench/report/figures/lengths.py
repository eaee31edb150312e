"""Accuracy by the length of the sentence (Steding 2017, Figures 6.2 and 6.3)."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from efbench.report.exhibits import Figure
from efbench.report.groups import Results
from efbench.report.names import readable
from efbench.report.style import styles_of

_NOTE = "Each point is a tenth of the test sentences, at their mean length."
_LEGEND_WIDTH = 48  # In characters.


def sentence_length(results: Results) -> Iterator[Figure]:
    counts = results.frame("lengths").groupby(["system", "bucket"], sort=False).sum()
    counts = counts.loc[results.main_systems]
    lengths = (counts.tokens / counts.sentences).to_frame("length")

    perfect = lengths.assign(value=100 * counts.perfect / counts.sentences)
    title = "Sentences without errors, by sentence length"
    draw = partial(_draw, label="Sentences without errors (%)")
    yield Figure("sentence_accuracy_by_length", title, perfect, draw, _NOTE)

    errors = lengths.assign(value=100 * (1 - counts.correct / counts.tokens))
    title = "Errors per token, by sentence length"
    draw = partial(_draw, label="Wrongly tagged tokens (%)")
    yield Figure("token_error_by_length", title, errors, draw, _NOTE)


def _draw(canvas: Any, frame: pd.DataFrame, label: str) -> None:
    axes = canvas.subplots()
    styles = styles_of(frame.index.unique("system"))
    for system, style in styles.items():
        rows = frame.loc[system]
        axes.plot(rows.length, rows.value, **style.line)
        if "published" in rows:
            axes.plot(rows.length, rows.published, **style.published)
    axes.set(xlabel="Sentence length (tokens)", ylabel=label, xlim=0, ylim=0)
    names = [readable(system) for system in styles]
    curves = [line for line in axes.lines if line.get_linestyle() != "None"]
    n_columns = _LEGEND_WIDTH // max(16, *map(len, names))
    canvas.legend(curves, names, loc="outside upper center", ncols=max(1, n_columns))
