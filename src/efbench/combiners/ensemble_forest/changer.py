"""The prediction changer (Steding 2017, 4.2.3): a tag of its own for when all systems are wrong."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.combiners.ensemble_forest.binary_trees import BinaryTrees, Rows
from efbench.combiners.ensemble_forest.multiway_tree import MultiwayTree
from efbench.combiners.examples import Examples
from efbench.corpus.labels import NO_ANSWER
from efbench.features.sparse import normalise_rows, top_entries


@dataclass(frozen=True, eq=False)
class Changer:
    """The trees that detect a wrong answer of the forest, and suggest another tag."""

    n_systems: int
    detector: BinaryTrees
    suggester: MultiwayTree

    @classmethod
    def grow(cls, examples: Examples, n_systems: int, n_tags: int, min_size: int) -> Changer:
        all_wrong = (examples.features[:, :n_systems] != examples.gold[:, None]).all(axis=1)
        rows = Rows(examples.features, examples.counts, hits=examples.counts * all_wrong)
        detector = BinaryTrees.grow(rows, np.zeros_like(examples.gold), 1, min_size, None)
        failures = examples.recounted(rows.hits)
        suggester = MultiwayTree.grow(failures.features, failures.gold, failures.counts, n_tags)
        return cls(n_systems, detector, suggester)

    def suggest(self, features: Ints) -> tuple[Ints, Floats]:
        """A tag that no system gave, and P(all are wrong) times P(that tag | all are wrong).

        The tag comes from the deepest node on the row's path that knows such a tag.
        """
        tags = np.full(len(features), NO_ANSWER, np.int32)
        shares = np.zeros(len(features))
        for level, rows, nodes in self.suggester.walk(features):
            best, probabilities = top_entries(normalise_rows(level.class_counts), self.n_systems + 1)
            proposed = features[rows, : self.n_systems]
            for rank in range(self.n_systems + 1):
                candidate = best[nodes, rank]
                taken = (proposed == candidate[:, None]).any(axis=1)
                new = ~taken & (candidate != NO_ANSWER)
                tags[rows[new]] = candidate[new]
                shares[rows[new]] = probabilities[nodes[new], rank]
                rows = rows[taken]
                nodes = nodes[taken]
                proposed = proposed[taken]
        return tags, shares * self.detector.shares(features, np.zeros_like(tags))
