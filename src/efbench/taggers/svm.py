"""A tagger of linear support vector machines, after SVMTool."""

import re
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.ambiguity import Ambiguity
from efbench.features.word_features import token_feature
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import GuidedModel, Tagger
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.kernels import greedy
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.templates import Tokens, tokens_of
from efbench.taggers.kernels.weights import Weights

TEMPLATES = (
    *("", "ending", "word-2", "word-1", "word", "word+1", "word+2"),
    *("word-2 word-1", "word-1 word", "word word+1", "word-1 word+1", "word+1 word+2"),
    *("word-2 word-1 word", "word-1 word word+1", "word word+1 word+2"),
    *("tag-2", "tag-1", "tag-2 tag-1", "tag-1 class+1"),
    *("class+1 class+2", "tag-2 tag-1 class+1", "tag-1 class+1 class+2"),
    *("class", "class+1", "class+2", "likely+1"),
    *("shape", "length", "prefix1", "prefix2", "prefix3", "prefix4", "suffix1", "suffix2", "suffix3", "suffix4"),
)
TEMPERATURE = 0.4
_NEIGHBOURS_FEATURE = re.compile(r"(word|class|likely)(?=[+-])")


def _tokens(text: Text, ambiguity: dict[str, Ints], unknown: Bools, context: dict[str, Ints] | None = None) -> Tokens:
    """With a `context`, only the word being tagged poses as unknown: its neighbours have those features instead."""
    words = token_feature(text, "word")
    features = ambiguity | {"word": np.where(unknown, 0, words)}
    templates = list(TEMPLATES)
    if context is not None:
        features |= {f"near_{name}": values for name, values in (context | {"word": words}).items()}
        templates = [_NEIGHBOURS_FEATURE.sub(r"near_\1", template) for template in templates]
    return tokens_of(
        text, templates, lambda name: features[name] if name in features else token_feature(text, name), unknown
    )


@dataclass(frozen=True, eq=False)
class SvmModel(GuidedModel):
    """A trained `Svm`."""

    tagset: tuple[str, ...]
    dictionary: TagDictionary
    ambiguity: Ambiguity
    weights: Weights

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        unknown = ~self.dictionary.lists(text)
        tokens = _tokens(text, self.ambiguity.features(text.words), unknown)
        candidates = self.dictionary.candidates(text, allowed, self.tagset)
        ranking = empty_ranking(text.n_tokens, n_best)
        tags = greedy.decode(tokens, candidates, self.weights, TEMPERATURE, ranking)
        return ranked(Labels(tags, self.tagset), ranking)


@dataclass(frozen=True)
class Svm(Tagger):
    """Giménez and Màrquez 2004: a machine per tag, word and tag n-grams, ambiguity classes, left to right.

    A known word takes one of the tags that it was seen with. Unknown words have machines of their own, which
    learn from the words that the other nine tenths of the corpus lack. In `model` 4, those words are also
    unknown where they stand as context; in model 0 they are not. Departure: the hinge loss is minimised by
    averaged stochastic gradient descent. Ties go to the tag first seen in training.
    """

    model: int = 4
    epochs: int = 8
    rate: float = 0.02

    def __post_init__(self) -> None:
        require(self.model in (0, 4), "model is 0 or 4.")
        require(min(self.epochs, self.rate) > 0, "epochs and rate must be above 0.")

    def _fit(self, corpus: Corpus, seed: int) -> SvmModel:
        text = corpus.text
        tagset = corpus.gold.names
        ambiguity = Ambiguity.of(corpus)
        features = ambiguity.out_of_fold(corpus)
        unknown = features["count"] == 0
        tokens = _tokens(text, features, unknown, context=ambiguity.features(text.words) if self.model == 0 else None)
        dictionary = TagDictionary.seen(corpus, 1)
        candidates = dictionary.candidates(text)
        candidates.rows[unknown] = len(dictionary.words)
        order = greedy.epoch_order(text.n_sentences, self.epochs, seed)
        training = greedy.Training(greedy.HINGE, float(self.rate), margin=1.0, gold_history=True)
        weights = greedy.train(tokens, candidates, corpus.gold.ids, len(tagset), order, training)
        return SvmModel(tagset, dictionary, ambiguity, weights)
