"""Training data without repeats: most tokens look like many others."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Ints, distinct_rows


@dataclass(frozen=True, eq=False)
class Examples:
    """Distinct rows of features and gold tag, and how many tokens each stands for."""

    features: Ints
    gold: Ints
    counts: Ints

    @classmethod
    def of(cls, features: Ints, gold: Ints) -> Examples:
        first, inverse = distinct_rows(np.column_stack([features, gold]))
        return cls(features[first], gold[first], np.bincount(inverse, minlength=len(first)))

    def recounted(self, counts: Ints) -> Examples:
        return Examples(self.features[counts > 0], self.gold[counts > 0], counts[counts > 0])
