"""Vectors and clusters of words, from the neighbours that they have in raw text."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import Labels, index_of, look_up
from efbench.features.external import Evidence
from efbench.features.hashing import hash_rows
from efbench.features.shape import is_capitalised
from efbench.features.sparse import normalise_rows, scale_rows
from efbench.knowledge.contexts import DISTANCES, N_CONTEXTS, Usage

WIDTH = 64
MOST_WORDS = 120_000
MOST_TYPICAL_WORDS = 20_000  # The commonest words decide the axes and the clusters.
TYPICAL_FROM = 5
CLUSTERS = {"raw_coarse": 32, "raw_fine": 256}
STEPS_PER_UNIT = 20  # Vectors are stored as bytes.
VECTOR_SIZE = 0.7


@dataclass(frozen=True, eq=False)
class WordVectors:
    """The principal components of the square roots of each word's shares of neighbours (Lebret and Collobert 2014).

    Words are in lower case. The arrays have a last row for the words that the text lacked.
    """

    vocabulary: dict[str, int]
    vectors: Ints
    features: dict[str, Ints]

    @classmethod
    def of(cls, usage: Usage, seed: int) -> WordVectors:
        """Vectors and clusters for the commonest words of these counts."""
        kept = np.argsort(-usage.occurrences, kind="stable")[:MOST_WORDS]
        occurrences = usage.occurrences[kept]
        n_typical = int(np.clip(np.sum(occurrences >= TYPICAL_FROM), WIDTH, MOST_TYPICAL_WORDS))
        random = np.random.default_rng(seed)
        with threadpool_limits(1):
            vectors = _components(_profiles(usage.neighbours[kept]), n_typical)
            features = {
                name: _cluster(vectors, n_typical, k, random) * (occurrences > 1) for name, k in CLUSTERS.items()
            }
        capitalised = usage.capitalised[kept]
        features["raw_case"] = np.where(capitalised < 0, 1, 2 + np.ceil(4 * capitalised) + (capitalised == 1))
        features["raw_count"] = np.log2(1 + occurrences).clip(max=6)
        return cls(
            index_of(usage.words[word] for word in kept.tolist()),
            np.vstack([np.round(STEPS_PER_UNIT * vectors).clip(-127, 127), np.zeros(WIDTH)]).astype(np.int8),
            {name: np.append(values, 0).astype(np.int16) for name, values in features.items()},
        )

    def describe(self, words: Labels) -> Evidence:
        """The features of each distinct word."""
        rows = look_up(map(str.lower, words.names), self.vocabulary)
        features = {name: values[rows].astype(np.int64) for name, values in self.features.items()}
        capital = np.fromiter(map(is_capitalised, words.names), bool, len(rows))
        features["raw_case"] = hash_rows(features["raw_case"], capital)
        return Evidence(features, (self.vectors[rows] * np.float32(VECTOR_SIZE / STEPS_PER_UNIT)).astype(np.float16))


def _profiles(neighbours: csr_array) -> csr_array:
    """Rows of length 1, in which far neighbours and very common ones count less."""
    roots = normalise_rows(neighbours).sqrt()
    nearness = np.repeat(1 / np.abs(DISTANCES), N_CONTEXTS)
    roots.data *= (nearness * roots.sum(axis=0).clip(min=1) ** -0.15)[roots.indices]
    return scale_rows(roots, 1 / np.sqrt(roots.power(2).sum(axis=1)))


def _components(profiles: csr_array, n_typical: int) -> Floats:
    typical = profiles[:n_typical]
    mean = typical.mean(axis=0)
    covariance = (typical.T @ typical).toarray() / typical.shape[0] - np.outer(mean, mean)
    variances, axes = np.linalg.eigh(covariance)
    axes = axes[:, -WIDTH:] / variances[-WIDTH:].clip(min=1e-6) ** 0.25
    vectors = profiles @ axes - mean @ axes
    return np.asarray(vectors / max(vectors[:n_typical].std(), 1e-6), np.float32)


def _cluster(vectors: Floats, n_typical: int, n_clusters: int, random: np.random.Generator) -> Ints:
    """Each word's number from 1 under k-means on the directions."""
    from sklearn.cluster import KMeans

    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
    typical = np.unique(directions[:n_typical], axis=0)
    means = KMeans(min(n_clusters, len(typical)), n_init=1, max_iter=20, random_state=random.integers(2**31))
    return 1 + np.asarray(means.fit(typical).predict(directions))
