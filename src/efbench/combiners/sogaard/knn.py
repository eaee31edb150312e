"""k nearest neighbours under the overlap distance."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from efbench.arrays import Floats, Ints
from efbench.combiners.examples import Examples
from efbench.combiners.learned import FeatureSpace
from efbench.combiners.row_classifier import RowClassifier, RowModel
from efbench.errors import require
from efbench.features.sparse import normalise_rows
from efbench.runtime.compiled import kernel

CHOICES_OF_K = (1, 2, 3, 5, 9, 15, 25)
MOST_TRIALS = 4000
NEARER_WEIGHS = 4.0
_CELLS_AT_ONCE = 2_000_000


class _Memory(NamedTuple):
    """The examples, with a row per feature."""

    columns: Ints
    gold: Ints
    counts: Ints
    n_tags: int


@kernel
def _votes(memory: _Memory, queries: Ints, ks: Ints, left_out: Ints) -> Floats:
    """Votes by (k, query, tag), without one token of example `left_out[query]` if that is not -1."""
    columns, gold, counts, n_tags = memory
    votes = np.zeros((len(ks), len(queries), n_tags), np.float32)
    overlap = np.empty(len(gold), np.int16)
    for q in range(len(queries)):
        overlap[:] = 0
        for f in range(len(columns)):
            column = columns[f]
            value = queries[q, f]
            for e in range(len(gold)):
                overlap[e] += column[e] == value
        found = 0
        weight = 1.0
        for level in range(overlap.max(), -1, -1):
            nearer = found
            for e in range(len(gold)):
                if overlap[e] == level:
                    tokens = counts[e] - (e == left_out[q])
                    found += tokens
                    for k in range(len(ks)):
                        if nearer < ks[k]:
                            votes[k, q, gold[e]] += tokens * weight
            if found >= ks[-1]:
                break
            weight /= NEARER_WEIGHS if found else 1.0
    return votes


@dataclass(frozen=True, eq=False)
class KnnModel(RowModel):
    """A trained `Knn`."""

    examples: Examples
    n_tags: int
    k: int

    def votes(self, queries: Ints, ks: tuple[int, ...], left_out: Ints) -> Floats:
        columns = np.ascontiguousarray(self.examples.features.T, np.int32)
        memory = _Memory(columns, self.examples.gold.astype(np.int32), self.examples.counts, self.n_tags)
        return _votes(memory, np.ascontiguousarray(queries, np.int32), np.array(ks), left_out)

    def probabilities(self, features: Ints) -> csr_array:
        batches = np.array_split(features, 1 + len(features) * self.n_tags // _CELLS_AT_ONCE)
        return normalise_rows(vstack([self._batch(batch) for batch in batches], "csr"))

    def _batch(self, features: Ints) -> csr_array:
        (votes,) = self.votes(features, (self.k,), left_out=np.full(len(features), -1))
        return csr_array(votes, dtype=float)


@dataclass(frozen=True)
class Knn(RowClassifier):
    """The k nearest tokens vote, and so do all that are as near as the kth; each step further counts a quarter.

    Without `k`, leave-one-out accuracy on the combiner's own training data chooses it. scikit-learn's kNN would
    take an arbitrary few of the many equally near tokens, so this is our own.
    """

    k: int | None = None

    def __post_init__(self) -> None:
        require(self.k is None or self.k > 0, "k must be at least 1, or null.")

    def fit_rows(self, examples: Examples, space: FeatureSpace, seed: int) -> KnnModel:
        model = KnnModel(examples, len(space.tagset), self.k or 1)
        if self.k:
            return model
        trials = np.random.default_rng(seed).permutation(len(examples.gold))[:MOST_TRIALS]
        guesses = model.votes(examples.features[trials], CHOICES_OF_K, trials).argmax(axis=2)
        hits = (guesses == examples.gold[trials]) @ examples.counts[trials]
        return KnnModel(examples, model.n_tags, CHOICES_OF_K[hits.argmax()])
