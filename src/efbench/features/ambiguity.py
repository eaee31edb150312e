"""What the training data says about each word: its set of tags, and its most frequent one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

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

    def traits(self, words: Labels) -> dict[str, Ints]:
        return {name: values[words.ids] for name, values in _describe(self.counts, self._rows(words)).items()}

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
            used, inverse = np.unique(words.ids[tokens], return_inverse=True)
            for name, values in _describe(rest, rows[:, used]).items():
                traits[name][tokens] = values[inverse]
        return traits


def _folds(text: Text) -> Iterator[Ints]:
    """Unbroken stretches, since a document repeats its own rare words and new text does not."""
    fold = text.sentence_of_token() * FOLDS // text.n_sentences
    return (np.flatnonzero(fold == k) for k in np.unique(fold))


def _describe(counts: csr_array, forms: Ints) -> dict[str, Ints]:
    rows, lower_rows, first_rows, last_rows = forms
    totals = counts[rows].sum(axis=1).astype(np.int64)
    own = counts[np.where(totals > 0, rows, lower_rows)]
    return {
        "count": totals,
        "class": _classes(own),
        "likely": _likeliest(own),
        "lower_class": _classes(counts[lower_rows]),
        "first_likely": _likeliest(counts[first_rows]),
        "last_likely": _likeliest(counts[last_rows]),
    }


def _likeliest(counts: csr_array) -> Ints:
    return top_entries(counts, 1)[0][:, 0]


def _classes(counts: csr_array) -> Ints:
    shares = normalise_rows(counts)
    common = best_per_row(only_entries(shares, shares.data >= MIN_SHARE), MOST_TAGS).sorted_indices()
    return hash_runs(common.indices, common.indptr)
