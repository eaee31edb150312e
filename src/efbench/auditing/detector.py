"""The error detector, which says what value a word should have, given the rest of the annotation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.auditing.annotation_features import hashed, role_features
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.features.ambiguity import Ambiguity
from efbench.features.word_features import token_feature
from efbench.predictions.prediction import Prediction
from efbench.taggers.kernels import greedy
from efbench.taggers.kernels.ranking import empty_ranking
from efbench.taggers.kernels.scoring import Candidates
from efbench.taggers.kernels.templates import Tokens, tokens_of
from efbench.taggers.kernels.weights import Weights

# A small corpus needs more passes to be learned as well.
LEAST_EPOCHS = 3
MOST_EPOCHS = 8
WORDS_TO_SEE = 200_000
MOST_VALUES = 500  # Rarer ones are judged, but never suggested.
# The decoder drops what is very unlikely. Flattened scores pass it, and are then sharpened again.
_FLATTENING = 2.5


@dataclass(frozen=True)
class ErrorDetector:
    """A logistic model that predicts a word's value from all of the annotation but that value.

    Besides a tagger's features, `templates` may name `gold`, the features of `role_features`, and `layer0`, `layer1`
    and so on for `layers`.
    """

    templates: tuple[str, ...]
    layers: tuple[str, ...] = ()
    rate: float = 0.2

    def fit(self, corpus: Corpus, seed: int = 0) -> ErrorDetectorModel:
        """Learn to predict the corpus's gold layer."""
        counts = corpus.gold.counts()
        values = tuple(sorted(counts, key=counts.__getitem__, reverse=True)[:MOST_VALUES])
        gold = Labels(corpus.gold.ids_in(values), values)
        ambiguity = Ambiguity.of(corpus) if "class" in self.templates else None
        epochs = min(max(WORDS_TO_SEE // corpus.text.n_tokens, LEAST_EPOCHS), MOST_EPOCHS)
        weights = greedy.train(
            self.tokens(corpus, ambiguity.out_of_fold(corpus) if ambiguity else {}),
            _candidates(gold.present(), len(values)),
            gold.ids,
            len(values),
            greedy.epoch_order(corpus.text.n_sentences, epochs, seed),
            greedy.Training(greedy.WIDE_LOGISTIC, self.rate),
        )
        return ErrorDetectorModel(self, values, ambiguity, weights)

    def tokens(self, corpus: Corpus, ambiguity_features: dict[str, Ints]) -> Tokens:
        """The features of each word, as the kernels take them."""
        features = {"gold": hashed(corpus.gold), **ambiguity_features}
        for number, name in enumerate(self.layers):
            features[f"layer{number}"] = hashed(corpus.layers[name])
        if "role" in self.templates:
            features |= role_features(corpus)

        def look_up(name: str) -> Ints:
            return features[name] if name in features else token_feature(corpus.text, name)

        return tokens_of(corpus.text, self.templates, look_up)


@dataclass(frozen=True, eq=False)
class ErrorDetectorModel:
    """A trained error detector."""

    detector: ErrorDetector
    values: tuple[str, ...]
    ambiguity: Ambiguity | None
    weights: Weights

    def predict(self, corpus: Corpus, n_best: int = 1) -> Prediction:
        """The likeliest values of each word. What it says of a word without a value means nothing."""
        tokens = self.detector.tokens(corpus, self.ambiguity.features(corpus.text.words) if self.ambiguity else {})
        candidates = _candidates(corpus.gold.present(), len(self.values))
        ranking = empty_ranking(corpus.text.n_tokens, n_best)
        chosen = greedy.decode(tokens, candidates, self.weights, _FLATTENING, ranking)
        sharpened = ranking.scores**_FLATTENING
        return Prediction(Labels(chosen, self.values), ranking.tags, sharpened / sharpened.sum(axis=1, keepdims=True))


def _candidates(judged: Bools, n_values: int) -> Candidates:
    """Any value for the judged words. The others get just one, and so cost no time."""
    starts = np.array([0, 1, 1 + n_values], np.int32)
    return Candidates(judged.astype(np.int32), starts, np.array([0, *range(n_values)], np.int32))
