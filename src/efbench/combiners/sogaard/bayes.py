"""Naive Bayes with m-estimates."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import softmax

from efbench.arrays import Floats, Ints
from efbench.combiners.examples import Examples
from efbench.combiners.learned import FeatureSpace
from efbench.combiners.row_classifier import RowClassifier, RowModel
from efbench.errors import require

NEGLIGIBLE = 1e-4
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class BayesModel(RowModel):
    """Per feature, `counts` is values by tags: no answer first, and an empty last row for unseen values."""

    k: float
    tag_counts: Floats
    counts: tuple[csr_array, ...]

    def probabilities(self, features: Ints) -> csr_array:
        batches = np.array_split(features, 1 + len(features) * len(self.tag_counts) // _CELLS_AT_ONCE)
        return vstack([self._batch(batch) for batch in batches], "csr")

    def _batch(self, features: Ints) -> csr_array:
        with np.errstate(divide="ignore"):
            scores = np.tile(np.log(self.tag_counts), (len(features), 1))
        for values, counts in zip(features.T, self.counts, strict=True):
            joint = counts[np.minimum(values + 1, counts.shape[0] - 1)]
            seen = joint.sum(axis=1)[:, None]
            prior = self.k * seen / self.tag_counts.sum()
            scores += np.log(np.where(seen > 0, (joint.toarray() + prior) / (self.tag_counts + self.k), 1))
        probabilities = softmax(scores, axis=1)
        return csr_array(probabilities * (probabilities >= NEGLIGIBLE * probabilities.max(axis=1, keepdims=True)))


@dataclass(frozen=True)
class Bayes(RowClassifier):
    """Søgaard's Bayes(k): P(value | tag) = (n(value, tag) + k P(value)) / (n(tag) + k). Unseen values are ignored.

    scikit-learn's `CategoricalNB` smooths only towards a uniform distribution, so this is our own.
    """

    k: float = 10.0

    def __post_init__(self) -> None:
        require(self.k > 0, "k must be above 0.")

    def fit_rows(self, examples: Examples, space: FeatureSpace, seed: int) -> BayesModel:
        weights = examples.counts.astype(float)
        n_tags = len(space.tagset)
        counts = []
        for values, width in zip(examples.features.T, space.widths, strict=True):
            rows = np.minimum(values, width) + 1
            counts.append(csr_array((weights, (rows, examples.gold)), (width + 2, n_tags)))
        return BayesModel(self.k, np.bincount(examples.gold, weights, n_tags), tuple(counts))
