"""Texts and tables end to end, for runs that have several test parts."""

from collections.abc import Sequence

import numpy as np

from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable


def join_texts(texts: Sequence[Text]) -> Text:
    """The texts end to end. A lone one stays the same object."""
    return texts[0] if len(texts) == 1 else Text.join(texts)


def join_tables(tables: Sequence[GoldTable]) -> GoldTable:
    """The tables have the same systems, and tell which words were known."""
    if len(tables) == 1:
        return tables[0]
    pieces = [table.inputs for table in tables]
    joined = PredictionTable(
        join_texts([piece.text for piece in pieces]),
        {name: _join_columns([piece.columns[name] for piece in pieces]) for name in pieces[0].columns},
        {name: Labels.join([piece.foreign[name] for piece in pieces]) for name in pieces[0].foreign},
        np.concatenate([np.asarray(piece.known) for piece in pieces]),
    )
    return GoldTable(joined, Labels.join([table.gold for table in tables]))


def _join_columns(columns: Sequence[Prediction]) -> Prediction:
    """Scores are kept if every model gave the same kinds and numbers of them."""
    shapes = [{name: array.shape[1:] for name, array in column.arrays().items()} for column in columns]
    if any(shape != shapes[0] for shape in shapes):
        columns = [Prediction(column.tags) for column in columns]
    return Prediction.join(columns)
