"""The distribution of the gold tag, given the values in some columns."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from efbench.arrays import Ints, distinct_rows, find_rows
from efbench.combiners.examples import Examples
from efbench.features.sparse import normalise_rows


@dataclass(frozen=True, eq=False)
class Conditional:
    """A table of each tag's probability, given the values in some columns."""

    columns: tuple[int, ...]
    cases: Ints
    probabilities: csr_array  # A row per case, and an empty last row for unseen ones.

    @classmethod
    def count(cls, examples: Examples, n_tags: int, columns: tuple[int, ...], min_count: int = 1) -> Conditional:
        values = examples.features[:, columns]
        first, case = distinct_rows(values)
        kept = np.flatnonzero(np.bincount(case, examples.counts) >= min_count)
        counts = csr_array((examples.counts.astype(float), (case, examples.gold)), (len(first), n_tags))[kept]
        return cls(columns, values[first[kept]], vstack([normalise_rows(counts), csr_array((1, n_tags))], "csr"))

    def given(self, features: Ints) -> csr_array:
        """A row of probabilities per row of features: empty where the case was not seen in training."""
        return self.probabilities[find_rows(features[:, self.columns], self.cases)]
