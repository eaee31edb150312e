"""Gradient-boosted trees: grown by scikit-learn, and kept as plain arrays that can be saved without pickle."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from efbench.arrays import Bools, Floats, Ints, offsets_of
from efbench.runtime.compiled import kernel

FEW_ROWS = 40_000
_ROWS_AT_ONCE = 64


class _Nodes(NamedTuple):
    """The arrays of `BoostedTrees`, for the kernel."""

    roots: Ints
    depths: Ints
    features: Ints
    thresholds: Floats
    children: Ints
    values: Floats


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """A node sends a row to `children[node, feature > threshold]`. A leaf is its own child.

    Each node's value is the mean of the leaves below it, weighted by their rows.
    """

    baseline: float
    roots: Ints
    depths: Ints
    features: Ints
    thresholds: Floats
    children: Ints
    values: Floats

    @classmethod
    def grow(cls, rows: Floats, right: Bools, rising: Bools, n_trees: int, rate: float, seed: int) -> BoostedTrees:
        """With few rows, the probability can only rise with the `rising` columns, which curbs overfitting."""
        from sklearn.ensemble import HistGradientBoostingClassifier  # Slow to import, and tagging does without.

        if right.all() or not right.any():
            none = np.zeros(0, np.uint32)
            odds = float(logit((right.sum() + 1) / (len(right) + 2)))
            return cls(odds, none, none, none, np.zeros(0, np.float32), none.reshape(0, 2), np.zeros(0))
        learner = HistGradientBoostingClassifier(
            learning_rate=rate,
            max_iter=n_trees,
            max_depth=6,
            max_leaf_nodes=int(np.clip(len(rows) // 4000, 6, 48)),
            min_samples_leaf=20,
            l2_regularization=10.0,
            max_features=0.3,
            monotonic_cst=rising.astype(int) if len(rows) < FEW_ROWS else None,
            early_stopping=False,
            random_state=seed % 2**32,
        )
        with threadpool_limits(1):
            learner.fit(rows, right)
        return cls._copied_from(learner)

    @classmethod
    def _copied_from(cls, learner: Any) -> BoostedTrees:
        from efbench.runtime.sklearn_internals import boosted_trees_of

        baseline, trees = boosted_trees_of(learner)
        nodes = np.concatenate(trees)
        sizes = np.array([len(tree) for tree in trees])
        roots = offsets_of(sizes)[:-1]
        children = np.column_stack([nodes["left"], nodes["right"]]) + np.repeat(roots, sizes)[:, None]
        children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children)
        return cls(
            baseline=baseline,
            roots=roots.astype(np.uint32),
            depths=np.array([tree["depth"].max() for tree in trees], np.uint32),
            features=nodes["feature_idx"].astype(np.uint32),
            thresholds=_rounded_down(nodes["num_threshold"]),
            children=children.astype(np.uint32),
            values=_mean_of_leaves(nodes, children),
        )

    def probabilities(self, rows: Floats) -> Floats:
        nodes = _Nodes(self.roots, self.depths, self.features, self.thresholds, self.children, self.values)
        return expit(self.baseline + _sum_leaves(np.ascontiguousarray(rows, np.float32), nodes))

    def contributions(self, rows: Floats) -> Floats:
        """How far each feature's questions move each row's log-odds from the average (Saabas's method)."""
        moves = np.zeros(rows.shape)
        nodes = np.tile(self.roots, (len(rows), 1))
        row = np.arange(len(rows))[:, None]
        for _ in range(self.depths.max(initial=0)):
            asked = self.features[nodes]
            below = self.children[nodes, (rows[row, asked] > self.thresholds[nodes]).astype(int)]
            np.add.at(moves, (row, asked), self.values[below] - self.values[nodes])
            nodes = below
        return moves


def _mean_of_leaves(nodes: Any, children: Ints) -> Floats:
    values = nodes["value"].copy()
    sizes = nodes["count"][children]
    for _ in range(nodes["depth"].max()):
        values = np.where(nodes["is_leaf"], values, np.average(values[children], 1, sizes))
    return values


def _rounded_down(thresholds: Floats) -> Floats:
    """To float32, so that every float32 feature stays on its side."""
    rounded = thresholds.astype(np.float32)
    return np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)


@kernel
def _sum_leaves(rows: Floats, trees: _Nodes) -> Floats:
    """Many rows go down a tree in step and without branching, which keeps the processor's pipeline full."""
    roots, depths, features, thresholds, children, values = trees
    sums = np.zeros(len(rows))
    nodes = np.empty(_ROWS_AT_ONCE, np.uint32)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        block = rows[start : start + _ROWS_AT_ONCE]
        for tree in range(len(roots)):
            nodes[:] = roots[tree]
            for _ in range(depths[tree]):
                for r in range(len(block)):
                    node = nodes[r]
                    above = block[r, features[node]] > thresholds[node]
                    nodes[r] = children[node, np.uint32(above)]
            for r in range(len(block)):
                sums[start + r] += values[nodes[r]]
    return sums
