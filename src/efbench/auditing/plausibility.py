"""What the corpus's own counts say about a rival value, whatever the models think.

The models' log odds alone would put the hard cases first, and not the errors. An error is a word that is treated
otherwise than its like elsewhere (Dickinson and Meurers 2003), in a way that the models seldom get wrong.
"""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.auditing.annotation_features import has_roles, hashed, other_layers, role_features
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import FEATS, LEMMA, layer_of
from efbench.features.hashing import hash_rows
from efbench.features.word_features import token_feature

# Words are alike if they share these features. Each weight is that of the log odds of the two values among like words.
LIKE_WORDS = {
    "word role": 0.6,
    "word role dependents": 0.5,
    "word_before word": 0.3,
    "word word_after": 0.3,
    "word_before word word_after": 0.4,
}
LIKE_PLACES = {"role": 0.4, "role layers": 0.2, "value_before value_after": 0.2, "lemma": 0.3}
LAYERS_WEIGHT_WITHOUT_TREE = 0.5
ASSUMED_PRECEDENTS = 0.5
# In log odds.
UNATTESTED_COST = 2.0
HABIT_WEIGHT = 1.5
CONFUSION_WEIGHT = 0.6
FEATURES_COST = 3.0  # Against the other layers: a sentence often does not show its genders and moods.
DROPPING_COST = 3.0
RARITY_WEIGHT = 0.5
LEMMA_PRIOR = 2.0  # About what the confusion adds in the other layers.
# Each value counts as if it had these further words, of which one was taken for the rival.
ASSUMED_WORDS = 20


class Rivals(NamedTuple):
    """Some words, and another value for each."""

    words: Ints
    values: Ints


def plausibility(corpus: Corpus, column: str, rivals: Rivals, guesses: Ints) -> Floats:
    """Log odds for each rival against the present value. `guesses` has a model's value for every word of the corpus."""
    counts = _Counts(corpus, rivals)
    odds = sum(weight * counts.log_odds(features) for features, weight in LIKE_WORDS.items())
    odds -= UNATTESTED_COST / (1 + counts.with_rival("word"))
    # A name or a term that its document tags in one way again and again was tagged so on purpose.
    odds -= HABIT_WEIGHT * np.log1p(counts.with_present("word document"))
    if layer_of(column) == LEMMA:
        # A common lemma that does not look like its word is mostly right, and the word irregular or misspelt.
        return odds + LEMMA_PRIOR + RARITY_WEIGHT * counts.log_odds("").clip(max=0)
    odds += sum(weight * counts.log_odds(features) for features, weight in LIKE_PLACES.items())
    if layer_of(column) == FEATS:
        # Nobody adds Typo=Yes or Foreign=Yes by accident, and no model foresees it.
        odds -= FEATURES_COST + DROPPING_COST * _only_drops_features(corpus.gold, rivals)
    elif not has_roles(corpus):
        odds += LAYERS_WEIGHT_WITHOUT_TREE * counts.log_odds("layers")
    confusion = (counts.confused(guesses) + 1) / (counts.with_present("") + ASSUMED_WORDS)
    return odds - CONFUSION_WEIGHT * np.log(confusion)


def _only_drops_features(gold: Labels, rivals: Rivals) -> Bools:
    features = [set(name.split("|")) - {"_"} for name in gold.names]
    pairs = zip(rivals.values.tolist(), gold.ids[rivals.words].tolist(), strict=True)
    return np.array([features[rival] < features[present] for rival, present in pairs], bool)


class _Counts:
    """For each rival, how many other words share some features with its word."""

    def __init__(self, corpus: Corpus, rivals: Rivals) -> None:
        self._rivals = rivals
        self._gold = corpus.gold.ids
        self._features = _features(corpus)
        # A sentence that is repeated says nothing new.
        self._counted = corpus.text.tokens_of(np.unique(corpus.text.first_equal(corpus.gold)))

    def log_odds(self, features: str) -> Floats:
        """0 if the corpus lacks one of the features."""
        if not self._features.keys() >= set(features.split()):
            return np.zeros(len(self._rivals.words))
        for_rival = self.with_rival(features) + ASSUMED_PRECEDENTS
        for_present = self.with_present(features) + ASSUMED_PRECEDENTS
        return np.log(for_rival / for_present)

    def with_rival(self, features: str) -> Ints:
        return self._count(self._kinds(features), self._gold, self._rivals.values)

    def with_present(self, features: str) -> Ints:
        with_itself = self._count(self._kinds(features), self._gold, self._gold[self._rivals.words])
        return (with_itself - 1).clip(min=0)

    def confused(self, guesses: Ints) -> Ints:
        """How many words have the present value, and were taken for the rival."""
        return self._count(self._gold, guesses, self._rivals.values)

    def _kinds(self, features: str) -> Ints:
        return hash_rows(np.zeros_like(self._gold), *(self._features[name] for name in features.split()))

    def _count(self, kinds: Ints, values: Ints, wanted: Ints) -> Ints:
        keys, counts = np.unique(hash_rows(kinds, values)[self._counted], return_counts=True)
        wanted_keys = hash_rows(kinds[self._rivals.words], wanted)
        places = np.searchsorted(keys, wanted_keys) % len(keys)
        return np.where(keys[places] == wanted_keys, counts[places], 0)


def _features(corpus: Corpus) -> dict[str, Ints]:
    text = corpus.text
    words = token_feature(text, "lower")
    values = hashed(corpus.gold)
    documents = text.first_equal() if text.groups is None else text.groups
    layers = {name: hashed(corpus.layers[name]) for name in other_layers(corpus)}
    features = {
        "word": words,
        "word_before": text.neighbours(words, -1, 0),
        "word_after": text.neighbours(words, 1, 0),
        "value_before": text.neighbours(values, -1, 0),
        "value_after": text.neighbours(values, 1, 0),
        "document": np.repeat(documents, text.lengths),
    }
    if LEMMA in layers:
        features["lemma"] = layers.pop(LEMMA)
    if layers:
        features["layers"] = hash_rows(*layers.values())
    if has_roles(corpus):
        features |= role_features(corpus)
    return features
