"""Weka's Hoeffding tree, with its adaptive leaves chosen afterwards.

An adaptive leaf answers by Naive Bayes, unless the majority has been right more often on the tokens that it has
seen. To keep that score, Weka asks Naive Bayes about every tag for every token, which takes most of its time. The
score does not affect the tree. So Weka grows it with plain Naive Bayes leaves, and we count the score here, over the
tags that a leaf has met. A test holds the result to Weka's own.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import jpype
import numpy as np

from efbench.arrays import Floats, Ints, distinct_rows
from efbench.combiners.weka.instances import Header
from efbench.combiners.weka.learners import WekaCombiner, WekaModel
from efbench.runtime.compiled import kernel

_TREE = "weka.classifiers.trees.HoeffdingTree"
_BAYES_LEAF = "weka.classifiers.trees.ht.NBNode"


class _Stream(NamedTuple):
    """The tokens that a leaf has learned from, in order."""

    features: Ints
    gold: Ints


@dataclass(frozen=True)
class Hoeffding(WekaCombiner):
    """The Hoeffding tree (Domingos and Hulten 2000), which reads the tokens in the corpus's order."""

    large_from = 300_000

    def command_line(self, seed: int) -> str:
        return f"{_TREE} -L 1"

    def _finish(self, model: WekaModel, features: Ints, gold: Ints) -> None:
        for leaf, tokens in _tokens_of_leaves(model, features):
            bayes = _field(_BAYES_LEAF, "m_bayes").get(leaf)
            # Earlier tokens went to the leaf's ancestors. Each tag's count starts at one.
            n_seen = round(bayes.getClassEstimator().getSumOfCounts()) - model.header.n_classes
            seen = tokens[len(tokens) - n_seen :]
            stream = _Stream(features[seen], gold[seen])
            if n_seen and _majority_score(leaf, stream) > _bayes_score(model.header, stream):
                _field(_BAYES_LEAF, "m_nbWeightThreshold").setDouble(leaf, math.inf)


def _field(owner: str, name: str) -> Any:
    """Weka has no public way to a tree's nodes."""
    field = jpype.JClass(owner).class_.getDeclaredField(name)
    field.setAccessible(True)
    return field


def _tokens_of_leaves(model: WekaModel, features: Ints) -> list[tuple[Any, Ints]]:
    """Each leaf that has a Naive Bayes model, and the tokens that the finished tree sends there."""
    root = _field(_TREE, "m_root").get(model.classifier)
    first, inverse = distinct_rows(features)
    numbers: dict[Any, int] = {}
    leaves = (root.leafForInstance(row, None, None).m_theNode for row in model.header.load(features[first]))
    leaf_of_token = np.array([numbers.setdefault(leaf, len(numbers)) for leaf in leaves])[inverse]
    ends = np.cumsum(np.bincount(leaf_of_token))
    tokens = np.split(np.argsort(leaf_of_token, kind="stable"), ends[:-1])
    return [pair for pair in zip(numbers, tokens, strict=True) if isinstance(pair[0], jpype.JClass(_BAYES_LEAF))]


def _majority_score(leaf: Any, stream: _Stream) -> int:
    entries = list(leaf.m_classDistribution.entrySet())
    tags = np.array([int(entry.getKey().removeprefix("t")) for entry in entries])
    place_of_tag = np.zeros(tags.max() + 1, np.int64)
    place_of_tag[tags] = np.arange(len(tags))
    gold = place_of_tag[stream.gold]
    at_first = np.array([entry.getValue().m_weight for entry in entries]) - np.bincount(gold, minlength=len(tags))
    # A tag that the leaf did not inherit enters with a weight of one.
    return _count_majority_hits(np.where(at_first > 1, at_first, 0.0), gold)


@kernel
def _count_majority_hits(weights: Floats, gold: Ints) -> int:
    """A tie goes to the earlier tag, and a weight of 0 is no tag."""
    hits = 0
    best = weights.argmax()
    for tag in gold:
        hits += tag == best and weights[best] > 0
        weights[tag] = max(weights[tag], 1) + 1
        if weights[tag] > weights[best] or (weights[tag] == weights[best] and tag < best):
            best = tag
    return hits


def _bayes_score(header: Header, stream: _Stream) -> int:
    # All tags that the leaf never meets are equally likely, so the first stands for them.
    met = np.unique(stream.gold)
    tags = np.union1d(met, np.setdiff1d(np.arange(header.n_classes), met)[:1])
    n_values = np.array([len(values) + 1 for values in header.declared], float)
    cells = (stream.features.astype(np.int64) + 1) * len(n_values) + np.arange(len(n_values))
    _, values = np.unique(cells, return_inverse=True)
    gold = np.searchsorted(tags, stream.gold)
    return _count_bayes_hits(values.reshape(cells.shape), gold, n_values, len(tags), header.n_classes)


@kernel
def _count_bayes_hits(values: Ints, gold: Ints, n_values: Floats, n_tags: int, n_classes: int) -> int:
    """How often Naive Bayes with Laplace's rule knows a token's tag from the tokens before it.

    `values` are numbered across all features. A tie goes to the earlier tag.
    """
    with_value = np.ones((values.max() + 1, n_tags))
    with_tag = np.zeros(n_tags)
    probabilities = np.empty(n_tags)
    hits = 0
    for token in range(len(gold)):
        for tag in range(n_tags):
            probabilities[tag] = (with_tag[tag] + 1) / (token + n_classes)
        for feature in range(len(n_values)):
            counts = with_value[values[token, feature]]
            for tag in range(n_tags):
                probabilities[tag] *= counts[tag] / (with_tag[tag] + n_values[feature])
        hits += probabilities.argmax() == gold[token]

        with_tag[gold[token]] += 1
        for value in values[token]:
            with_value[value, gold[token]] += 1
    return hits
