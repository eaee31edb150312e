"""Sums per hashed key. For training rows they leave out the row's own fold, and so look as they will on new text."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.features.hashing import slots_of, table_of

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Tally:
    """A hash table whose rows are (how often a key occurred, the sum of its values)."""

    keys: Ints
    sums: Floats

    @classmethod
    def count(cls, keys: Ints, values: Floats | None = None) -> Tally:
        distinct, inverse = np.unique(keys, return_inverse=True)
        sums = np.column_stack([np.bincount(inverse), np.bincount(inverse, values)])
        return cls(*table_of(distinct, sums.astype(np.float32)))

    def look_up(self, keys: Ints) -> Floats:
        return self.sums.take(slots_of(self.keys, keys), axis=0)


def out_of_fold(keys: Ints, values: Floats | None, folds: Ints, queries: Ints, query_folds: Ints) -> Floats:
    """What a tally of the other folds says about each query."""
    sums = np.empty((len(queries), 2), np.float32)
    for fold in range(FOLDS):
        rest = folds != fold
        own = query_folds == fold
        tally = Tally.count(keys[rest], None if values is None else values[rest])
        sums[own] = tally.look_up(queries[own])
    return sums
