"""Sentences of words, without tags: all that a tagger sees of the test data."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import TypeVar, cast

import numpy as np

from efbench.arrays import Bools, Floats, Ints, offsets_of, spans
from efbench.corpus.labels import Labels, NormalForm
from efbench.errors import require
from efbench.runtime.digest import digest

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Text:
    """Sentences of words, without tags.

    Sentence s is the tokens from `offsets[s]` up to `offsets[s + 1]`. No sentence is empty.

    Sentences with the same number in `groups`, if there are any, stay together in splits and folds.
    Without groups, equal sentences do.
    """

    words: Labels
    offsets: Ints
    groups: Ints | None = None

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> Text:
        """A text from lists of words. Empty lists are left out."""
        require(isinstance(sentences, Iterable), f"Sentences are lists of words, not a {type(sentences).__name__}.")
        lengths: list[int] = []

        def measured(sentence: Sequence[str]) -> Sequence[str]:
            require(not isinstance(sentence, str), "A sentence is a list of words, not a string.")
            lengths.append(len(sentence))
            return sentence

        words = Labels.of(chain.from_iterable(map(measured, filter(len, sentences))))
        return cls(words, offsets_of(np.array(lengths, np.int64)))

    @classmethod
    def join(cls, texts: Sequence[Text]) -> Text:
        """The texts end to end, without groups."""
        if not texts:
            return cls.of([])
        lengths = np.concatenate([text.lengths for text in texts])
        return cls(Labels.join([text.words for text in texts]), offsets_of(lengths))

    def __repr__(self) -> str:
        return f"<Text of {self.n_sentences:,} sentences and {self.n_tokens:,} words>"

    @property
    def n_tokens(self) -> int:
        """The number of words."""
        return len(self.words)

    @property
    def n_sentences(self) -> int:
        """The number of sentences."""
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        """Each sentence's number of words."""
        return self.offsets[1:] - self.offsets[:-1]

    def sentences(self) -> list[list[str]]:
        """A list of words for each sentence."""
        return self.by_sentence(cast(list[str], self.words.strings()))

    def by_sentence(self, values: list[T]) -> list[list[T]]:
        """Cut a value per token into sentences."""
        return [values[start:end] for start, end in pairwise(self.offsets.tolist())]

    def sentence_of_token(self) -> Ints:
        """The number of each token's sentence."""
        return np.repeat(np.arange(self.n_sentences), self.lengths)

    def tokens_of(self, sentences: Ints) -> Ints:
        """The numbers of these sentences' tokens."""
        return spans(self.offsets[sentences], self.lengths[sentences])

    def select(self, sentences: Ints) -> Text:
        """A text of these sentences, with its words numbered afresh."""
        groups = None if self.groups is None else self.groups[sentences]
        return Text(self.words.take(self.tokens_of(sentences)), offsets_of(self.lengths[sentences]), groups)

    def only(self, kept: Bools) -> Text:
        """A text of these tokens, without the sentences that are left empty."""
        lengths = np.diff(offsets_of(kept)[self.offsets])
        groups = None if self.groups is None else self.groups[lengths > 0]
        return Text(self.words.take(np.flatnonzero(kept)), offsets_of(lengths[lengths > 0]), groups)

    def normalised(self, form: NormalForm = "NFC") -> Text:
        """The same text in this Unicode form."""
        words = self.words.normalised(form)
        return self if words is self.words else replace(self, words=words)

    def first_equal(self, *layers: Labels) -> Ints:
        """For each sentence, the first one that has the same words, and the same values in these layers."""
        rows = np.column_stack([labels.ids for labels in (self.words, *layers)])
        first: dict[bytes, int] = {}
        bounds = enumerate(pairwise(self.offsets.tolist()))
        return np.array([first.setdefault(rows[start:end].tobytes(), number) for number, (start, end) in bounds], int)

    def sentence_hashes(self) -> list[str]:
        """A short checksum of each sentence's characters, whatever its spaces, tokens and normal form."""
        spelt = ("".join(words).replace(" ", "") for words in self.normalised().sentences())
        return [hashlib.blake2b(sentence.encode(), digest_size=6).hexdigest() for sentence in spelt]

    def neighbours(self, values: Floats, distance: int, outside: int) -> Floats:
        """Each token's neighbour's value (to the left if `distance` < 0); `outside` past the sentence."""
        shifted = np.roll(values, -distance, axis=0)
        reach = np.minimum(self.lengths, abs(distance))
        shifted[spans(self.offsets[:-1] if distance < 0 else self.offsets[1:] - reach, reach)] = outside
        return shifted

    def count_shared(self, other: Text) -> int:
        """How many of these sentences also occur in the other text."""
        ours, theirs = self.words.ids_in(other.words.names), other.words.ids
        known = {theirs[start:end].tobytes() for start, end in pairwise(other.offsets.tolist())}
        return sum(ours[start:end].tobytes() in known for start, end in pairwise(self.offsets.tolist()))

    @cached_property
    def checksum(self) -> str:
        """A checksum of the words, sentences and groups."""
        groups = None if self.groups is None else self.groups.tolist()
        return digest([self.words.checksum(), groups], self.offsets.astype("<i8").tobytes())
