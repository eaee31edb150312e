"""AdaBoostM1 on J48, computed without Weka.

Each node of a J48 tree holds a table of values by classes, so ten trees over Brown's tags fill more than 12 GB.
Ours holds only the branches that occur. A test holds its tags to Weka's own.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.combiners.examples import Examples
from efbench.combiners.learned import FeatureSpace
from efbench.combiners.row_classifier import RowClassifier, RowModel
from efbench.combiners.weka.c45 import EPSILON, Node, Row, learn_tree
from efbench.combiners.weka.instances import MANY_VALUES
from efbench.errors import require
from efbench.features.sparse import normalise_rows


@dataclass(frozen=True, eq=False)
class BoostedTrees(RowModel):
    """The trees of AdaBoost's rounds, with their weights."""

    trees: list[Node]
    weights: Floats
    n_tags: int

    def probabilities(self, features: Ints) -> csr_array:
        """Each tag's share of the trees' weights."""
        tags = np.array([tree.classify(values) for values in features.tolist() for tree in self.trees], int)
        rows = np.repeat(np.arange(len(features)), len(self.trees))
        votes = np.tile(self.weights, len(features))
        return normalise_rows(csr_array((votes, (rows, tags)), (len(features), self.n_tags)))


@dataclass(frozen=True)
class AdaBoostJ48(RowClassifier):
    """AdaBoost.M1 (Freund and Schapire 1996) on C4.5, by reweighting.

    It stops before a tree with no error, or with half the weight wrong; if that is the first, it decides alone.
    A value that training never saw gets the tag of the node that asks for it, where Weka would try all branches.
    """

    rounds: int = 10
    savable = False

    def __post_init__(self) -> None:
        require(self.rounds > 0, "rounds must be at least 1.")

    def fit_rows(self, examples: Examples, space: FeatureSpace, seed: int) -> BoostedTrees:
        values = examples.features.tolist()
        weights = examples.counts.astype(float)
        n_tokens = weights.sum()
        few_values = [width + 1 < MANY_VALUES * n_tokens for width in space.widths]
        averaged = few_values if any(few_values) else [True] * len(few_values)
        trees: list[Node] = []
        votes: list[float] = []
        for _ in range(self.rounds):
            tree = learn_tree(list(map(Row, values, examples.gold.tolist(), weights.tolist())), averaged)
            wrong = np.array([tree.classify(row) for row in values]) != examples.gold
            error = weights[wrong].sum() / n_tokens
            if not EPSILON <= error <= 0.5 - EPSILON:
                break
            odds = (1 - error) / error
            trees.append(tree)
            votes.append(np.log(odds))
            weights[wrong] *= odds
            weights *= n_tokens / weights.sum()
        return BoostedTrees(trees or [tree], np.array(votes or [1.0]), len(space.tagset))
