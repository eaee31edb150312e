"""Sums per hashed key. For training rows they leave out the row's own fold, and so look as they will on new text."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.compiled import kernel
from efbench.features.hashing import slot_of

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Tally:
    """A hash table whose rows are (how often a key occurred, the sum of its values)."""

    keys: Ints
    sums: Floats

    @classmethod
    def count(cls, keys: Ints, values: Floats | None = None) -> Tally:
        distinct, inverse = np.unique(keys, return_inverse=True)
        table = np.zeros(1 << int(1.5 * len(distinct) + 1).bit_length(), np.int64)
        sums, slots = np.zeros((len(table), 2), np.float32), _enter(table, distinct)
        sums[slots] = np.column_stack([np.bincount(inverse), np.bincount(inverse, values)])
        return cls(table, sums)

    def look_up(self, keys: Ints) -> Floats:
        return _look_up(self.keys, self.sums, keys)


def out_of_fold(keys: Ints, values: Floats | None, folds: Ints, queries: Ints, query_folds: Ints) -> Floats:
    """What a tally of the other folds says about each query."""
    sums = np.empty((len(queries), 2), np.float32)
    for fold in range(FOLDS):
        rest, own = folds != fold, query_folds == fold
        sums[own] = Tally.count(keys[rest], None if values is None else values[rest]).look_up(queries[own])
    return sums


@kernel
def _enter(table: Ints, keys: Ints) -> Ints:
    slots = np.empty(len(keys), np.int64)
    for i, key in enumerate(keys):
        slots[i] = slot_of(table, key)
        table[slots[i]] = key
    return slots


@kernel
def _look_up(table: Ints, sums: Floats, keys: Ints) -> Floats:
    found = np.empty((len(keys), 2), np.float32)
    for i, key in enumerate(keys):
        slot = slot_of(table, key)
        found[i, 0], found[i, 1] = sums[slot, 0], sums[slot, 1]
    return found
