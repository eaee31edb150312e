"""A classification tree."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from sklearn.tree import DecisionTreeClassifier

from efbench.arrays import Ints, offsets_of
from efbench.combiners.examples import Examples
from efbench.combiners.learned import FeatureSpace
from efbench.combiners.row_classifier import RowClassifier, RowModel
from efbench.errors import require
from efbench.features.sparse import normalise_rows


def _one_hot(features: Ints, widths: Ints) -> csr_array:
    """A column for each value of each feature, for no answer, and for unseen values."""
    starts = offsets_of(widths + 2)
    columns = (np.minimum(features, widths) + 1 + starts[:-1]).astype(np.int32).ravel()
    bounds = np.arange(0, features.size + 1, len(widths), dtype=np.int32)
    return csr_array((np.ones(features.size, np.float32), columns, bounds), (len(features), starts[-1]))


@dataclass(frozen=True, eq=False)
class TreeModel(RowModel):
    """Node n asks whether one-hot column `asked[n]` is set, and goes on to `children[n, answer]`; -1 at a leaf."""

    widths: Ints
    asked: Ints
    children: Ints
    distributions: csr_array

    def probabilities(self, features: Ints) -> csr_array:
        columns = _one_hot(features, self.widths).indices.reshape(features.shape)
        nodes = np.zeros(len(features), np.int64)
        rows = np.arange(len(features))
        while len(rows):
            rows = rows[self.children[nodes[rows], 0] >= 0]
            answers = (columns[rows] == self.asked[nodes[rows], None]).any(axis=1)
            nodes[rows] = self.children[nodes[rows], answers.astype(int)]
        return self.distributions[nodes]


@dataclass(frozen=True)
class Tree(RowClassifier):
    """scikit-learn's CART on one-hot features, by information gain. A leaf holds at least `min_leaf` tokens."""

    min_leaf: int = 2

    def __post_init__(self) -> None:
        require(self.min_leaf > 0, "min_leaf must be at least 1.")

    def fit_rows(self, examples: Examples, space: FeatureSpace, seed: int) -> TreeModel:
        widths = np.array(space.widths)
        weights = examples.counts.astype(float)
        smallest = min((self.min_leaf - 0.5) / weights.sum(), 0.5)
        learner = DecisionTreeClassifier(
            criterion="entropy", min_weight_fraction_leaf=smallest, random_state=seed % 2**32
        )
        rows = _one_hot(examples.features, widths)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # Few rows per tag look like regression.
            tree = learner.fit(rows, examples.gold, weights).tree_
        counts = csr_array((weights, (learner.apply(rows), examples.gold)), (tree.node_count, len(space.tagset)))
        children = np.column_stack([tree.children_left, tree.children_right])
        return TreeModel(widths, tree.feature.copy(), children, normalise_rows(counts))
