"""Corpora that are in memory already: a pandas table, a `Corpus`, or sentences of (word, tag) pairs."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from efbench.arrays import Bools
from efbench.corpus.block import Block, Columns
from efbench.corpus.corpus import DOCUMENT, Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import TAG
from efbench.corpus.sentence_ends import ends_of_sentences
from efbench.corpus.text import Text
from efbench.errors import InputError, require
from efbench.formats import headings
from efbench.formats.blocks import make_block
from efbench.formats.cells import value_of
from efbench.formats.layout import SAMPLE_ROWS, Layout
from efbench.formats.options import ReadOptions
from efbench.formats.rows import Marks, changes, per_sentence
from efbench.formats.sources import Source

if TYPE_CHECKING:
    from pandas import DataFrame

EXPECTED = (
    "Expected a corpus: a path, a list of paths, a Corpus, a pandas table with a row per word,"
    " or sentences that are lists of (word, tag)"
)
_UNWRITABLE = re.compile("[\0\t\r\n\ud800-\udfff]")


class _InMemory(Source):
    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, row {line}: {cause}")


def is_data_frame(value: object) -> bool:
    """Without importing pandas, which whoever has a table has imported already."""
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def corpus_of_sentences(sentences: Iterable[Any]) -> Corpus:
    """From sentences of (word, tag) pairs. A tag may be a number, and is missing if it is None or NaN."""
    checked = []
    for number, sentence in enumerate(sentences, 1):
        is_list = isinstance(sentence, Sequence) and not isinstance(sentence, str | bytes)
        require(is_list, f"{EXPECTED}. Sentence {number} is {sentence!r:.60}.")
        for pair in sentence:
            if not _is_pair(pair):
                raise InputError(f"{EXPECTED}. Sentence {number} has {pair!r:.60}.")
        checked.append(sentence)
    require(any(checked), f"{EXPECTED}. There are no words.")
    corpus = Corpus.of(checked)
    if not all(isinstance(tag, str) for tag in corpus.gold.names):
        return Corpus(corpus.text, corpus.gold.mapped(lambda tag: _text(tag) or None), corpus.layers)
    return corpus


def _is_pair(pair: Any) -> bool:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        return False
    word, tag = pair
    return isinstance(word, str) and bool(word) and isinstance(tag, str | Real | None)


def _text(value: Any) -> str:
    """A cell as a file would have it. pandas makes floats of a column of integers in which some are missing."""
    if isinstance(value, Real) and not isinstance(value, Integral):
        return "" if np.isnan(float(value)) else f"{value:.0f}" if float(value).is_integer() else str(value)
    return str(value)


def corpus_block(corpus: Corpus, layer: str = TAG) -> Block:
    """The corpus with its gold tags as this layer."""
    text = corpus.text
    layers = {name: labels for name, labels in corpus.layers.items() if name != DOCUMENT} | {layer: corpus.gold}
    known = {}
    if DOCUMENT in corpus.layers:
        sentences = np.arange(text.n_sentences)
        documents = corpus.layers[DOCUMENT].take(text.offsets[:-1])
        known["documents"] = per_sentence(changes(sentences, documents), sentences)
    rows = np.arange(text.n_tokens) + 1
    return make_block(_InMemory("the corpus", io.BytesIO), text, rows, layers, Columns("", (layer,)), **known)


def frame_block(frame: DataFrame, options: ReadOptions) -> Block:
    """A table with a row per word, whose columns count as in a CSV file. Rows are numbered from 1."""
    source = _InMemory("the table", io.BytesIO)
    require(not frame.empty, "The table is empty.")
    if in_index := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(in_index)
    cells = [_cells(frame.iloc[:, place], name) for place, name in enumerate(frame.columns)]
    has_header = not all(isinstance(name, Integral) for name in frame.columns)
    sample = zip(
        *(Labels(column.ids[:SAMPLE_ROWS], column.names).filled("").strings() for column in cells), strict=True
    )
    layout = Layout.of_columns(
        list(map(str, frame.columns)) if has_header else None,
        [[cell or "" for cell in row] for row in sample],
        options,
        lambda cause: InputError(f"In the table, {cause}"),
    )
    require(not layout.is_text, "The table has a text in each row. A corpus has a row for each word.")
    columns = dict(zip(layout.names, cells, strict=True))

    is_blank = ~np.logical_or.reduce([column.present() for column in cells])
    rows = np.flatnonzero(~is_blank)
    require(len(rows), "The table is empty.")
    words = columns[layout.columns.word].take(rows)
    if not words.present().all():
        advice = "pandas takes words such as null and NA for missing values, unless it reads with keep_default_na=False"
        raise source.error(rows[words.present().argmin()] + 1, f"the word is missing. {advice}.")
    layers = {name: column.take(rows).mapped(value_of) for name, column in columns.items()}

    def marks(names: Sequence[str]) -> Marks:
        place = layout.place(names)
        return Marks.none() if place is None else changes(np.arange(len(rows)), layers[layout.names[place]])

    documents = marks(headings.DOCUMENTS)
    sentences = marks(headings.SENTENCES)
    opens = np.zeros(len(rows), bool)
    opens[sentences.rows] = True
    if not opens.any():
        ids = None if layout.token_ids is None else layers[layout.names[layout.token_ids]]
        opens = _sentence_starts(words, np.diff(rows, prepend=0) > 1, ids)
    opens[[0, *documents.rows]] = True
    starts = np.flatnonzero(opens)
    return make_block(
        source,
        Text(words, np.append(starts, len(rows))),
        rows + 1,
        layers,
        layout.columns,
        documents=per_sentence(documents, starts),
        sentence_ids=per_sentence(sentences, starts),
    )


def _cells(column: Any, name: object) -> Labels:
    try:
        ids, values = column.factorize()
    except TypeError as error:
        advice = "A corpus has a row for each word, which DataFrame.explode makes of lists."
        raise InputError(f"The table has lists in its column {name!r}. {advice}") from error
    cells = Labels(ids.astype(np.int32), tuple(map(str, range(len(values)))))
    texts = [_UNWRITABLE.sub(" ", _text(value)) or None for value in values]
    return cells.mapped(lambda number: texts[int(number)])


def _sentence_starts(words: Labels, follows_blank: Bools, ids: Labels | None) -> Bools:
    """Without a column of sentences: after empty rows, where the words' numbers start again, or after full stops."""
    if follows_blank[1:].any():
        return follows_blank
    if ids is not None and (restarts := ids.ids == ids.ids[0])[1:].any():
        numbers_sentences = restarts[1] and (np.diff(ids.ids) == 0).mean() > 0.5
        return np.diff(ids.ids, prepend=-2) != 0 if numbers_sentences else restarts
    return np.append(True, ends_of_sentences(words)[:-1])
