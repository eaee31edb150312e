"""Tallies for training rows: they leave out the row's own fold, and so look as they will on new text."""

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.features.tally import Tally

FOLDS = 5


def out_of_fold(keys: Ints, values: Floats | None, folds: Ints, queries: Ints, query_folds: Ints) -> Floats:
    """What a tally of the other folds says about each query."""
    sums = np.empty((len(queries), 2), np.float32)
    for fold in range(FOLDS):
        rest = folds != fold
        own = query_folds == fold
        tally = Tally.count(keys[rest], None if values is None else values[rest])
        sums[own] = tally.look_up(queries[own])
    return sums
