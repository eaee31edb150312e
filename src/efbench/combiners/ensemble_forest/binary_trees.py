"""Binary decision trees that ask whether a feature has a value, and estimate how often an answer is yes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, offsets_of
from efbench.corpus.labels import OUTSIDE
from efbench.runtime.compiled import inner_kernel, kernel

# A node is a row of integers. Its children are rows CHILD (the feature has the value) and CHILD + 1.
FEATURE, VALUE, CHILD, SIZE, HITS = range(5)
LEAF = -1
UNLIMITED = 2**31
TOLERANCE = 1e-7  # In bits times examples: equal gains must not differ by rounding.


class Rows(NamedTuple):
    """A row of features stands for `sizes` examples, `hits` of them positive. Features are `OUTSIDE` or more."""

    features: Ints
    sizes: Ints
    hits: Ints


class _Cells(NamedTuple):
    """Sizes and hits per (feature, value), among one node's rows. Feature f's cells begin at `starts[f]`."""

    starts: Ints
    sizes: Ints
    hits: Ints


class _Limits(NamedTuple):
    min_size: int
    max_depth: int


class _Branch(NamedTuple):
    """A node, and the stretch of the rows' order that reaches it."""

    node: int
    start: int
    end: int
    depth: int


@dataclass(frozen=True, eq=False)
class BinaryTrees:
    """Several trees in one table of nodes, whose first rows are their roots."""

    nodes: Ints

    @classmethod
    def grow(cls, rows: Rows, tree_of_row: Ints, n_trees: int, min_size: int, max_depth: int | None) -> BinaryTrees:
        """Grow each tree from its rows. Those of tree -1 are left out.

        Each node asks the question with the highest information gain among those that leave `min_size` examples on
        both sides, until it is pure or has no such question. A tie goes to the lower feature, then the lower value.
        """
        rows = Rows(rows.features, rows.sizes.astype(np.int64), rows.hits.astype(np.int64))
        order = np.argsort(tree_of_row, kind="stable")
        bounds = offsets_of(np.bincount(tree_of_row + 1, minlength=n_trees + 1))[1:]
        starts = offsets_of(rows.features.max(axis=0, initial=0) - OUTSIDE + 1)
        cells = _Cells(starts, np.zeros(starts[-1], np.int64), np.zeros(starts[-1], np.int64))
        counts = np.arange(rows.sizes.sum() + 1)
        bits = counts * np.log2(counts.clip(min=1))
        return cls(_grow(rows, order, bounds, cells, bits, _Limits(min_size, max_depth or UNLIMITED)))

    def shares(self, features: Ints, tree_of_row: Ints) -> Floats:
        """The share of positive examples in each row's leaf; NaN where the tree is -1 or had no examples."""
        return _shares(self.nodes, features, tree_of_row.astype(np.int32))

    def path(self, features: Ints, tree: int) -> tuple[list[tuple[int, int, bool]], int, int]:
        """One row's questions as (feature, value, answer), and the hits and size of its leaf."""
        steps = []
        node = self.nodes[tree]
        while node[FEATURE] != LEAF:
            answer = bool(features[node[FEATURE]] == node[VALUE])
            steps.append((int(node[FEATURE]), int(node[VALUE]), answer))
            node = self.nodes[node[CHILD] + (not answer)]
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


@inner_kernel
def _tally(rows: Rows, chosen: Ints, sign: int, cells: _Cells) -> tuple[int, int]:
    """Add the chosen rows to the cells, or take them away. Returns their size and hits."""
    size = hits = 0
    for place in range(len(chosen)):
        row = chosen[place]
        own_size = rows.sizes[row]
        own_hits = rows.hits[row]
        size += own_size
        hits += own_hits
        for feature in range(rows.features.shape[1]):
            cell = np.uint64(cells.starts[feature] + rows.features[row, feature] - OUTSIDE)
            cells.sizes[cell] += sign * own_size
            cells.hits[cell] += sign * own_hits
    return size, hits


@inner_kernel
def _best_cell(cells: _Cells, allowed: Ints, size: int, hits: int, bits: Floats, min_size: int) -> int:
    """The question that leaves the least entropy, weighing each side by its size; -1 if there is none."""
    best = -1
    least = np.inf
    for place in range(len(allowed)):
        n = cells.sizes[allowed[place]]
        k = cells.hits[allowed[place]]
        if min_size <= n <= size - min_size:
            left = bits[n] - bits[k] - bits[n - k] + bits[size - n] - bits[hits - k] - bits[size - n - hits + k]
            if left < least - TOLERANCE:
                best = allowed[place]
                least = left
    return best


@inner_kernel
def _partition(values: Ints, value: int, chosen: Ints, spare: Ints) -> int:
    """Move the chosen rows that have the value behind the others, keeping both in order. Returns where they start."""
    stayed = moved = 0
    for place in range(len(chosen)):
        if values[chosen[place]] == value:
            spare[moved] = chosen[place]
            moved += 1
        else:
            chosen[stayed] = chosen[place]
            stayed += 1
    for place in range(moved):
        chosen[stayed + place] = spare[place]
    return stayed


@kernel
def _grow(rows: Rows, order: Ints, bounds: Ints, cells: _Cells, bits: Floats, limits: _Limits) -> Ints:
    """Most questions split off few rows. So the larger child inherits its parent's cells, less the smaller's."""
    n_nodes = len(bounds) - 1
    most_questions = min(len(order), len(bits) // limits.min_size)
    nodes = np.full((n_nodes + 2 * most_questions, HITS + 1), LEAF, np.int32)
    spare = np.empty_like(order)
    pending = [_Branch(tree, bounds[tree], bounds[tree + 1], 0) for tree in range(n_nodes)]
    while pending:
        branch = pending.pop()
        size, hits = _tally(rows, order[branch.start : branch.end], +1, cells)
        allowed = np.flatnonzero(cells.sizes >= limits.min_size) if 0 < hits < size else spare[:0]
        while True:
            node = nodes[branch.node]
            node[SIZE] = size
            node[HITS] = hits
            cell = _best_cell(cells, allowed, size, hits, bits, limits.min_size) if 0 < hits < size else -1
            if cell < 0 or branch.depth == limits.max_depth:
                break
            node[FEATURE] = (cells.starts <= cell).sum() - 1
            node[VALUE] = cell - cells.starts[node[FEATURE]] + OUTSIDE
            node[CHILD] = n_nodes
            values = rows.features[:, node[FEATURE]]
            middle = branch.start + _partition(values, node[VALUE], order[branch.start : branch.end], spare)
            yes = _Branch(n_nodes, middle, branch.end, branch.depth + 1)
            no = _Branch(n_nodes + 1, branch.start, middle, branch.depth + 1)
            n_nodes += 2

            mostly_no = yes.end - yes.start <= no.end - no.start
            smaller = yes if mostly_no else no
            branch = no if mostly_no else yes
            pending.append(smaller)
            gone, gone_hits = _tally(rows, order[smaller.start : smaller.end], -1, cells)
            size -= gone
            hits -= gone_hits
        _tally(rows, order[branch.start : branch.end], -1, cells)
    return nodes[:n_nodes].copy()
