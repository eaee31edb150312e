"""What a list of words and their tags says about a word."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels, look_up
from efbench.corpus.text import Text
from efbench.features.external import Evidence
from efbench.features.hashing import hash_rows
from efbench.features.shape import is_capitalised
from efbench.features.sparse import normalise_rows, only_entries, top_entries
from efbench.features.unknown_words import UnknownWordModel
from efbench.knowledge.codes import SURENESS, describe_prediction, encode_shares, shares_of, tag_hashes
from efbench.lexicon.lexicon import Lexicon
from efbench.predictions.prediction import Prediction

MIN_SHARE = 0.02
MOST_SPELLED_WORDS = 30_000


@dataclass(frozen=True, eq=False)
class WordList:
    """A lexicon as a source of features.

    The tags may be of any tagset. A line that is repeated counts more.

    The `unknown_word_model` learns from the list what tags a word of any spelling would have in it.
    The features start with `name`.
    """

    name: str
    lexicon: Lexicon
    unknown_word_model: UnknownWordModel

    @classmethod
    def of(cls, name: str, lexicon: Lexicon) -> WordList:
        """The list, with an unknown-word model learned from a sample of its words."""
        tagged = np.flatnonzero(lexicon.tags.present())
        words = np.unique(lexicon.words.ids[tagged])
        sample = words[:: 1 + len(words) // MOST_SPELLED_WORDS]
        lines = tagged[np.isin(lexicon.words.ids[tagged], sample)]
        text = Text(lexicon.words.take(lines), np.arange(len(lines) + 1))
        return cls(
            name, lexicon, UnknownWordModel.of(Corpus(text, Labels(lexicon.tags.ids[lines], lexicon.tags.names)))
        )

    @cached_property
    def _counts(self) -> csr_array:
        return _tag_counts(self.lexicon)

    def shares(self, words: Labels) -> csr_array:
        """Distinct words by listed tags. A word that is not listed takes those of its lower-case form."""
        own = look_up(words.names, self.lexicon.vocabulary)
        lower = look_up(map(str.lower, words.names), self.lexicon.vocabulary)
        return normalise_rows(self._counts[np.where(own == NO_ANSWER, lower, own)])

    def describe(self, words: Labels) -> Evidence:
        """The features of each distinct word."""
        vocabulary = self.lexicon.vocabulary
        own = self._counts[look_up(words.names, vocabulary)]
        lower = self._counts[look_up(map(str.lower, words.names), vocabulary)]
        any_case = own + lower + self._counts[look_up(map(str.capitalize, words.names), vocabulary)]
        own_class, lower_class, any_class = map(self._classes, (own, lower, any_case))
        capital = np.fromiter(map(is_capitalised, words.names), bool, len(words.names))

        tags = self.lexicon.tags.names
        guesses = self.unknown_word_model.guess(words)
        spelled = Prediction(Labels(guesses.tags[:, 0], tags), *guesses)

        best, shares = top_entries(normalise_rows(own + any_case / 1000 + shares_of(spelled) / 1e6), 2)
        features = {
            "class": np.where(own_class != 0, own_class, any_class),
            "lower": hash_rows(lower_class, capital),
            "any": hash_rows(any_class, capital),
            "where": hash_rows(own_class != 0, lower_class != 0, any_class != 0, capital),
            "first": hash_rows(tag_hashes(tags)[best[:, 0]], any_class != 0),
            "sure": hash_rows(np.searchsorted(SURENESS, shares[:, 0]), any_class != 0),
            "second": hash_rows(tag_hashes(tags)[best[:, 1]], any_class != 0),
        }
        vectors = [encode_shares(normalise_rows(counts), tags) for counts in (own, any_case)]
        named = {f"{self.name}_{name}": values for name, values in features.items()}
        return Evidence(named, np.hstack(vectors)) | describe_prediction(spelled, f"{self.name}_spelled")

    def _classes(self, counts: csr_array) -> Ints:
        """A hash of each row's tags, or 0 if it has none."""
        shares = normalise_rows(counts)
        common = only_entries(shares, shares.data >= MIN_SHARE)
        return np.asarray(common.sign().astype(np.int64) @ tag_hashes(self.lexicon.tags.names)[:-1])


def _tag_counts(lexicon: Lexicon) -> csr_array:
    """Words by tags, with an empty last row for the words that are not listed."""
    tagged = lexicon.tags.ids != NO_ANSWER
    places = lexicon.words.ids[tagged], lexicon.tags.ids[tagged]
    shape = len(lexicon.vocabulary) + 1, len(lexicon.tags.names)
    return csr_array((lexicon.counts[tagged].astype(np.float32), places), shape)
