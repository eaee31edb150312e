"""The prediction table as a file."""

import csv
import gzip
from pathlib import Path

import numpy as np

from efbench.arrays import distinct_rows, offsets_of
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.runtime.atomic import replacing

FIXED_COLUMNS = ("sentence", "word", "gold")
_TOKENS_AT_ONCE = 100_000


def read_predictions(path: Path) -> GoldTable:
    """The bare tags in a file that `write_predictions` made. Foreign columns come back as ordinary ones."""
    import pandas as pd

    options = {"quoting": csv.QUOTE_NONE, "lineterminator": "\n", "keep_default_na": False, "na_values": [""]}
    frame = pd.read_csv(path, sep="\t", dtype="category", encoding="utf-8", **options)
    columns = {name: Labels(c.cat.codes.to_numpy(np.int32), tuple(c.cat.categories)) for name, c in frame.items()}
    sentences, words, gold = map(columns.pop, FIXED_COLUMNS)
    starts = np.flatnonzero(np.diff(sentences.ids, prepend=-1))
    text = Text(words, offsets_of(np.diff(starts, append=len(words))))
    return GoldTable(PredictionTable(text, {name: Prediction(tags) for name, tags in columns.items()}), gold)


def write_predictions(table: GoldTable, path: Path) -> None:
    """Gzipped TSV without quoting: sentences count from 1, and no answer is an empty cell."""
    columns = [table.gold, *table.inputs.labels().values()]
    # Most tokens share their row of tags with many others, so each distinct row is spelled out once.
    first, inverse = distinct_rows(np.column_stack([labels.ids for labels in columns]))
    cells = (np.array([*labels.names, ""], object)[labels.ids[first]] for labels in columns)
    tags = np.array(["\t".join(row) for row in zip(*cells, strict=True)], object)[inverse]
    words = np.array(table.text.words.names, object)[table.text.words.ids]
    sentences = table.text.sentence_of_token() + 1
    with replacing(path) as temporary, temporary.open("wb") as raw, gzip.GzipFile("", "wb", 1, raw, 0) as file:
        file.write(("\t".join([*FIXED_COLUMNS, *table.inputs.systems]) + "\n").encode())
        for start in range(0, len(words), _TOKENS_AT_ONCE):
            rows = zip(*(c[start : start + _TOKENS_AT_ONCE].tolist() for c in (sentences, words, tags)), strict=True)
            file.write("".join(f"{sentence}\t{word}\t{rest}\n" for sentence, word, rest in rows).encode())
