"""A linear-chain conditional random field with NLTK's features, over a few candidate tags per word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack
from threadpoolctl import threadpool_limits

from efbench.arrays import Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels, index_of, look_up, merge_names
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.lexicon import tag_counts
from efbench.features.shape import has_digit, is_capitalised, is_punctuation
from efbench.features.sparse import best_per_row, count_pairs, indicator_matrix, row_of_entry, scale_rows
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.kernels.lattice import Expected, forward_backward, lattice_of, rank_candidates, viterbi
from efbench.taggers.kernels.ranking import empty_ranking, ranked

SHAPES = {"CAPITALIZATION": is_capitalised, "HAS_NUM": has_digit, "PUNCTUATION": is_punctuation}


def _features(word: str) -> list[str]:
    shapes = [name for name, applies in SHAPES.items() if applies(word)]
    suffixes = [f"SUF_{word[-length:]}" for length in (1, 2, 3) if len(word) > length]
    return [*shapes, *suffixes, f"WORD_{word}"]


def _shapes(words: Sequence[str]) -> Ints:
    """A bit for each of `SHAPES`."""
    shapes = np.zeros(len(words), np.int64)
    for bit, applies in enumerate(SHAPES.values()):
        shapes += np.fromiter(map(applies, words), np.int64) << bit
    return shapes


def _design(features: csr_array, candidates: csr_array, parameters: csr_array) -> csr_array:
    """Which parameters, the entries of a features-by-tags matrix, add up to each candidate's score."""
    n_tags = candidates.shape[1]
    active = features[row_of_entry(candidates)]
    wanted = active.indices.astype(np.int64) * n_tags + candidates.indices[row_of_entry(active)]
    existing = row_of_entry(parameters) * n_tags + parameters.indices
    found = np.searchsorted(existing, wanted).clip(max=len(existing) - 1)
    hit = existing[found] == wanted
    return count_pairs(row_of_entry(active)[hit], found[hit], (candidates.nnz, parameters.nnz))


@dataclass(frozen=True, eq=False)
class CrfModel(TaggerModel):
    """A trained `Crf`."""

    vocabulary: dict[str, int]
    tagset: tuple[str, ...]
    feature_index: dict[str, int]
    candidates: csr_array  # A row per known word, then one per shape of unknown word.
    weights: csr_array  # Features by tags.
    transitions: Floats

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        words = text.words.names
        known = look_up(words, self.vocabulary)
        candidates = self.candidates[np.where(known < 0, len(self.vocabulary) + _shapes(words), known)]
        design = _design(indicator_matrix(map(_features, words), self.feature_index), candidates, self.weights)
        candidates.data = np.exp(design @ self.weights.data)
        lattice = lattice_of(text.offsets, text.words.ids, candidates)
        ranking = empty_ranking(text.n_tokens, n_best)
        rank_candidates(lattice, self.transitions, ranking)
        return ranked(Labels(viterbi(lattice, self.transitions), self.tagset), ranking)


@dataclass(frozen=True)
class Crf(Tagger):
    """Lafferty et al. 2001 with the features and the objective of NLTK's `CRFTagger` (Steding 2017, 5.2.3).

    As in CRFsuite, only (feature, tag) pairs and transitions that occur in training have weights, and
    L-BFGS minimises the negative log-likelihood plus `l2` times their squares. Unlike there, a word seen
    `frequent` times can take only the tags it was seen with. Other words, unknown ones too, can also take
    the `open_tags` tags that most rare words of their shape have. Ties go to the tag first seen in training.
    """

    l2: float = 1.0
    max_iterations: int = 100
    frequent: int = 20
    open_tags: int = 20

    def __post_init__(self) -> None:
        require(self.l2 > 0, "l2 must be above 0.")
        require(min(self.max_iterations, self.open_tags) > 0, "max_iterations and open_tags must be at least 1.")

    def _fit(self, corpus: Corpus, seed: int) -> CrfModel:
        text = corpus.text
        words = text.words.names
        n_tags = len(corpus.gold.names)
        word_features = [_features(word) for word in words]
        feature_index = index_of(merge_names(*word_features))
        features = indicator_matrix(word_features, feature_index)
        counts = tag_counts(corpus)
        candidates = self._candidates(counts, _shapes(words))

        weights = csr_array(features.T @ counts).sorted_indices()
        pairs = count_pairs(text.neighbours(corpus.gold.ids, -1, n_tags), corpus.gold.ids, (n_tags + 1, n_tags))
        seen_pairs = pairs[:n_tags].nonzero()  # CRFsuite has no weights for the start of a sentence.
        observed = np.concatenate([weights.data, pairs.toarray()[seen_pairs]])
        design = _design(features, candidates[: len(words)], weights)
        lattice = lattice_of(text.offsets, text.words.ids, candidates[: len(words)])
        transitions = np.ones((n_tags + 1, n_tags))
        # The loss curves more steeply along frequent features; rescaling them evens that out for L-BFGS.
        step = 1 / np.sqrt(observed / 4 + 2 * self.l2)

        def loss(scaled: Floats) -> tuple[float, Floats]:
            theta = scaled * step
            lattice.weights[:] = np.exp(design @ theta[: weights.nnz])
            transitions[seen_pairs] = np.exp(theta[weights.nnz :])
            expected = Expected(np.zeros_like(lattice.weights), np.zeros_like(transitions))
            log_total = forward_backward(lattice, transitions, expected, empty_ranking(0, 0))
            predicted = np.concatenate([design.T @ expected.candidates, expected.transitions[seen_pairs]])
            gradient = predicted - observed + 2 * self.l2 * theta
            return log_total - observed @ theta + self.l2 * theta @ theta, gradient * step

        # Threads would change the order of sums, and so the result, with the number of cores.
        with threadpool_limits(1):
            options = {"maxiter": self.max_iterations, "maxcor": 6, "ftol": 1e-5}
            theta = step * minimize(loss, np.zeros(len(observed)), jac=True, method="L-BFGS-B", options=options).x
        weights.data = theta[: weights.nnz]
        transitions[seen_pairs] = np.exp(theta[weights.nnz :])
        return CrfModel(index_of(words), corpus.gold.names, feature_index, candidates, weights, transitions)

    def _candidates(self, counts: csr_array, shapes: Ints) -> csr_array:
        rare = counts.sum(axis=1) < self.frequent
        by_shape = count_pairs(shapes[rare], np.flatnonzero(rare), (2 ** len(SHAPES), len(shapes)))
        # The overall frequency of tags only fills up the shapes that have too few of their own.
        popularity = (by_shape @ counts.sign()).toarray() + counts.sum(axis=0) / (counts.sum() + 1)
        open_tags = best_per_row(csr_array(popularity), self.open_tags)
        known = counts + scale_rows(open_tags[shapes], rare.astype(float))
        return vstack([known, open_tags], format="csr").sorted_indices()
