"""C4.5 (Quinlan 1993) on weighted rows of nominal values, with the defaults and the tie rules of Weka's J48."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import NamedTuple

from efbench.corpus.labels import NO_ANSWER

SMALLEST_BRANCH = 2
CONFIDENCE = 0.25
EPSILON = 1e-6  # Weights that differ by less are equal.
_Z = NormalDist().inv_cdf(1 - CONFIDENCE)
_SLACK = 1e-3  # Of gains and training errors.
_PRUNING_SLACK = 0.1 + EPSILON


class Row(NamedTuple):
    """A distinct training example, with its weight."""

    values: Sequence[int]
    tag: int
    weight: float


class Tally(NamedTuple):
    """The weight of some rows, their commonest tag, and the weight of the others. A tie goes to the lower tag."""

    weight: float
    tag: int
    errors: float

    @classmethod
    def of(cls, rows: Iterable[Row]) -> Tally:
        weights = _tag_weights(rows)
        total = sum(weights.values())
        highest = max(weights.values())
        tag = min(tag for tag, weight in weights.items() if weight > highest - EPSILON)
        return cls(total, tag, total - weights[tag])


@dataclass
class Node:
    """A leaf has no branches. A value without a branch gets the node's own tag."""

    tally: Tally
    feature: int = 0
    branches: dict[int, Node] = field(default_factory=dict)

    def classify(self, values: Sequence[int]) -> int:
        node = self
        while node.branches and values[node.feature] in node.branches:
            node = node.branches[values[node.feature]]
        return node.tally.tag

    def leaves(self) -> list[Tally]:
        return [leaf for child in self.branches.values() for leaf in child.leaves()] or [self.tally]


class _Candidate(NamedTuple):
    feature: int
    gain: float
    gain_ratio: float


def learn_tree(rows: Sequence[Row], averaged: Sequence[bool]) -> Node:
    """`averaged` tells for each feature whether it counts in the average gain, which a split must reach."""
    tree = _grow(rows, averaged)
    _collapse(tree)
    return _pruned(tree, rows)


def _grow(rows: Sequence[Row], averaged: Sequence[bool]) -> Node:
    tally = Tally.of(rows)
    if tally.weight < 2 * SMALLEST_BRANCH - EPSILON or tally.errors < EPSILON:
        return Node(tally)
    candidates = [found for feature in range(len(averaged)) if (found := _candidate(rows, feature))]
    gains = [candidate.gain for candidate in candidates if averaged[candidate.feature]]
    best = _Candidate(-1, 0, 0)
    for candidate in candidates if gains else ():
        if candidate.gain >= sum(gains) / len(gains) - _SLACK and candidate.gain_ratio > best.gain_ratio + EPSILON:
            best = candidate
    if best.feature < 0:
        return Node(tally)
    parts = _parted(rows, best.feature)
    return Node(tally, best.feature, {value: _grow(part, averaged) for value, part in parts.items()})


def _candidate(rows: Sequence[Row], feature: int) -> _Candidate | None:
    """None unless two branches would be large enough."""
    parts = _parted(rows, feature)
    if len(parts) < 2:
        return None
    branches = [_tag_weights(part) for part in parts.values()]
    sizes = [sum(weights.values()) for weights in branches]
    if sum(size > SMALLEST_BRANCH - EPSILON for size in sizes) < 2:
        return None
    saved = _bits(list(_tag_weights(rows).values())) - sum(_bits(list(weights.values())) for weights in branches)
    saved = saved if abs(saved) >= EPSILON else 0
    return _Candidate(feature, saved / sum(sizes), saved / _bits(sizes))


def _collapse(node: Node) -> None:
    """Remove the subtrees that make no fewer training errors than a leaf."""
    if sum(leaf.errors for leaf in node.leaves()) >= node.tally.errors - _SLACK:
        node.branches = {}
    for child in node.branches.values():
        _collapse(child)


def _pruned(node: Node, rows: Sequence[Row]) -> Node:
    """The node itself, a leaf or its largest branch: the simplest that is expected to be as good."""
    if not node.branches:
        return node
    parts = _parted(rows, node.feature)
    node.branches = {value: _pruned(child, parts[value]) for value, child in node.branches.items()}
    leaf = Node(node.tally)
    raised = _refilled(_largest_branch(node), rows)
    as_leaf, as_raised, as_it_is = map(_expected_errors, (leaf, raised, node))
    if as_leaf < min(as_it_is, as_raised) + _PRUNING_SLACK:
        return leaf
    return _pruned(raised, rows) if as_raised < as_it_is + _PRUNING_SLACK else node


def _largest_branch(node: Node) -> Node:
    """A tie goes to the last value, and "no answer" comes after all tags."""
    highest = max(child.tally.weight for child in node.branches.values())
    values = [value for value, child in node.branches.items() if child.tally.weight > highest - EPSILON]
    return node.branches[NO_ANSWER if NO_ANSWER in values else max(values)]


def _refilled(node: Node | None, rows: Sequence[Row]) -> Node:
    """The same tests, on other rows."""
    if not (node and node.branches):
        return Node(Tally.of(rows))
    parts = _parted(rows, node.feature)
    branches = {value: _refilled(node.branches.get(value), part) for value, part in parts.items()}
    return Node(Tally.of(rows), node.feature, branches)


def _expected_errors(node: Node) -> float:
    return sum(leaf.errors + _further_errors(leaf.weight, leaf.errors) for leaf in node.leaves())


def _further_errors(n: float, errors: float) -> float:
    """How far the upper confidence limit of a leaf's errors lies above those seen."""
    if errors < 1:
        without_errors = n * (1 - CONFIDENCE ** (1 / n))
        return without_errors + errors * (_further_errors(n, 1) - without_errors)
    if errors + 0.5 >= n:
        return max(n - errors, 0)
    rate = (errors + 0.5) / n
    margin = _Z * math.sqrt(rate * (1 - rate) / n + _Z**2 / (4 * n**2))
    limit = (rate + _Z**2 / (2 * n) + margin) / (1 + _Z**2 / n)
    return limit * n - errors


def _parted(rows: Iterable[Row], feature: int) -> dict[int, list[Row]]:
    parts = defaultdict(list)
    for row in rows:
        parts[row.values[feature]].append(row)
    return parts


def _tag_weights(rows: Iterable[Row]) -> dict[int, float]:
    weights: dict[int, float] = defaultdict(float)
    for _, tag, weight in rows:
        weights[tag] += weight
    return weights


def _bits(weights: Sequence[float]) -> float:
    """The entropy of these weights, times their sum."""
    total = sum(weights)
    return sum(weight * math.log2(total / weight) for weight in weights)
