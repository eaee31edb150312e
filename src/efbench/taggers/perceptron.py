"""A greedy averaged perceptron with NLTK's features."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.compiled import kernel
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels, index_of, look_up, merge_names
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.lexicon import most_frequent_tags
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.kernels.hashing import mix
from efbench.taggers.kernels.ranking import empty_ranking, offer, offer_softmax, ranked
from efbench.taggers.kernels.weights import (
    Weights,
    averaged,
    empty_weights,
    has_room,
    score,
    update,
    with_room,
)

N_FEATURES = 14
SUFFIX, INITIAL, FORM, FORM_SUFFIX = range(4)
PADDING = ("-START-", "-START2-", "-END-", "-END2-")


class _Input(NamedTuple):
    """A text as the kernels read it. `traits` has a row per distinct word, then one per `PADDING` word."""

    offsets: Ints
    words: Ints
    traits: Ints
    settled: Ints


def _normalise(word: str) -> str:
    if "-" in word and word[0] != "-":
        return "!HYPHEN"
    if word[:1].isdigit():
        return "!YEAR" if len(word) == 4 and word.isdigit() else "!DIGITS"
    return word.lower()


def _traits(text: Text) -> list[str]:
    words = (*text.words.names, *PADDING)
    forms = (*map(_normalise, text.words.names), *PADDING)
    return [trait for w, form in zip(words, forms, strict=True) for trait in (w[-3:], w[:1], form, form[-3:])]


def _encode(text: Text, trait_index: dict[str, int], settled: dict[str, int]) -> _Input:
    traits = look_up(_traits(text), trait_index).reshape(-1, 4)
    return _Input(text.offsets, text.words.ids, traits, look_up(text.words.names, settled))


@dataclass(frozen=True, eq=False)
class PerceptronModel(TaggerModel):
    tagset: tuple[str, ...]
    trait_index: dict[str, int]
    settled: dict[str, int]
    weights: Weights

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        ranking = empty_ranking(text.n_tokens, n_best)
        tags = _tag(_encode(text, self.trait_index, self.settled), self.weights, len(self.tagset), *ranking)
        return ranked(Labels(tags, self.tagset), *ranking)


@dataclass(frozen=True)
class Perceptron(Tagger):
    """Honnibal 2013, as in NLTK's `PerceptronTagger` (Steding 2017, 5.2.4).

    A word seen `settled_count` times, `settled_share` of them with one tag, always gets that tag. Other
    words are scored from left to right; a tie goes to the tag that sorts last. The first epoch keeps the
    corpus's order and later ones are shuffled. Scores are a softmax, and not calibrated.
    """

    epochs: int = 5
    settled_count: int = 20
    settled_share: float = 0.97

    def __post_init__(self) -> None:
        require(self.epochs > 0, "epochs must be at least 1.")

    def _fit(self, corpus: Corpus, seed: int) -> PerceptronModel:
        tagset = tuple(sorted(corpus.gold.names, reverse=True))
        corpus = Corpus(corpus.text, Labels(corpus.gold.ids_in(tagset), tagset))
        trait_index, settled = index_of(merge_names(_traits(corpus.text))), self._settled_words(corpus)
        text = _encode(corpus.text, trait_index, settled)

        random, n_sentences = np.random.default_rng(seed), corpus.text.n_sentences
        orders = [np.arange(n_sentences), *(random.permutation(n_sentences) for _ in range(self.epochs - 1))]
        order = np.concatenate(orders)
        weights, guesses = empty_weights(), np.empty_like(corpus.gold.ids)
        place = token = steps = 0
        while place < len(order):
            weights = with_room(weights, N_FEATURES, len(tagset))
            place, token, steps = _train(
                text, corpus.gold.ids, guesses, weights, len(tagset), order, place, token, steps
            )
        return PerceptronModel(tagset, trait_index, settled, averaged(weights, steps, decimals=3))

    def _settled_words(self, corpus: Corpus) -> dict[str, int]:
        tags, counts = most_frequent_tags(corpus)
        totals = np.bincount(corpus.text.words.ids)
        settled = np.flatnonzero((totals >= self.settled_count) & (counts / totals >= self.settled_share))
        return {corpus.text.words.names[word]: int(tags[word]) for word in settled}


@kernel
def _neighbour(words: Ints, n_rows: int, start: int, end: int, i: int) -> int:
    if i < start:
        return n_rows - 2 + i - start
    return n_rows - 2 + i - end if i >= end else words[i]


@kernel
def _extract(text: _Input, tags: Ints, start: int, end: int, i: int, features: Ints) -> None:
    words, traits, n = text.words, text.traits, len(text.traits)
    left, right = _neighbour(words, n, start, end, i - 1), _neighbour(words, n, start, end, i + 1)
    tag1 = tags[i - 1] if i > start else -1
    tag2 = tags[i - 2] if i > start + 1 else i - start - 2
    features[0] = 0
    features[1] = traits[words[i], SUFFIX]
    features[2] = traits[words[i], INITIAL]
    features[3] = traits[words[i], FORM]
    features[4] = tag1
    features[5] = tag2
    features[6] = mix(tag1, tag2)
    features[7] = mix(tag1, traits[words[i], FORM])
    features[8] = traits[left, FORM]
    features[9] = traits[left, FORM_SUFFIX]
    features[10] = traits[right, FORM]
    features[11] = traits[right, FORM_SUFFIX]
    features[12] = traits[_neighbour(words, n, start, end, i - 2), FORM]
    features[13] = traits[_neighbour(words, n, start, end, i + 2), FORM]
    for template in range(N_FEATURES):
        features[template] = mix(template + 1, features[template])


@kernel
def _train(
    text: _Input,
    gold: Ints,
    guesses: Ints,
    weights: Weights,
    n_tags: int,
    order: Ints,
    place: int,
    token: int,
    steps: int,
) -> tuple[int, int, int]:
    """Learn from `token` of sentence `order[place]` on. Returns where to go on once the weights have grown."""
    features, scores = np.empty(N_FEATURES, np.int64), np.empty(n_tags, np.float32)
    while place < len(order):
        start, end = text.offsets[order[place]], text.offsets[order[place] + 1]
        for i in range(start + token, end):
            guesses[i] = text.settled[text.words[i]]
            if guesses[i] == NO_ANSWER:
                _extract(text, guesses, start, end, i, features)
                guesses[i] = score(weights, features, scores)
                steps += 1
                if guesses[i] != gold[i]:
                    update(weights, features, gold[i], 1.0, steps)
                    update(weights, features, guesses[i], -1.0, steps)
                    if not has_room(weights, N_FEATURES, n_tags):
                        return place, i + 1 - start, steps
        place, token = place + 1, 0
    return place, token, steps


@kernel
def _tag(text: _Input, weights: Weights, n_tags: int, best_tags: Ints, best_scores: Floats) -> Ints:
    features, scores = np.empty(N_FEATURES, np.int64), np.empty(n_tags, np.float32)
    tags = np.empty(len(text.words), np.int32)
    for s in range(len(text.offsets) - 1):
        start, end = text.offsets[s], text.offsets[s + 1]
        for i in range(start, end):
            tags[i] = text.settled[text.words[i]]
            if tags[i] == NO_ANSWER:
                _extract(text, tags, start, end, i, features)
                tags[i] = score(weights, features, scores)
                if best_tags.shape[1]:
                    offer_softmax(best_tags, best_scores, i, scores, tags[i])
            elif best_tags.shape[1]:
                offer(best_tags, best_scores, i, tags[i], 1.0)
    return tags
