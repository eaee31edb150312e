"""What the training data says about each word: its set of tags, and its most frequent one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints, offsets_of
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels, index_of
from efbench.corpus.text import Text
from efbench.features.guesses import Guesses, overruled
from efbench.features.hashing import hash_rows, hash_runs, hash_strings, slots_of, table_of
from efbench.features.lexicon import count_tags
from efbench.features.sparse import Packed, SparseRows, row_of_entry, top_entries
from efbench.features.unknown_words import UnknownWordModel
from efbench.features.word_features import spelling
from efbench.predictions.resampling import originals_of

FOLDS = 10
MIN_SHARE = 0.02
MOST_TAGS = 4
_FORMS = ("word", "lower_with_digits", "compound_start", "compound_end")


class _Profiles(NamedTuple):
    """Per row of counts: their sum, a hash of the set of tags, and the likeliest tag."""

    counts: SparseRows
    n_tags: int
    totals: Ints
    classes: Ints
    likely: Ints


@dataclass(frozen=True, eq=False)
class Ambiguity:
    """`counts` is words by tags, with an empty last row for unknown words.

    An `unknown_word_model` adds its guess to each word's counts, with the weight of one occurrence. So every word has a
    `likely` tag and the other `GUESS_FEATURES`.
    `known` then tells whether it was seen, as written or in lower case.
    """

    vocabulary: dict[str, int]
    counts: Packed
    unknown_word_model: UnknownWordModel | None = None

    @classmethod
    def of(cls, corpus: Corpus, guessing: bool = False) -> Ambiguity:
        words = corpus.text.words
        shape = (len(words.names) + 1, len(corpus.gold.names))
        counts = count_tags(words.ids, corpus.gold.ids, shape)
        return cls(index_of(words.names), Packed.of(counts), UnknownWordModel.of(corpus) if guessing else None)

    def by_word(self, words: Labels) -> dict[str, Ints]:
        """A value per distinct word."""
        return _describe(self._profiles, self._rows(words), self._guesses(words))

    def features(self, words: Labels) -> dict[str, Ints]:
        """A value per token."""
        return {name: values[words.ids] for name, values in self.by_word(words).items()}

    def out_of_fold(self, corpus: Corpus) -> dict[str, Ints]:
        """The training tokens' features without their own fold, so that rare words look as they will in new text."""
        words = corpus.text.words
        rows = self._rows(words)
        guesses = self._guesses(words)
        features: dict[str, Ints] = defaultdict(lambda: np.empty(len(words), np.int64))
        for tokens in _folds(corpus.text):
            rest = self.counts.matrix - count_tags(words.ids[tokens], corpus.gold.ids[tokens], self.counts.shape)
            needed, forms = np.unique(rows[:, words.ids[tokens]], return_inverse=True)
            own_guesses = guesses and guesses.take(words.ids[tokens])
            for name, values in _describe(_profiles(Packed.of(rest[needed])), forms, own_guesses).items():
                features[name][tokens] = values
        return dict(features)

    def _guesses(self, words: Labels) -> Guesses | None:
        return self.unknown_word_model.guess(words) if self.unknown_word_model else None

    @cached_property
    def _profiles(self) -> _Profiles:
        return _profiles(self.counts)

    @cached_property
    def _table(self) -> tuple[Ints, Ints]:
        """The vocabulary by hash. Rows count from 1 here, since any other word gets 0."""
        rows = np.fromiter(self.vocabulary.values(), np.int32)
        return table_of(hash_strings(self.vocabulary), rows + 1)

    def _rows(self, words: Labels) -> Ints:
        """For each distinct word, the rows of itself, its lower-case form, and a compound's first and last part."""
        keys, rows = self._table
        spelled = spelling(words)
        forms = np.concatenate([spelled[name] for name in _FORMS])
        return (rows[slots_of(keys, forms)] - 1).reshape(len(_FORMS), -1)


def with_given_tags(features: dict[str, Ints], given: Ints) -> dict[str, Ints]:
    """The tokens' features, as if each word with a given tag never had another. Its neighbours then see that tag."""
    blank = given == NO_ANSWER
    guessed = overruled(features, ~blank, Guesses.certain(given[~blank]))
    return features | guessed | {"class": np.where(blank, features["class"], hash_rows(given))}


def _folds(text: Text) -> Iterator[Ints]:
    """Unbroken stretches, since a document repeats its own rare words and new text does not."""
    originals, place = np.unique(originals_of(text), return_inverse=True)
    fold = (place * FOLDS // len(originals)).repeat(text.lengths)
    return (np.flatnonzero(fold == k) for k in np.unique(fold))


def _profiles(counts: Packed) -> _Profiles:
    totals = np.bincount(row_of_entry(counts), counts.data, counts.shape[0])
    tags, times = top_entries(counts, MOST_TAGS)
    is_common = times / totals.clip(min=1)[:, None] >= MIN_SHARE
    common = np.sort(np.where(is_common, tags, NO_ANSWER), axis=1)
    return _Profiles(
        counts=SparseRows.of(counts),
        n_tags=counts.shape[1],
        totals=totals.astype(np.int64),
        classes=hash_runs(common[common != NO_ANSWER], offsets_of(is_common.sum(axis=1))),
        likely=tags[:, 0].astype(np.int64),
    )


def _describe(profiles: _Profiles, forms: Ints, guesses: Guesses | None) -> dict[str, Ints]:
    """`class` and `likely` are about the word as written, or in lower case if that is all that is known."""
    word, lower, first, last = forms
    count = profiles.totals.take(word)
    own = np.where(count > 0, word, lower)
    features = {
        "count": count,
        "class": profiles.classes.take(own),
        "likely": profiles.likely.take(own),
        "lower_class": profiles.classes.take(lower),
        "first_likely": profiles.likely.take(first),
        "last_likely": profiles.likely.take(last),
    }
    if guesses is None:
        return features
    blended = guesses.with_counts(profiles.counts, own % len(profiles.totals), profiles.n_tags)
    return features | blended.features() | {"known": (features["likely"] != NO_ANSWER).astype(np.int64)}
