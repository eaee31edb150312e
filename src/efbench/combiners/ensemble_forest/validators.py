"""The base validators and their expected error (Steding 2017, 4.2.1 and 4.2.2)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.combiners.ensemble_forest.binary_trees import SIZE, BinaryTrees, Rows
from efbench.combiners.examples import Examples
from efbench.combiners.learned import Column
from efbench.corpus.labels import NO_ANSWER

TRUST_WITHOUT_TREE = 0.5
ERROR_WITHOUT_EVIDENCE = 1.0

# From each row's trust minus its correctness, and a function that averages over each tree's rows.
ErrorMeasure = Callable[[Floats, Callable[[Floats], Floats]], Floats]
ERROR_MEASURES: dict[str, ErrorMeasure] = {
    "avg_error": lambda deviations, mean: mean(np.abs(deviations)),
    "avg_error_improved": lambda deviations, mean: np.abs(mean(deviations)),
}


@dataclass(frozen=True, eq=False)
class Validators:
    """One system's trees, one per tag, and each tree's expected error."""

    system: int
    trees: BinaryTrees
    errors: Floats

    @classmethod
    def grow(cls, system: int, examples: Examples, n_tags: int, min_size: int, max_depth: int | None) -> Validators:
        proposed = examples.features[:, system]
        hits = examples.counts * (proposed == examples.gold)
        trees = BinaryTrees.grow(Rows(examples.features, examples.counts, hits), proposed, n_tags, min_size, max_depth)
        return cls(system, trees, np.zeros(n_tags))

    def with_errors(self, examples: Examples, measure: str) -> Validators:
        """Measure the trees on the error-detection examples."""
        proposed = examples.features[:, self.system]
        deviations = self.trees.shares(examples.features, proposed) - (proposed == examples.gold)
        judged = ~np.isnan(deviations)
        tags = proposed[judged]
        counts = examples.counts[judged]
        sizes = np.bincount(tags, counts, len(self.errors))

        def mean(values: Floats) -> Floats:
            return np.bincount(tags, counts * values, len(sizes)) / sizes.clip(min=1)

        errors = np.where(sizes > 0, ERROR_MEASURES[measure](deviations[judged], mean), ERROR_WITHOUT_EVIDENCE)
        return Validators(self.system, self.trees, errors)

    def judge(self, features: Ints) -> tuple[Floats, Floats]:
        """The trust in the system's tag for each row, and the expected error of that trust."""
        proposed = features[:, self.system]
        trees = np.where(proposed < len(self.errors), proposed, NO_ANSWER)
        trust = self.trees.shares(features, trees)
        errors = np.where(np.isnan(trust), ERROR_WITHOUT_EVIDENCE, self.errors[trees])
        return np.where(proposed == NO_ANSWER, 0.0, np.nan_to_num(trust, nan=TRUST_WITHOUT_TREE)), errors

    def explain(self, features: Ints, columns: list[Column]) -> list[str]:
        """The path of one row through the tree for the system's tag."""
        system, tags = columns[self.system]
        tag = features[self.system]
        if tag == NO_ANSWER:
            return []
        if tag >= len(self.errors) or not self.trees.nodes[tag, SIZE]:
            return [f"{system} never said {tags[tag]} in training, so it has no tree for that tag"]
        steps, hits, size = self.trees.path(features, tag)
        answers = [_answer(columns[feature], value, yes) for feature, value, yes in steps]
        verdict = f"right in {hits} of {size} cases, expected error {self.errors[tag]:.3f}"
        return [f"tree ({system}, {tags[tag]}): {' > '.join([*answers, verdict])}"]


def _answer(column: Column, value: int, yes: bool) -> str:
    name, values = column
    spelled = (*values, "outside", "no answer")[value]
    return f"{name} is {spelled}" if yes else f"{name} is not {spelled}"
