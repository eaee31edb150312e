"""What the training data says about each word: its set of tags, and its most frequent one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels, index_of, look_up
from efbench.corpus.text import Text
from efbench.features.hashing import hash_runs
from efbench.features.sparse import best_per_row, count_pairs, normalise_rows, only_entries, top_entries

FOLDS = 10
MIN_SHARE = 0.02
MOST_TAGS = 4
# `class` and `likely` are about the word as written, or in lower case if that is all that is known.
AMBIGUITY_TRAITS = ("count", "class", "likely", "lower_class", "first_likely", "last_likely")


@dataclass(frozen=True, eq=False)
class Ambiguity:
    """`counts` is words by tags, with an empty last row for unknown words."""

    vocabulary: dict[str, int]
    counts: csr_array

    @classmethod
    def of(cls, corpus: Corpus) -> Ambiguity:
        words = corpus.text.words
        return cls(
            index_of(words.names),
            count_pairs(words.ids, corpus.gold.ids, (len(words.names) + 1, len(corpus.gold.names))),
        )

    @cached_property
    def _profiles(self) -> Ints:
        return _profiles(self.counts)

    def traits(self, words: Labels) -> dict[str, Ints]:
        return {name: values[words.ids] for name, values in _describe(self._profiles, self._rows(words)).items()}

    def _rows(self, words: Labels) -> Ints:
        """For each distinct word, the rows of itself, its lower-case form, and a compound's first and last part."""
        lower = list(map(str.lower, words.names))
        parts = [word.replace(" ", "-") if " " in word or "-" in word else "" for word in lower]
        forms = words.names, lower, (p.partition("-")[0] for p in parts), (p.rpartition("-")[2] for p in parts)
        return np.array([look_up(form, self.vocabulary) for form in forms])

    def out_of_fold(self, corpus: Corpus) -> dict[str, Ints]:
        """The training tokens' traits without their own fold, so that rare words look as they will in new text."""
        words = corpus.text.words
        rows = self._rows(words)
        traits = {name: np.empty(len(words), np.int64) for name in AMBIGUITY_TRAITS}
        for tokens in _folds(corpus.text):
            rest = self.counts - count_pairs(words.ids[tokens], corpus.gold.ids[tokens], self.counts.shape)
            needed, forms = np.unique(rows[:, words.ids[tokens]], return_inverse=True)
            for name, values in _describe(_profiles(rest[needed]), forms).items():
                traits[name][tokens] = values
        return traits


def _folds(text: Text) -> Iterator[Ints]:
    """Unbroken stretches, since a document repeats its own rare words and new text does not."""
    fold = text.sentence_of_token() * FOLDS // text.n_sentences
    return (np.flatnonzero(fold == k) for k in np.unique(fold))


def _profiles(counts: csr_array) -> Ints:
    """Each word's count, set of tags and likeliest tag."""
    return np.array([counts.sum(axis=1).astype(np.int64), _classes(counts), top_entries(counts, 1)[0][:, 0]])


def _describe(profiles: Ints, forms: Ints) -> dict[str, Ints]:
    (totals, classes, likely), (word, lower, first, last) = profiles, forms
    own = np.where(totals[word] > 0, word, lower)
    return {
        "count": totals[word],
        "class": classes[own],
        "likely": likely[own],
        "lower_class": classes[lower],
        "first_likely": likely[first],
        "last_likely": likely[last],
    }


def _classes(counts: csr_array) -> Ints:
    shares = normalise_rows(counts)
    common = best_per_row(only_entries(shares, shares.data >= MIN_SHARE), MOST_TAGS).sorted_indices()
    return hash_runs(common.indices, common.indptr)
