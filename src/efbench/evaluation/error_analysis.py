"""Systems' output beside the gold, word by word: what the error explorer and the table of errors are made from."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.block import Block
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.layer_names import TAG
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.evaluation import breakdown
from efbench.evaluation.breakdown import Grouping
from efbench.evaluation.scored import Record
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import is_right
from efbench.predictions.table import GoldTable

if TYPE_CHECKING:
    from efbench.evaluation.miscuts import Miscut

ERROR_COLUMNS = ("system", "column", "word", "gold", "predicted", "before", "after", "file", "line")
TOKENISATION = "tokenisation"
CONTEXT = 8  # Words on each side.


@dataclass(frozen=True, eq=False, repr=False)
class ErrorAnalysis:
    """Each system's value for each word of the gold, in one or more layers.

    `tables` has a table for each layer, all on the text of `words`, which says where each word stands. A system
    that is not among the `taggers` is a combiner. `training` is what the systems learned each layer from, where that
    is known, and `miscuts` has each system's errors of tokenisation.
    """

    words: Block
    tables: Mapping[str, GoldTable]
    taggers: tuple[str, ...]
    training: Mapping[str, Corpus] = field(default_factory=dict)
    miscuts: Mapping[str, Sequence[Miscut]] = field(default_factory=dict)

    @classmethod
    def of_table(
        cls,
        table: GoldTable,
        n_taggers: int,
        layer: str = TAG,
        training: Corpus | None = None,
        documents: Labels | None = None,
    ) -> ErrorAnalysis:
        """For a run's prediction table, whose first columns are the taggers'. `documents` has a label per word."""
        text = table.text
        nowhere = Labels.missing(text.n_sentences)
        starts = nowhere
        if documents is not None:
            own = Labels(documents.ids[text.offsets[:-1]], documents.names)
            starts = own.where(np.diff(own.ids, prepend=NO_ANSWER) != 0)
            starts = starts.mapped(lambda name: f"document {int(name) + 1}" if name.isdecimal() else name)
        words = Block(text, {}, Surface.of_words(text.words), np.zeros(text.n_tokens, int), nowhere, nowhere, starts)
        taggers = tuple(table.inputs.columns)[:n_taggers]
        return cls(words, {layer: table}, taggers, {layer: training} if training else {})

    @cached_property
    def systems(self) -> tuple[str, ...]:
        """The names of all systems, in their given order."""
        return tuple(dict.fromkeys(name for table in self.tables.values() for name in table.inputs.columns))

    def predictions(self, layer: str) -> dict[str, Prediction]:
        """Those of the systems that have this layer."""
        columns = self.tables[layer].inputs.columns
        return {system: prediction for system, prediction in columns.items() if prediction.tags.names}

    def is_wrong(self, layer: str, system: str) -> Bools:
        """No answer is wrong. A word without a gold value is never wrong."""
        table = self.tables[layer]
        return table.gold.present() & ~is_right(table.inputs.columns[system], table.gold)

    def groupings(self, layer: str) -> dict[str, Grouping]:
        """The kinds of word. Without training data, a word's frequency and ambiguity are those in the gold."""
        table = self.tables[layer]
        words = table.text.words
        training = self.training.get(layer)
        counted, values = (training.text.words, training.gold) if training else (words, table.gold)
        source = "the training data" if training else "the gold"
        known = words.ids_in(counted.names) != NO_ANSWER if training else table.inputs.known
        groupings = {} if known is None else {"known": breakdown.by_knowledge(known)}
        groupings["frequency"] = breakdown.by_frequency(words, counted, source)
        if values.names:
            groupings["ambiguity"] = breakdown.by_ambiguity(words, counted, values, source)
        groupings["length"] = breakdown.by_length(table.text)
        if len(self._documents.names) > 1:
            groupings["document"] = Grouping("Document", self._documents)
        return groupings

    @cached_property
    def short_files(self) -> Labels:
        """Each sentence's file, without its folders unless two files have the same name."""
        files = self.words.files
        short = files.mapped(lambda file: PurePath(file).name)
        return short if len(short.names) == len(files.names) else files

    @cached_property
    def _documents(self) -> Labels:
        """Each word's document. One without a name goes by its file."""
        block = self.words
        is_start = block.documents.present() | (np.arange(block.text.n_sentences) == 0)
        starts = np.flatnonzero(is_start)
        own_names = block.documents.take(starts).strings()
        files = [file or "" for file in self.short_files.take(starts).strings()]
        documents_in = Counter(files)
        so_far: Counter[str] = Counter()
        names = []
        for name, file in zip(own_names, files, strict=True):
            so_far[file] += 1
            number = f", document {so_far[file]}" if documents_in[file] > 1 else ""
            names.append(name or file + number)
        documents = Labels.of(names)
        return Labels(np.repeat(documents.ids[np.cumsum(is_start) - 1], block.text.lengths), documents.names)

    def breakdown(self) -> list[Record]:
        """Each system's accuracy in each layer, on each group of each kind of word."""
        records = []
        for layer, table in self.tables.items():
            wrong = {system: self.is_wrong(layer, system) for system in self.predictions(layer)}
            for kind, (_, groups) in self.groupings(layer).items():
                sizes = groups.where(table.gold.present()).counts()
                for system, is_wrong in wrong.items():
                    errors = groups.where(is_wrong).counts()
                    about = {"system": system, "column": layer, "by": kind}
                    records += [
                        {
                            **about,
                            "group": group,
                            "words": n,
                            "errors": errors[group],
                            "accuracy": 1 - errors[group] / n,
                        }
                        for group, n in sizes.items()
                        if n
                    ]
        return records

    def errors(self) -> dict[str, list[Any]]:
        """The columns of a table with a row per system, layer and wrong word, and one per wrongly cut token.

        It has a further column `confidence` if any system tells its confidence.
        """
        pieces = [self._wrong_words(layer, system) for layer in self.tables for system in self.predictions(layer)]
        pieces += [self._miscut_words(system, miscuts) for system, miscuts in self.miscuts.items()]
        pieces.sort(key=lambda piece: self.systems.index(piece["system"][0]) if piece["system"] else 0)
        has_confidence = any(
            p.best_scores is not None for layer in self.tables for p in self.predictions(layer).values()
        )
        names = (*ERROR_COLUMNS, "confidence") if has_confidence else ERROR_COLUMNS
        return {name: [cell for piece in pieces for cell in piece[name]] for name in names}

    def _wrong_words(self, layer: str, system: str) -> dict[str, list[Any]]:
        table = self.tables[layer]
        prediction = table.inputs.columns[system]
        wrong = np.flatnonzero(self.is_wrong(layer, system))
        rows = self._rows(system, layer, wrong, wrong + 1)
        rows["gold"] = table.gold.take(wrong).strings()
        rows["predicted"] = prediction.tags.take(wrong).filled("").strings()
        if prediction.best_scores is not None:
            confidence = confidence_in(prediction.take(wrong)).round(4)
            rows["confidence"] = [None if math.isnan(figure) else figure for figure in confidence.tolist()]
        return rows

    def _miscut_words(self, system: str, miscuts: Sequence[Miscut]) -> dict[str, list[Any]]:
        within = [miscut for miscut in miscuts if miscut.kind in ("tokens", "words")]
        starts = np.array([miscut.start for miscut in within], int)
        rows = self._rows(system, TOKENISATION, starts, np.array([miscut.end for miscut in within], int))
        return rows | {"gold": [miscut.gold for miscut in within], "predicted": [miscut.predicted for miscut in within]}

    def _rows(self, system: str, column: str, starts: Ints, ends: Ints) -> dict[str, list[Any]]:
        """The cells that say where some stretches of words stand."""
        offsets = self.words.text.offsets
        sentences = np.searchsorted(offsets, starts, side="right") - 1
        return {
            "system": [system] * len(starts),
            "column": [column] * len(starts),
            "word": self._joined(starts, ends),
            "before": self._joined(np.maximum(starts - CONTEXT, offsets[sentences]), starts),
            "after": self._joined(ends, np.minimum(ends + CONTEXT, offsets[sentences + 1])),
            "file": self.words.files.take(sentences).filled("").strings(),
            "line": self.words.lines[starts].tolist(),
            "confidence": [None] * len(starts),
        }

    def _joined(self, starts: Ints, ends: Ints) -> list[str]:
        return [" ".join(self._forms[start:end]) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    @cached_property
    def _forms(self) -> list[str]:
        return [form or "" for form in self.words.text.words.strings()]


def confidence_in(prediction: Prediction) -> Floats:
    """The confidence in each answer: NaN where there is no answer, or where its file did not tell."""
    return np.where(prediction.tags.present(), prediction.confidence().astype(float), np.nan)


def placed_like(block: Block, text: Text) -> Block:
    """A block's words and their places, in the sentences of a text that may cut them into more."""
    old = np.searchsorted(block.text.offsets, text.offsets[:-1], side="right") - 1
    is_old_start = block.text.offsets[old] == text.offsets[:-1]
    return Block(
        Text(block.text.words, text.offsets),
        {},
        Surface.of_words(block.text.words),
        block.lines,
        block.files.take(old),
        block.sentence_ids.take(old),
        block.documents.take(old).where(is_old_start),
    )
