"""P(tag | word) for known, sentence-initial and unknown words (Schmid 1995)."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, vstack

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels, index_of, look_up
from efbench.corpus.text import Text
from efbench.features.lexicon import tag_counts
from efbench.features.sparse import count_pairs, normalise_rows
from efbench.features.suffixes import SuffixTree


@dataclass(frozen=True, eq=False)
class LexicalModel:
    """`probabilities` has a row per known word, per word known in both spellings, and per suffix."""

    words: dict[str, int]
    initial_words: dict[str, int]
    suffixes: SuffixTree
    probabilities: csr_array

    @classmethod
    def learn(
        cls, corpus: Corpus, class_weight: float, suffix_length: int, suffix_gain: float, smoothing: float
    ) -> LexicalModel:
        names = corpus.text.words.names
        counts = tag_counts(corpus)
        words = index_of(names)
        smoothed = counts + class_weight * _class_probabilities(counts)

        lower = look_up((name.lower() for name in names), words)
        both = np.flatnonzero((lower >= 0) & (lower != np.arange(len(names))))
        initial_words = {names[word]: len(names) + row for row, word in enumerate(both)}

        suffixes = SuffixTree.of_rare_words(names, counts, suffix_length, suffix_gain, smoothing)
        rows = vstack([smoothed, smoothed[both] + smoothed[lower[both]], suffixes.probabilities], format="csr")
        return cls(words, initial_words, suffixes, normalise_rows(rows).sorted_indices())

    def rows(self, text: Text) -> Ints:
        """Each token's row: the word's own, else its lower-case form's, else its ending's."""
        names = text.words.names
        by_word = look_up(names, self.words)
        unknown = np.flatnonzero(by_word < 0)
        by_word[unknown] = [self._row_of_unknown(names[word]) for word in unknown.tolist()]
        rows = by_word[text.words.ids]
        starts = text.offsets[:-1]
        first_words = [names[word] for word in text.words.ids[starts].tolist()]
        mixed = look_up(first_words, self.initial_words)
        rows[starts] = np.where(mixed < 0, rows[starts], mixed)
        return rows

    def _row_of_unknown(self, word: str) -> int:
        row = self.words.get(word.lower())
        return len(self.words) + len(self.initial_words) + self.suffixes.row_of(word) if row is None else row


def _class_probabilities(counts: csr_array) -> csr_array:
    """For each word, the mean tag distribution of the words that have the same set of tags."""
    tags = counts.indices.tolist()
    classes = Labels.of(str(tags[start:end]) for start, end in pairwise(counts.indptr.tolist()))
    members = count_pairs(classes.ids, np.arange(len(classes)), (len(classes.names), len(classes)))
    return normalise_rows(members @ normalise_rows(counts))[classes.ids]
