"""Text with its gold tags."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.display import html_table
from efbench.runtime.digest import digest

TaggedSentence = Sequence[tuple[str, str | None]]
DOCUMENT = "document"
_RUNS_PER_FOLD = 4
_SHOWN_WORDS = 15


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """A text with a gold tag for each word.

    `layers` holds further annotation of the same words, such as their document, or tags of another tagset.

    A word whose gold is `NO_ANSWER` is context, but is neither learned from nor scored.
    """

    text: Text
    gold: Labels
    layers: Mapping[str, Labels] = field(default_factory=dict)

    @classmethod
    def of(cls, sentences: Iterable[TaggedSentence]) -> Corpus:
        """Build a corpus of one document from sentences of (word, tag) pairs."""
        sentences = list(sentences)
        text = Text.of([word for word, _ in sentence] for sentence in sentences)
        gold = Labels.of(tag for sentence in sentences for _, tag in sentence)
        return cls(text, gold, {DOCUMENT: Labels(np.zeros(text.n_tokens, np.int32), ("0",))})

    def __repr__(self) -> str:
        return f"<{self._summary()}>"

    def _repr_html_(self) -> str:
        first = self.select(np.arange(min(self.text.n_sentences, 1))).sentences()
        rows = [(word, tag or "") for sentence in first for word, tag in sentence[:_SHOWN_WORDS]]
        return html_table(f"{self._summary()}. It begins:", rows, header=("word", "tag"))

    def _summary(self) -> str:
        sizes = f"{self.text.n_sentences:,} sentences, {self.text.n_tokens:,} words and {len(self.gold.names):,} tags"
        return f"Corpus of {sizes}"

    def grouped_by_document(self) -> Corpus:
        """The same corpus, whose documents stay whole in splits and folds."""
        return self._grouped(self._documents())

    def grouped_honestly(self, n_folds: int = 5) -> Corpus:
        """The same corpus, grouped so that each fold is as new to the others as new text would be.

        Documents stay whole. One that is larger than a fold is cut into long runs of sentences.
        """
        documents = self._documents()
        n_tokens = self.text.n_tokens
        too_large = np.bincount(documents, self.text.lengths) > n_tokens / n_folds
        runs = self.text.offsets[:-1] * (_RUNS_PER_FOLD * n_folds) // n_tokens
        return self._grouped(np.where(too_large[documents], len(too_large) + runs, documents))

    def _documents(self) -> Ints:
        if DOCUMENT not in self.layers:
            return np.zeros(self.text.n_sentences, int)
        return self.layers[DOCUMENT].ids[self.text.offsets[:-1]]

    def _grouped(self, groups: Ints) -> Corpus:
        """A repeated sentence goes with its first occurrence."""
        return replace(self, text=replace(self.text, groups=groups[self.text.first_equal()]))

    def normalised(self) -> Corpus:
        """The same corpus in the Unicode form NFC."""
        return replace(self, text=self.text.normalised(), gold=self.gold.normalised())

    @property
    def inputs(self) -> Text:
        """What a model trained on such data predicts from."""
        return self.text

    def sentences(self) -> list[list[tuple[str, str]]]:
        """A list of (word, tag) for each sentence."""
        pairs = zip(self.text.words.strings(), self.gold.strings(), strict=True)
        return self.text.by_sentence(cast(list[tuple[str, str]], list(pairs)))

    def tagged_words(self) -> tuple[str, ...]:
        """The distinct words that have a tag somewhere."""
        return self.text.words.take(np.flatnonzero(self.gold.present())).names

    def select(self, sentences: Ints) -> Corpus:
        """A corpus of these sentences, with its words and tags numbered afresh."""
        tokens = self.text.tokens_of(sentences)
        layers = {name: labels.take(tokens) for name, labels in self.layers.items()}
        return Corpus(self.text.select(sentences), self.gold.take(tokens), layers)

    @cached_property
    def checksum(self) -> str:
        """A checksum of the text and all its layers."""
        layers = {name: labels.checksum() for name, labels in self.layers.items()}
        return digest([self.text.checksum, self.gold.checksum(), layers])
