"""Sparse matrices of words, features and tags.

scipy is imported only to make one. That takes a fifth of the start of `tag`, and the preset `fast` needs none.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints, rank_in_group
from efbench.corpus.labels import look_up

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class SparseRows(NamedTuple):
    """The arrays of a sparse matrix, for kernels."""

    starts: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, matrix: csr_array | Packed) -> SparseRows:
        starts = matrix.indptr.astype(np.int32, copy=False)
        columns = matrix.indices.astype(np.int32, copy=False)
        return cls(starts, columns, matrix.data.astype(np.float32, copy=False))


@dataclass(frozen=True, eq=False)
class Packed:
    """A sparse matrix as its bare arrays, under scipy's names."""

    data: Floats
    indices: Ints
    indptr: Ints
    shape: tuple[int, int]

    @classmethod
    def of(cls, matrix: csr_array) -> Packed:
        """With 32-bit indices, as kernels want them."""
        return cls(matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32), matrix.shape)

    @cached_property
    def matrix(self) -> csr_array:
        return sparse_matrix((self.data, self.indices, self.indptr), self.shape)


def sparse_matrix(content: Any, shape: tuple[int, int]) -> csr_array:
    """A sparse matrix of scipy's, which is imported only now."""
    from scipy.sparse import csr_array

    return csr_array(content, shape)


def count_pairs(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """A matrix of how often each pair of a row and a column occurs."""
    return sparse_matrix((np.ones(len(rows)), (rows, columns)), shape)


def indicator_matrix(features: Iterable[Sequence[str]], index: dict[str, int]) -> csr_array:
    """A row per list of features. Features that the index lacks are left out."""
    features = list(features)
    rows = np.repeat(np.arange(len(features)), [len(row) for row in features])
    columns = look_up(chain.from_iterable(features), index)
    return count_pairs(rows[columns >= 0], columns[columns >= 0], (len(features), len(index)))


def row_of_entry(matrix: csr_array | Packed) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def only_entries(matrix: csr_array, kept: Bools | Ints) -> csr_array:
    """The matrix without its other stored entries."""
    return sparse_matrix((matrix.data[kept], (row_of_entry(matrix)[kept], matrix.indices[kept])), matrix.shape)


def best_per_row(matrix: csr_array, n: int) -> csr_array:
    """Only the n largest entries of each row. Ties go to the lower column."""
    rows = row_of_entry(matrix)
    return only_entries(matrix, np.lexsort((matrix.indices, -matrix.data, rows))[rank_in_group(rows) < n])


def normalise_rows(matrix: csr_array) -> csr_array:
    """The matrix with each row scaled to sum to 1."""
    shares = matrix.data / matrix.sum(axis=1)[row_of_entry(matrix)]
    return sparse_matrix((shares, matrix.indices, matrix.indptr), matrix.shape)


def scale_rows(matrix: csr_array, factors: Floats) -> csr_array:
    """The matrix with each row multiplied by its factor."""
    scaled = matrix.data * factors[row_of_entry(matrix)]
    return sparse_matrix((scaled, matrix.indices, matrix.indptr), matrix.shape)


def top_entries(matrix: csr_array | Packed, n: int) -> tuple[Ints, Floats]:
    """The columns and values of each row's n largest entries, largest first, padded with -1 and 0."""
    columns = np.full((matrix.shape[0], n), -1, np.int32)
    values = np.zeros((matrix.shape[0], n))
    sizes = np.diff(matrix.indptr)
    rows = sizes.nonzero()[0]
    sizes = sizes[rows]
    starts = matrix.indptr[rows]
    left = matrix.data.astype(float)
    # Taking out each row's largest entry n times is several times quicker than sorting.
    for rank in range(min(n, sizes.max(initial=0))):
        largest = np.maximum.reduceat(left, starts)
        tied = np.where(left == largest.repeat(sizes), matrix.indices, matrix.shape[1])
        first = np.minimum.reduceat(tied, starts)
        left[tied == first.repeat(sizes)] = -np.inf
        has_more = sizes > rank
        columns[rows[has_more], rank] = first[has_more]
        values[rows[has_more], rank] = largest[has_more]
    return columns, values
