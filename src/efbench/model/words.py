"""Annotated running text as Python users get it: sentences of `Word`s, or a data frame."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from efbench.arrays import Ints, offsets_of
from efbench.corpus.labels import Labels
from efbench.corpus.surface import Segmented
from efbench.corpus.text import Text
from efbench.errors import InputError, require
from efbench.predictions.prediction import Prediction
from efbench.runtime.garbage import collecting_seldom

if TYPE_CHECKING:
    import pandas as pd

BATCH_CHARACTERS = 1_000_000
BETWEEN_TEXTS = "\n\n"  # No token, sentence or feature reaches across a blank line.


class Word(NamedTuple):
    """An annotated word, with its value in each layer and the model's confidence in that value (`trust`).

    `text[start:end]` is the word's token, which the words of a multiword token share.
    """

    form: str
    start: int
    end: int
    values: dict[str, str | None]
    trust: dict[str, float]


class Batch(NamedTuple):
    """Several texts that are annotated at once, each with its name."""

    names: list[Hashable]
    texts: list[str]

    def joined(self) -> str:
        """The texts as one."""
        return BETWEEN_TEXTS.join(self.texts)


class AnnotatedBatch(NamedTuple):
    """The words of a batch. Text d has the sentences from `documents[d]` up to `documents[d + 1]`.

    `starts` and `ends` have a value per word, counted from the start of its own text.
    """

    names: list[Hashable]
    documents: Ints
    text: Text
    starts: Ints
    ends: Ints
    predictions: Mapping[str, Prediction]

    @classmethod
    def of(cls, batch: Batch, segmented: Segmented, predictions: Mapping[str, Prediction]) -> AnnotatedBatch:
        """From what the segmenter and the taggers made of the joined texts."""
        text = segmented.text
        words_per_token = segmented.surface.lengths
        starts = segmented.starts.repeat(words_per_token)
        ends = segmented.ends.repeat(words_per_token)
        places = offsets_of(np.array([len(raw) + len(BETWEEN_TEXTS) for raw in batch.texts], int))
        documents = starts[text.offsets[:-1]].searchsorted(places)
        shifts = places[:-1].repeat(np.diff(text.offsets[documents]))
        return cls(batch.names, documents, text, starts - shifts, ends - shifts, predictions)

    @collecting_seldom()
    def sentences(self) -> list[list[list[Word]]]:
        """For each text, its sentences of words."""
        values = {layer: prediction.tags.strings() for layer, prediction in self.predictions.items()}
        confidence = {layer: prediction.confidence().tolist() for layer, prediction in self.predictions.items()}
        places = self.starts.tolist(), self.ends.tolist()
        rows = zip(self.text.words.strings(), *places, _by_word(values), _by_word(confidence), strict=True)
        sentences = self.text.by_sentence(list(map(Word._make, rows)))
        return [sentences[start:end] for start, end in pairwise(self.documents.tolist())]

    def frame(self, with_confidence: bool) -> pd.DataFrame:
        """A row per word. Sentences are numbered from 0 within each text."""
        import pandas as pd  # Takes longer than all that tagging needs.

        sentences = self.text.sentence_of_token()
        documents = self.documents.searchsorted(sentences, side="right") - 1
        columns: dict[str, Any] = {
            "document": pd.Index(self.names, tupleize_cols=False).take(documents),
            "sentence": sentences - self.documents[documents],
            "word": _column(self.text.words),
            "start": self.starts,
            "end": self.ends,
        }
        for layer, prediction in self.predictions.items():
            name = f"{layer}_layer" if layer in columns else layer
            columns[name] = _column(prediction.tags)
            if with_confidence:
                columns[f"{name}_confidence"] = prediction.confidence()
        return pd.DataFrame(columns)


def named_texts(texts: Any) -> Iterator[tuple[Hashable, str]]:
    """Each text with its name: its key in a mapping, its label in a pandas Series, and else its number from 0."""
    require(not hasattr(texts, "columns"), "Expected texts, not a whole table. Pass one column, as in table['text'].")
    is_collection = isinstance(texts, Iterable) and not isinstance(texts, str | bytes)
    require(is_collection, f"Expected several texts, such as a list of strings, not {described(texts)}.")
    return map(_checked, texts.items() if hasattr(texts, "items") else enumerate(texts))


def batches(texts: Iterable[tuple[Hashable, str]]) -> Iterator[Batch]:
    """Batches of about `BATCH_CHARACTERS`. No text is cut, and none is read before its batch is asked for."""
    batch = Batch([], [])
    size = 0
    for name, raw in texts:
        batch.names.append(name)
        batch.texts.append(raw)
        size += len(raw) + len(BETWEEN_TEXTS)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch = Batch([], [])
            size = 0
    if batch.texts:
        yield batch


def described(value: object) -> str:
    """What a user passed, for a message."""
    return repr(value) if value is None or isinstance(value, float) else f"a value of type {type(value).__name__}"


def _checked(named: tuple[Hashable, Any]) -> tuple[Hashable, str]:
    name, raw = named
    if not isinstance(raw, str):
        raise InputError(f"Text {name!r} is {described(raw)}, not a string. A missing text may be an empty string.")
    return named


def _by_word(layers: Mapping[str, Sequence[Any]]) -> Iterator[dict[str, Any]]:
    return map(dict, map(zip, repeat(tuple(layers)), zip(*layers.values(), strict=True)))


def _column(labels: Labels) -> Any:
    return np.array([*labels.names, None], object)[labels.ids]
