"""Weka's AdaBoostM1 on J48, keeping one of Weka's trees in memory at a time.

Each node of a J48 tree holds a table of values by classes, so ten trees over Brown's tags fill more than 12 GB.
After each round we therefore read the tree's rules out of Weka, and let Weka forget the tree.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import jpype
import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.combiners.contract import CombinerModel
from efbench.combiners.row_classifier import RowClassifierModel, RowModel
from efbench.combiners.weka.instances import Header
from efbench.combiners.weka.jvm import collect_garbage, interruptibly
from efbench.combiners.weka.learners import WekaCombiner, WekaModel
from efbench.corpus.labels import NO_ANSWER
from efbench.errors import require
from efbench.features.sparse import normalise_rows

# A line of J48's printed tree: a bar per level, a test, and at a leaf its tag.
_BRANCH = re.compile(r"^([| ]*)(?:f(\d+) = (?:t(\d+)|none)|(?=:))(?:: t(\d+))?", re.MULTILINE)


@dataclass
class Node:
    """A branch leads to a node or to a tag. A value without a branch gets the tag of the most branches."""

    feature: int = 0
    branches: dict[int, Node | int] = field(default_factory=dict)

    @classmethod
    def parse(cls, printed: str) -> Node:
        path = [cls()]
        for bars, feature, value, tag in _BRANCH.findall(printed):
            del path[bars.count("|") + 1 :]
            node, child = path[-1], int(tag) if tag else cls()
            node.feature, node.branches[int(value or NO_ANSWER)] = int(feature or 0), child
            if isinstance(child, Node):
                path.append(child)
        return path[0]

    def classify(self, row: list[int]) -> int:
        child = self.branches.get(row[self.feature])
        if child is None:
            tags = Counter(c if isinstance(c, int) else c.classify(row) for c in self.branches.values())
            return tags.most_common(1)[0][0]
        return child if isinstance(child, int) else child.classify(row)


@dataclass(frozen=True, eq=False)
class BoostedRules(RowModel):
    trees: list[Node]
    weights: Floats
    header: Header

    def probabilities(self, features: Ints) -> csr_array:
        """Each tag's share of the trees' weights."""
        tags = np.array(
            [tree.classify(row) for row in self.header.translate(features).tolist() for tree in self.trees], int
        )
        rows = np.repeat(np.arange(len(features)), len(self.trees))
        return normalise_rows(
            csr_array((np.tile(self.weights, len(features)), (rows, tags)), (len(features), self.header.n_tags))
        )


def _protected(booster: Any, owner: str, name: str) -> Any:
    """Weka has no public way to a booster's members."""
    member = jpype.JClass(f"weka.classifiers.{owner}").class_.getDeclaredField(name)
    member.setAccessible(True)
    return member.get(booster)


@dataclass(frozen=True)
class AdaBoostJ48(WekaCombiner):
    """AdaBoost.M1 (Freund and Schapire 1996) on C4.5, by reweighting. A test holds its tags to Weka's own."""

    rounds: int = 10
    is_c45 = True

    def __post_init__(self) -> None:
        require(self.rounds > 0, "rounds must be at least 1.")

    def command_line(self, seed: int) -> str:
        return f"weka.classifiers.meta.AdaBoostM1 -I {self.rounds} -W weka.classifiers.trees.J48"

    def _build(self, untrained: WekaModel, instances: Any) -> CombinerModel:
        classifier = untrained.classifier
        classifier.initializeClassifier(instances)
        members, trees = _protected(classifier, "IteratedSingleClassifierEnhancer", "m_Classifiers"), list[Node]()
        while interruptibly(classifier.next):
            trees.append(Node.parse(members[len(trees)].toString()))
            members[len(trees) - 1] = None
            collect_garbage()
        if not trees:  # The first tree made no error, or too many, and decides alone.
            return replace(untrained, classifier=members[0])
        weights = np.array(_protected(classifier, "meta.AdaBoostM1", "m_Betas"))[: len(trees)]
        return RowClassifierModel(untrained.systems, untrained.space, BoostedRules(trees, weights, untrained.header))
