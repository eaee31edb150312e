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
    return (starts - offsets[:-1]).repeat(lengths) + np.arange(offsets[-1])


def lengths_of(offsets: Ints) -> Ints:
    """The length of each run: what `offsets_of` was given."""
    return offsets[1:] - offsets[:-1]


def distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """The index of each distinct row's first occurrence, in sorted order, and for each row which of those it equals."""
    return _distinct(np.ascontiguousarray(rows.T))


def distinct_columns(*columns: Ints) -> tuple[Ints, Ints]:
    """`distinct_rows` of these equally long columns side by side."""
    return _distinct(np.array(columns))


def _distinct(columns: Ints) -> tuple[Ints, Ints]:
    """Packing rows into integers is several times faster than `np.unique(axis=0)`."""
    keys = _packed(columns)
    order = keys.argsort()
    in_order = keys[order]
    is_new = np.empty(len(keys), bool)
    is_new[:1] = True
    np.not_equal(in_order[1:], in_order[:-1], out=is_new[1:])
    inverse = np.empty(len(keys), np.intp)
    inverse[order] = np.add.accumulate(is_new, dtype=np.intp) - 1
    # A stable sort would put each first occurrence first, but is slower.
    return np.minimum.reduceat(order, is_new.nonzero()[0]), inverse


def _packed(columns: Ints) -> Ints:
    """An integer for each row, which sorts as the row does."""
    keys = np.zeros(columns.shape[1], np.int64)
    n_keys = 1
    lowests = np.minimum.reduce(columns, axis=1, initial=0).tolist()
    highests = np.maximum.reduce(columns, axis=1, initial=0).tolist()
    for column, lowest, highest in zip(columns, lowests, highests, strict=True):
        width = int(highest) - int(lowest) + 1
        if n_keys * width >= 2**62:
            distinct, keys = np.unique(keys, return_inverse=True)
            n_keys = len(distinct)
        # The values may be negative, but no two rows meet as long as they are less than `width` apart.
        keys = keys * width + column if n_keys > 1 else column.astype(np.int64)
        n_keys *= width
    return keys


def rank_in_group(groups: Ints) -> Ints:
    """For sorted group numbers, each element's place within its group."""
    return np.arange(len(groups)) - groups.searchsorted(groups)


def find_rows(rows: Ints, known: Ints) -> Ints:
    """For each row, the index of the first equal row in `known`, or -1."""
    first, inverse = distinct_rows(np.concatenate([known, rows]))
    return np.where(first < len(known), first, -1)[inverse[len(known) :]]
