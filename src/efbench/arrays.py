"""The array types that the packages exchange, and the few operations on them that numpy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Names for the reader. numpy's stubs lose track of element types too often for mypy to check them.
Ints = NDArray[Any]
Floats = NDArray[Any]
Bools = NDArray[np.bool_]


def offsets_of(lengths: Ints) -> Ints:
    """Where each of a series of runs starts, followed by where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def spans(starts: Ints, lengths: Ints) -> Ints:
    """All of `range(start, start + length)`, joined."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """The index of each distinct row's first occurrence, and for each row which of those it equals.

    Packing rows into integers is several times faster than `np.unique(axis=0)`.
    """
    keys = np.zeros(len(rows), np.int64)
    for column in np.ascontiguousarray(rows.T):
        lowest = int(column.min(initial=0))
        width = int(column.max(initial=0)) - lowest + 1
        if (int(keys.max(initial=0)) + 1) * width >= 2**62:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * width + column - lowest
    # Asking `unique` for the first occurrences would make it use a slower, stable sort.
    distinct, inverse = np.unique(keys, return_inverse=True)
    first = np.full(len(distinct), len(rows))
    np.minimum.at(first, inverse, np.arange(len(rows)))
    return first, inverse


def rank_in_group(groups: Ints) -> Ints:
    """For sorted group numbers, each element's place within its group."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def find_rows(rows: Ints, known: Ints) -> Ints:
    """For each row, the index of the first equal row in `known`, or -1."""
    first, inverse = distinct_rows(np.concatenate([known, rows]))
    return np.where(first < len(known), first, -1)[inverse[len(known) :]]
