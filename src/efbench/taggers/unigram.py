"""The most frequent tag of each word."""

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels, index_of, look_up
from efbench.corpus.text import Text
from efbench.features.lexicon import most_frequent_tags
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import Tagger, TaggerModel


@dataclass(frozen=True, eq=False)
class UnigramModel(TaggerModel):
    """A trained `Unigram`."""

    vocabulary: dict[str, int]
    tagset: tuple[str, ...]
    tag_of_word: Ints

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        words = look_up(text.words.names, self.vocabulary)
        tags = np.where(words < 0, NO_ANSWER, self.tag_of_word[words])
        return Prediction(Labels(tags[text.words.ids], self.tagset))


@dataclass(frozen=True)
class Unigram(Tagger):
    """Steding 2017, 5.2.1. As in NLTK, ties go to the tag that the word had first; unknown words get no answer."""

    def _fit(self, corpus: Corpus, seed: int) -> UnigramModel:
        return UnigramModel(index_of(corpus.text.words.names), corpus.gold.names, most_frequent_tags(corpus)[0])
