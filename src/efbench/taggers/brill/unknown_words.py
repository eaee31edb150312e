"""An initial tagger that has an answer for every word."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels, index_of
from efbench.corpus.text import Text
from efbench.features.lexicon import most_frequent_tags, tag_counts
from efbench.features.sparse import top_entries
from efbench.features.suffixes import SuffixTree
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import TaggerModel


@dataclass(frozen=True, eq=False)
class GuessingUnigram(TaggerModel):
    """A word's most frequent tag, else its lower-case form's, else the likeliest for its ending."""

    vocabulary: dict[str, int]
    tagset: tuple[str, ...]
    tag_of_word: Ints
    suffixes: SuffixTree

    @classmethod
    def learn(cls, corpus: Corpus) -> GuessingUnigram:
        names = corpus.text.words.names
        # A high gain keeps the tree from remembering single words, whose guesses must be as bad as in new text.
        suffixes = SuffixTree.of_rare_words(names, tag_counts(corpus), max_length=5, min_gain=8.0, smoothing=2.0)
        return cls(index_of(names), corpus.gold.names, most_frequent_tags(corpus)[0], suffixes)

    def without_singletons(self, corpus: Corpus) -> GuessingUnigram:
        counts = np.bincount(corpus.text.words.ids)
        repeated = {word: row for word, row in self.vocabulary.items() if counts[row] > 1}
        return replace(self, vocabulary=repeated)

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        tags = np.fromiter(map(self._tag, text.words.names), np.int32)
        return Prediction(Labels(tags[text.words.ids], self.tagset))

    @cached_property
    def _guesses(self) -> Ints:
        tags, _ = top_entries(self.suffixes.probabilities, 1)
        return tags[:, 0]

    def _tag(self, word: str) -> int:
        row = self.vocabulary.get(word, self.vocabulary.get(word.lower()))
        return self._guesses[self.suffixes.row_of(word)] if row is None else self.tag_of_word[row]
