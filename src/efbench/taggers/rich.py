"""Taggers with a rich set of features for any language: greedy in either direction, and a CRF."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.ambiguity import Ambiguity
from efbench.features.traits import trait
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.dictionary import TagDictionary
from efbench.taggers.kernels import greedy, lattice, pruned_crf
from efbench.taggers.kernels.ranking import empty_ranking, ranked
from efbench.taggers.kernels.templates import Tokens, tokens_of
from efbench.taggers.kernels.weights import Weights

STATIC = (
    *("word", "lower", "shape", "last_part", "prefix1", "prefix2", "prefix3", "prefix4"),
    *("suffix1", "suffix2", "suffix3", "suffix4", "suffix5", "suffix2 shape"),
    *("class", "likely shape", "lower_class shape", "style shape", "style likely"),
    *("lower-2", "lower-1", "lower+1", "lower+2", "lower-1 lower", "lower lower+1", "lower-1 lower+1"),
    *("suffix2-1", "suffix2+1", "shape-1 shape shape+1", "shape shape+1 shape+2", "shape-2 shape-1 shape"),
    *("class+1", "likely+1 likely+2", "class likely+1", "lower likely+1", "class likely+1 likely+2"),
)
# What the tags before tell a greedy tagger, the CRF has to guess from the words before.
HISTORY = ("tag-1", "tag-2 tag-1", "tag-1 lower", "tag-1 class", "tag-1 likely+1", "tag-2 tag-1 class", "tag-3 class")
LOOKING_BACK = (
    "class-1",
    "likely-2 likely-1",
    "likely-1 class",
    "likely-1 lower",
    "likely-1 likely+1",
    "likely-2 likely-1 class",
)
LEAN = (
    *("word", "prefix2", "suffix1", "suffix2 shape", "suffix3", "suffix4", "class", "lower_class shape", "style shape"),
    *("lower-1", "lower+1", "lower-1 lower", "lower lower+1", "shape-1 shape shape+1", "class+1", "class likely+1"),
    *("likely+1 likely+2", "lower likely+1", "tag-2 tag-1", "tag-1 lower", "tag-1 class", "tag-1 likely+1"),
)
# A word seen this often, with this share of one tag, always gets that tag.
SETTLED, SETTLED_IF_LEAN = (100, 0.999), (30, 0.99)


def _tokens(text: Text, ambiguity: dict[str, Ints], templates: Sequence[str], backwards: bool) -> Tokens:
    unknown = ambiguity["count"] == 0

    def lookup(name: str) -> Ints:
        if name == "word":
            return np.where(unknown, 0, trait(text, name))
        return ambiguity[name] if name in ambiguity else trait(text, name)

    tokens = tokens_of(text, templates, lookup)
    return (
        tokens._replace(offsets=text.n_tokens - text.offsets[::-1], traits=tokens.traits[::-1].copy())
        if backwards
        else tokens
    )


def _candidates(dictionary: TagDictionary, text: Text, backwards: bool) -> greedy.Candidates:
    candidates = dictionary.candidates(text)
    return candidates._replace(rows=candidates.rows[::-1].copy()) if backwards else candidates


@dataclass(frozen=True, eq=False)
class RichPerceptronModel(TaggerModel):
    tagset: tuple[str, ...]
    templates: tuple[str, ...]
    dictionary: TagDictionary
    ambiguity: Ambiguity
    weights: Weights
    backwards: bool
    temperature: float

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        tokens = _tokens(text, self.ambiguity.traits(text.words), self.templates, self.backwards)
        candidates, ranking = _candidates(self.dictionary, text, self.backwards), empty_ranking(text.n_tokens, n_best)
        tags = greedy.decode(tokens, candidates, self.weights, self.temperature, *ranking)
        prediction = ranked(Labels(tags, self.tagset), *ranking)
        return prediction.take(np.arange(text.n_tokens)[::-1]) if self.backwards else prediction


@dataclass(frozen=True)
class RichPerceptron(Tagger):
    """An averaged perceptron (Collins 2002) that also updates where it is right by less than `margin`.

    It sees affixes, shapes, neighbours, the style of the sentence, and ambiguity classes counted out of fold.
    `backwards` tags from right to left; `lean` uses half the features, for speed.
    Ties go to the tag first seen in training.
    """

    backwards: bool = False
    epochs: int = 6
    margin: float = 40.0
    lean: bool = False

    def __post_init__(self) -> None:
        require(min(self.epochs, self.margin) > 0, "epochs and margin must be above 0.")

    def _fit(self, corpus: Corpus, seed: int) -> RichPerceptronModel:
        text, tagset, templates = corpus.text, corpus.gold.names, LEAN if self.lean else (*STATIC, *HISTORY)
        ambiguity = Ambiguity.of(corpus)
        dictionary = TagDictionary.settled(corpus, *(SETTLED_IF_LEAN if self.lean else SETTLED))
        weights = greedy.train(
            _tokens(text, ambiguity.out_of_fold(corpus), templates, self.backwards),
            _candidates(dictionary, text, self.backwards),
            corpus.gold.ids[::-1].copy() if self.backwards else corpus.gold.ids,
            len(tagset),
            greedy.epoch_order(text.n_sentences, self.epochs, seed),
            greedy.Training(greedy.PERCEPTRON, margin=float(self.margin)),
        )
        return RichPerceptronModel(tagset, templates, dictionary, ambiguity, weights, self.backwards, self.margin / 3.5)


@dataclass(frozen=True, eq=False)
class RichCrfModel(TaggerModel):
    tagset: tuple[str, ...]
    templates: tuple[str, ...]
    dictionary: TagDictionary
    ambiguity: Ambiguity
    weights: Weights
    transitions: Floats

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        tokens = _tokens(text, self.ambiguity.traits(text.words), self.templates, backwards=False)
        pruned = pruned_crf.prune(tokens, self.dictionary.candidates(text), self.weights, text.offsets, -1, -1)
        ranking = empty_ranking(text.n_tokens, n_best)
        if n_best:
            lattice.rank_candidates(pruned, self.transitions, *ranking)
        return ranked(Labels(lattice.viterbi(pruned, self.transitions), self.tagset), *ranking)


@dataclass(frozen=True)
class RichCrf(Tagger):
    """A pruned first-order CRF (Müller et al. 2013) with the rich perceptron's view of the words."""

    epochs: int = 6
    rate: float = 0.07

    def __post_init__(self) -> None:
        require(min(self.epochs, self.rate) > 0, "epochs and rate must be above 0.")

    def _fit(self, corpus: Corpus, seed: int) -> RichCrfModel:
        text, tagset, templates = corpus.text, corpus.gold.names, (*STATIC, *LOOKING_BACK)
        ambiguity, dictionary = Ambiguity.of(corpus), TagDictionary.settled(corpus, *SETTLED)
        tokens = _tokens(text, ambiguity.out_of_fold(corpus), templates, backwards=False)
        order = greedy.epoch_order(text.n_sentences, self.epochs, seed)
        learned = pruned_crf.train(
            tokens, dictionary.candidates(text), corpus.gold.ids, len(tagset), order, float(self.rate)
        )
        return RichCrfModel(tagset, templates, dictionary, ambiguity, *learned)
