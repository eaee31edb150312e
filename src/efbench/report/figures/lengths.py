"""Accuracy by the length of the sentence (Steding 2017, Figures 6.2 and 6.3)."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from efbench.report.exhibits import Figure, sentences
from efbench.report.figures.labels import legend_above
from efbench.report.names import Names
from efbench.report.results import Results
from efbench.report.style import styles_of

_NOTE = "Each point is a tenth of the test sentences, at their mean length."


def sentence_length(results: Results) -> Iterator[Figure]:
    """Two figures, unless all sentences are equally long."""
    counts = results.frame("lengths").groupby(["system", "bucket"], sort=False).sum()
    counts = counts.loc[results.main_systems]
    lengths = (counts.tokens / counts.sentences).to_frame("length")
    if len(counts.index.unique("bucket")) < 2:
        return
    others = ", ".join(results.names(tagger) for tagger in results.taggers if tagger not in results.main_systems)
    note = sentences(_NOTE, f"Not drawn: {others}." * bool(others))

    perfect = lengths.assign(value=100 * counts.perfect / counts.sentences)
    title = "Sentences without errors, by sentence length"
    draw = partial(_draw, names=results.names, label="Sentences without errors (%)")
    yield Figure("sentence_accuracy_by_length", title, perfect, draw, note)

    errors = lengths.assign(value=100 * (1 - counts.correct / counts.tokens))
    title = "Errors per token, by sentence length"
    draw = partial(_draw, names=results.names, label="Wrongly tagged tokens (%)")
    yield Figure("token_error_by_length", title, errors, draw, note)


def _draw(canvas: Any, frame: pd.DataFrame, names: Names, label: str) -> None:
    axes = canvas.subplots()
    styles = styles_of(frame.index.unique("system"))
    for system, style in styles.items():
        rows = frame.loc[system]
        axes.plot(rows.length, rows.value, **style.line)
        if "published" in rows:
            axes.plot(rows.length, rows.published, **style.published)
    axes.set(xlabel="Sentence length (tokens)", ylabel=label, xlim=0, ylim=0)
    curves = [line for line in axes.lines if line.get_linestyle() != "None"]
    legend_above(canvas, curves, [names(system) for system in styles])
