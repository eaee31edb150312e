"""Sums per hashed key."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.features.hashing import first_slot, hash_columns, slot_of, table_of
from efbench.runtime.compiled import kernel, prefetch

FOLDS = 5
_ROWS_AHEAD = 16


@dataclass(frozen=True, eq=False)
class Tally:
    """A hash table whose rows are (how often a key occurred, the sum of its values)."""

    keys: Ints
    sums: Floats

    @classmethod
    def count(cls, keys: Ints, values: Floats | None = None) -> Tally:
        """Count these keys, and add up their values."""
        distinct, inverse = np.unique(keys, return_inverse=True)
        sums = np.column_stack([np.bincount(inverse), np.bincount(inverse, values)])
        return cls(*table_of(distinct, sums.astype(np.float32)))

    def look_up(self, keys: Ints) -> Floats:
        """The row of each key, with zeros for a key that never occurred."""
        return _look_up(self.keys, self.sums, keys)

    def sums_of_rows(self, columns: Sequence[Ints]) -> Floats:
        """The sum for each key of `hash_rows(*columns)`, in one call, which counts when the columns are short."""
        return sums_of_rows(self.keys, self.sums, np.array(columns, np.int64), 0)


@kernel
def _look_up(keys: Ints, sums: Floats, wanted: Ints) -> Floats:
    found = np.empty((len(wanted), 2), np.float32)
    for row in range(len(wanted)):
        # Memory is slow, so the slot of a later row is asked for now.
        later = first_slot(keys, wanted[min(row + _ROWS_AHEAD, len(wanted) - 1)])
        prefetch(keys, later)
        prefetch(sums, 2 * later)
        slot = slot_of(keys, wanted[row])
        found[row, 0] = sums[slot, 0]
        found[row, 1] = sums[slot, 1]
    return found


@kernel
def sums_of_rows(keys: Ints, sums: Floats, columns: Ints, salt: int) -> Floats:
    """The sum for each key `hash_columns(columns) ^ salt` in a tally's arrays, for kernels."""
    return _look_up(keys, sums, hash_columns(columns) ^ salt)[:, 1].copy()


def out_of_fold(keys: Ints, values: Floats | None, folds: Ints, queries: Ints, query_folds: Ints) -> Floats:
    """What a tally of the other folds says about each query. So training rows look as they will on new text."""
    sums = np.empty((len(queries), 2), np.float32)
    for fold in range(FOLDS):
        rest = folds != fold
        own = query_folds == fold
        tally = Tally.count(keys[rest], None if values is None else values[rest])
        sums[own] = tally.look_up(queries[own])
    return sums
