"""What a run keeps of its test words beside their tags, so that its errors can be explored. It is never archived."""

from __future__ import annotations

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.corpus import DOCUMENT, Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.split import Parts
from efbench.corpus.text import Text
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable
from efbench.runtime.atomic import write_atomically


@dataclass(frozen=True, eq=False)
class Details:
    """For each test word: the systems' confidence in percent, whether it was known, and its document.

    `training` has the training part's tokens of those words, out of their sentences. With folds there is none.
    """

    confidences: dict[str, Ints]
    known: Bools
    documents: Labels | None
    training: Corpus | None

    @classmethod
    def of(cls, test: GoldTable, folds: Sequence[Parts]) -> Details:
        """From a run's test table, which joins the test parts of its folds."""
        scored = {name: column for name, column in test.inputs.columns.items() if column.best_scores is not None}
        confidences = {name: np.rint(100 * column.confidence()).astype(np.uint8) for name, column in scored.items()}
        has_documents = all(DOCUMENT in parts.test.layers for parts in folds)
        documents = Labels.join([parts.test.layers[DOCUMENT] for parts in folds]) if has_documents else None
        training = _tokens_of_words(folds[0].train, test.text) if len(folds) == 1 else None
        return cls(confidences, np.asarray(test.inputs.known), documents, training)

    @classmethod
    def read(cls, file: Path) -> Details:
        """From the file that `write` made."""
        with np.load(file) as arrays:
            names = json.loads(arrays["names"].tobytes())
            labels = {key: Labels(arrays[key], tuple(own)) for key, own in names["labels"].items()}
            confidences = dict(zip(names["systems"], arrays["confidences"], strict=True))
            training = _as_corpus(labels["words"], labels["tags"]) if "words" in labels else None
            return cls(confidences, arrays["known"], labels.get("documents"), training)

    def write(self, file: Path) -> None:
        """As numpy arrays, with the names of systems and labels as JSON."""
        labels = {"documents": self.documents} if self.documents else {}
        if self.training:
            labels |= {"words": self.training.text.words, "tags": self.training.gold}
        names = {"systems": list(self.confidences), "labels": {key: own.names for key, own in labels.items()}}
        arrays: dict[str, Any] = {
            "names": np.frombuffer(json.dumps(names).encode(), np.uint8),
            "confidences": np.array(list(self.confidences.values()), np.uint8),
            "known": self.known,
            **{key: own.ids for key, own in labels.items()},
        }
        content = io.BytesIO()
        np.savez_compressed(content, **arrays)
        write_atomically(file, content.getvalue())

    def added_to(self, table: GoldTable) -> GoldTable:
        """A table of bare tags, with the confidences and the known words."""
        columns = dict(table.inputs.columns)
        for name, percent in self.confidences.items():
            tags = columns[name].tags
            columns[name] = Prediction(tags, tags.ids[:, None], (percent / np.float32(100))[:, None])
        return GoldTable(replace(table.inputs, columns=columns, known=self.known), table.gold)


def _tokens_of_words(corpus: Corpus, text: Text) -> Corpus | None:
    """Sorted by word and tag, which packs well."""
    words = corpus.text.words
    tokens = np.flatnonzero(words.ids_in(text.words.names) >= 0)
    tokens = tokens[np.lexsort([corpus.gold.ids[tokens], words.ids[tokens]])]
    return _as_corpus(words.take(tokens), corpus.gold.take(tokens)) if len(tokens) else None


def _as_corpus(words: Labels, tags: Labels) -> Corpus:
    return Corpus(Text(words, offsets_of(np.array([len(words)]))), tags)
