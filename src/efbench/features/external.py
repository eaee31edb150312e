"""What knowledge from outside the gold corpus says about each token of a text. `efbench.knowledge` finds it out."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.features.guesses import Guesses, overruled
from efbench.features.hashing import hash_runs
from efbench.predictions.prediction import Prediction
from efbench.runtime.digest import digest

LIKELY_GUESS = 0.1


@dataclass(frozen=True, eq=False)
class Evidence:
    """Hashed features and a vector for each of some words or tokens."""

    features: dict[str, Ints]
    vectors: Floats

    @classmethod
    def none(cls, n_rows: int) -> Evidence:
        return cls({}, np.zeros((n_rows, 0), np.float16))

    def __or__(self, other: Evidence) -> Evidence:
        return Evidence(self.features | other.features, np.hstack([self.vectors, other.vectors], dtype=np.float16))

    def take(self, rows: Ints) -> Evidence:
        return Evidence({name: values[rows] for name, values in self.features.items()}, self.vectors[rows])

    def checksum(self) -> str:
        return digest(list(self.features), *(array.tobytes() for array in [*self.features.values(), self.vectors]))


@dataclass(frozen=True, eq=False)
class ExternalFeatures:
    """Token i's word has the row `rows[i]` in `guesses` and in `of_words`.

    A guess is the gold tags that a word probably has. It owes nothing to the word's own tags in the gold.
    """

    rows: Ints
    guesses: Prediction
    of_words: Evidence
    of_tokens: Evidence

    @property
    def names(self) -> set[str]:
        return {*self.of_words.features, *self.of_tokens.features}

    def take(self, tokens: Ints) -> ExternalFeatures:
        return replace(self, rows=self.rows[tokens], of_tokens=self.of_tokens.take(tokens))

    def words_by_row(self, words: Labels) -> Labels:
        """The text's words, numbered by their rows. In training, a word may have two."""
        word_of_row = np.full(len(self.guesses.tags), NO_ANSWER)
        word_of_row[self.rows] = words.ids
        names = (*words.names, "_")  # The last stands in for the rows that this text does not use.
        return Labels(self.rows, tuple(names[word] for word in word_of_row.tolist()))

    def features(self) -> dict[str, Ints]:
        """A value per token."""
        return {name: values[self.rows] for name, values in self.of_words.features.items()} | self.of_tokens.features

    def vectors(self) -> Floats:
        """A row per token."""
        return np.hstack([self.of_words.vectors[self.rows], self.of_tokens.vectors], dtype=np.float16)

    def guesses_in(self, tagset: tuple[str, ...]) -> tuple[Ints, Floats]:
        tags, scores = self.guesses.scored()
        return Labels(tags, self.guesses.tags.names).ids_in(tagset), scores

    def fill_in(self, ambiguity: dict[str, Ints], tagset: tuple[str, ...]) -> dict[str, Ints]:
        """The tokens' ambiguity features, as if training had seen each unknown word with its guessed tags.

        That is how a model which learned without external features can take them.
        """
        tags, scores = self.guesses_in(tagset)
        likely = np.sort(np.where(scores >= np.minimum(scores[:, :1], LIKELY_GUESS), tags, NO_ANSWER), axis=1)
        present = likely != NO_ANSWER
        classes = hash_runs(likely[present], np.append(0, present.sum(axis=1).cumsum()))
        unknown = (ambiguity["count"] == 0) & (tags[self.rows, 0] != NO_ANSWER)
        guessed = overruled(ambiguity, unknown, Guesses(tags, scores).take(self.rows[unknown]))
        return ambiguity | guessed | {"class": np.where(unknown, classes[self.rows], ambiguity["class"])}

    def checksum(self) -> str:
        return digest([self.guesses.checksum, self.of_words.checksum(), self.of_tokens.checksum()], self.rows.tobytes())


@dataclass(frozen=True, eq=False)
class TextWithFeatures(Text):
    """A text whose external features go with it into every part and fold."""

    external: ExternalFeatures = field(kw_only=True)

    @classmethod
    def with_external_features(cls, text: Text, external: ExternalFeatures) -> TextWithFeatures:
        return cls(text.words, text.offsets, text.groups, external=external)

    def select(self, sentences: Ints) -> TextWithFeatures:
        return self.with_external_features(super().select(sentences), self.external.take(self.tokens_of(sentences)))

    def only(self, kept: Bools) -> TextWithFeatures:
        return self.with_external_features(super().only(kept), self.external.take(np.flatnonzero(kept)))

    @cached_property
    def checksum(self) -> str:
        return digest([Text(self.words, self.offsets, self.groups).checksum, self.external.checksum()])


def external_features_of(text: Text) -> ExternalFeatures | None:
    """The external features that a text carries, if any."""
    return text.external if isinstance(text, TextWithFeatures) else None
