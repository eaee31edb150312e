"""A maximum-entropy tagger with beam search."""

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.word_features import token_feature
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import GuidedModel, Tagger
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.kernels import beam, greedy
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.templates import Tokens, tokens_of
from efbench.taggers.kernels.weights import Weights

SPELLING = (
    *("prefix1", "prefix2", "prefix3", "prefix4", "suffix1", "suffix2", "suffix3", "suffix4"),
    *("digit", "capital", "hyphen"),
)
TEMPLATES = ("", "word", *SPELLING, "tag-1", "tag-2 tag-1", "word-1", "word-2", "word+1", "word+2")


def _tokens(text: Text, dictionary: TagDictionary) -> Tokens:
    frequent = dictionary.lists(text)

    def spelling_of_rare_words(name: str) -> Ints:
        return np.where(frequent, 0, token_feature(text, name)) if name in SPELLING else token_feature(text, name)

    return tokens_of(text, TEMPLATES, spelling_of_rare_words)


@dataclass(frozen=True, eq=False)
class MaxEntModel(GuidedModel):
    """A trained `MaxEnt`."""

    tagset: tuple[str, ...]
    dictionary: TagDictionary
    weights: Weights
    beam: int

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        candidates = self.dictionary.candidates(text, allowed, self.tagset)
        ranking = empty_ranking(text.n_tokens, n_best)
        tags = beam.search(_tokens(text, self.dictionary), candidates, self.weights, self.beam, ranking)
        return ranked(Labels(tags, self.tagset), ranking)


@dataclass(frozen=True)
class MaxEnt(Tagger):
    """Ratnaparkhi 1996: the words two to each side, the two tags before, and the spelling of rare words.

    A word seen `frequent` times takes only the tags that it was seen with. Departures: averaged stochastic
    gradient descent stands in for iterative scaling, rare words keep their own word feature, and no feature
    is cut for being rare. Ties go to the tag first seen in training.
    """

    epochs: int = 10
    rate: float = 0.2
    frequent: int = 10
    beam: int = 5

    def __post_init__(self) -> None:
        require(min(self.epochs, self.rate, self.frequent, self.beam) > 0, "All its settings must be above 0.")

    def _fit(self, corpus: Corpus, seed: int) -> MaxEntModel:
        text = corpus.text
        tagset = corpus.gold.names
        dictionary = TagDictionary.seen(corpus, self.frequent)
        tokens = _tokens(text, dictionary)
        order = greedy.epoch_order(text.n_sentences, self.epochs, seed)
        training = greedy.Training(greedy.LOGISTIC, float(self.rate), gold_history=True)
        weights = greedy.train(tokens, dictionary.candidates(text), corpus.gold.ids, len(tagset), order, training)
        return MaxEntModel(tagset, dictionary, weights, self.beam)
