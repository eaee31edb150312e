"""A decision tree with a branch per value of a feature (ID3, Quinlan 1986)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints, distinct_rows, find_rows


@dataclass(frozen=True, eq=False)
class Level:
    """The nodes at one depth."""

    branches: Ints  # Each node's parent, and the value that leads from there to it.
    class_counts: csr_array
    asked: Ints  # The feature that each node asks for; -1 at a leaf.


@dataclass(frozen=True, eq=False)
class MultiwayTree:
    """A decision tree with a branch for each value of a feature."""

    levels: tuple[Level, ...]

    @classmethod
    def grow(cls, features: Ints, classes: Ints, counts: Ints, n_classes: int) -> MultiwayTree:
        """Split on the feature with the highest information gain until a node is pure or all its rows alike.

        A tie goes to the lower feature. Nothing is pruned.
        """
        levels = []
        rows = np.arange(len(classes))
        steps = np.zeros((len(rows), 2), np.int64)
        while len(rows):
            first, node = distinct_rows(steps)
            class_counts = csr_array((counts[rows].astype(float), (node, classes[rows])), (len(first), n_classes))
            left = np.column_stack([_entropy_left(node, f[rows], classes[rows], counts[rows]) for f in features.T])
            splits = (np.diff(class_counts.indptr) > 1) & np.isfinite(left).any(axis=1)
            asked = np.where(splits, left.round(7).argmin(axis=1), -1)
            levels.append(Level(steps[first], class_counts, asked))
            rows, steps = _descend(features, rows, node, asked)
        return cls(tuple(levels))

    def walk(self, features: Ints) -> Iterator[tuple[Level, Ints, Ints]]:
        """Level by level, the rows that get there and their nodes. A row stops at a value without a branch."""
        rows = np.arange(len(features))
        steps = np.zeros((len(rows), 2), np.int64)
        for level in self.levels:
            node = find_rows(steps, level.branches)
            rows = rows[node >= 0]
            node = node[node >= 0]
            yield level, rows, node
            rows, steps = _descend(features, rows, node, level.asked)


def _descend(features: Ints, rows: Ints, node: Ints, asked: Ints) -> tuple[Ints, Ints]:
    inner = asked[node] >= 0
    rows = rows[inner]
    node = node[inner]
    return rows, np.column_stack([node, features[rows, asked[node]]])


def _entropy_left(node: Ints, values: Ints, classes: Ints, counts: Ints) -> Floats:
    """Per node, its size times the entropy of the class given the value; infinite if it has only one value."""

    def bits(*columns: Ints) -> tuple[Floats, Ints]:
        first, inverse = distinct_rows(np.column_stack([node, *columns]))
        sizes = np.bincount(inverse, counts)
        return np.bincount(node[first], sizes * np.log2(sizes)), np.bincount(node[first])

    by_value, n_values = bits(values)
    return np.where(n_values > 1, by_value - bits(values, classes)[0], np.inf)
