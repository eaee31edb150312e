"""Binary decision trees that ask whether a feature has a value, and estimate how often an answer is yes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats, Ints, offsets_of
from efbench.corpus.labels import OUTSIDE
from efbench.runtime.compiled import kernel

# A node is a row of integers. Its children are rows CHILD (the feature has the value) and CHILD + 1.
FEATURE, VALUE, CHILD, SIZE, HITS = range(5)
LEAF = -1
UNLIMITED = 2**31
TOLERANCE = 1e-7  # In bits times examples: equal gains must not differ by rounding.


@dataclass(frozen=True, eq=False)
class BinaryTrees:
    """Several trees in one table of nodes, whose first rows are their roots."""

    nodes: Ints

    @classmethod
    def grow(
        cls,
        features: Ints,
        tree_of_row: Ints,
        n_trees: int,
        sizes: Ints,
        hits: Ints,
        min_size: int,
        max_depth: int | None,
    ) -> BinaryTrees:
        """Grow each tree from its rows. A row stands for `sizes` examples, `hits` of them positive.

        Features are `OUTSIDE` or more, and rows of tree -1 are left out. Each node asks the question with the
        highest information gain among those that leave `min_size` examples on both sides, until it is pure
        or has no such question. A tie goes to the lower feature, then the lower value.
        """
        order = np.argsort(tree_of_row, kind="stable")
        bounds = offsets_of(np.bincount(tree_of_row + 1, minlength=n_trees + 1))[1:]
        counts = np.column_stack([sizes, hits]).astype(np.int64)
        n = np.arange(sizes.sum() + 1)
        bits = n * np.log2(n.clip(min=1))
        starts = offsets_of(features.max(axis=0, initial=0) - OUTSIDE + 1)
        return cls(_grow(features, counts, order, bounds, starts, bits, min_size, max_depth or UNLIMITED))

    def shares(self, features: Ints, tree_of_row: Ints) -> Floats:
        """The share of positive examples in each row's leaf; NaN where the tree is -1 or had no examples."""
        return _shares(self.nodes, features, tree_of_row.astype(np.int32))

    def path(self, features: Ints, tree: int) -> tuple[list[tuple[int, int, bool]], int, int]:
        """One row's questions as (feature, value, answer), and the hits and size of its leaf."""
        steps, node = [], self.nodes[tree]
        while node[FEATURE] != LEAF:
            steps.append((int(node[FEATURE]), int(node[VALUE]), bool(features[node[FEATURE]] == node[VALUE])))
            node = self.nodes[node[CHILD] + (not steps[-1][2])]
        return steps, int(node[HITS]), int(node[SIZE])


@kernel
def _shares(nodes: Ints, features: Ints, tree_of_row: Ints) -> Floats:
    shares = np.full(len(features), np.nan)
    for row, node in enumerate(tree_of_row):
        if node >= 0:
            while nodes[node, FEATURE] != LEAF:
                node = nodes[node, CHILD] + (features[row, nodes[node, FEATURE]] != nodes[node, VALUE])
            shares[row] = nodes[node, HITS] / nodes[node, SIZE]
    return shares


@kernel
def _tally(features: Ints, counts: Ints, rows: Ints, sign: int, starts: Ints, cells: Ints) -> tuple[int, int]:
    """Add rows to the counts per (feature, value), or take them away. Returns their size and hits.

    Feature f's cells begin at `starts[f]`.
    """
    size = hits = 0
    for row in rows:
        size, hits = size + counts[row, 0], hits + counts[row, 1]
        for feature in range(features.shape[1]):
            cell = starts[feature] + features[row, feature] - OUTSIDE
            cells[cell, 0] += sign * counts[row, 0]
            cells[cell, 1] += sign * counts[row, 1]
    return size, hits


@kernel
def _best_cell(cells: Ints, allowed: Ints, size: int, hits: int, bits: Floats, min_size: int) -> int:
    """The question that leaves the least entropy, weighing each side by its size; -1 if there is none."""
    best, least = -1, np.inf
    for cell in allowed:
        n, k = cells[cell, 0], cells[cell, 1]
        if min_size <= n <= size - min_size:
            left = bits[n] - bits[k] - bits[n - k] + bits[size - n] - bits[hits - k] - bits[size - n - hits + k]
            if left < least - TOLERANCE:
                best, least = cell, left
    return best


@kernel
def _partition(features: Ints, order: Ints, start: int, end: int, feature: int, value: int, spare: Ints) -> int:
    """Move the rows that have the value behind the others, keeping both in order. Returns where they start."""
    middle, moved = start, 0
    for place in range(start, end):
        if features[order[place], feature] == value:
            spare[moved], moved = order[place], moved + 1
        else:
            order[middle], middle = order[place], middle + 1
    for place in range(moved):
        order[middle + place] = spare[place]
    return middle


@kernel
def _grow(
    features: Ints,
    counts: Ints,
    order: Ints,
    bounds: Ints,
    starts: Ints,
    bits: Floats,
    min_size: int,
    max_depth: int,
) -> Ints:
    """Most questions split off few rows. So the larger child inherits its parent's counts, less the smaller's."""
    n_nodes = len(bounds) - 1
    nodes = np.full((n_nodes + 2 * min(len(order), len(bits) // min_size), 5), LEAF, np.int32)
    cells, spare = np.zeros((starts[-1], 2), np.int64), np.empty_like(order)
    pending = [(tree, bounds[tree], bounds[tree + 1], 0) for tree in range(n_nodes)]
    while pending:
        node, start, end, depth = pending.pop()
        size, hits = _tally(features, counts, order[start:end], +1, starts, cells)
        allowed = np.flatnonzero(cells[:, 0] >= min_size) if 0 < hits < size else spare[:0]
        while True:
            nodes[node, SIZE], nodes[node, HITS] = size, hits
            cell = _best_cell(cells, allowed, size, hits, bits, min_size) if 0 < hits < size else -1
            if cell < 0 or depth == max_depth:
                break
            feature = int((starts <= cell).sum()) - 1
            value = cell - starts[feature] + OUTSIDE
            nodes[node, FEATURE], nodes[node, VALUE], nodes[node, CHILD] = feature, value, n_nodes
            middle, depth = _partition(features, order, start, end, feature, value, spare), depth + 1
            if end - middle <= middle - start:
                smaller, node, end = (n_nodes, middle, end, depth), n_nodes + 1, middle
            else:
                smaller, node, start = (n_nodes + 1, start, middle, depth), n_nodes, middle
            pending.append(smaller)
            gone, gone_hits = _tally(features, counts, order[smaller[1] : smaller[2]], -1, starts, cells)
            size, hits, n_nodes = size - gone, hits - gone_hits, n_nodes + 2
        _tally(features, counts, order[start:end], -1, starts, cells)
    return nodes[:n_nodes].copy()
