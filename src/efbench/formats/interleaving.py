"""Making the bytes of a new file from columns of labels, without a Python object per word or per distinct word."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.errors import require
from efbench.formats.scanner import copy_bytes
from efbench.runtime.compiled import STRIDE, kernel

END = "\0"


class Spelt(NamedTuple):
    """A column as bytes: row i has text number `ids[i]`, or none. In `texts`, each is followed by `END`."""

    ids: Ints
    texts: bytes

    @classmethod
    def of(cls, labels: Labels, before: str = "", after: str = "") -> Spelt:
        """The labels, each between these two texts."""
        texts = f"{before}{f'{after}{END}{before}'.join(labels.names)}{after}{END}"
        require(texts.count(END) <= max(len(labels.names), 1), "A NUL character cannot be written to a text file.")
        return cls(labels.ids, texts.encode())

    @classmethod
    def at(cls, rows: Ints, n_rows: int, texts: bytes) -> Spelt:
        """A text for each of these rows, and none for the others."""
        ids = np.full(n_rows, NO_ANSWER, np.int32)
        ids[rows] = np.arange(len(rows))
        return cls(ids, texts)


def interleave(columns: Sequence[Labels | Spelt], ended: Bools | None = None) -> bytes:
    """The first row's text in each column, then the second row's, and so on.

    `END` follows the rows that are `ended`, so that the result can be the texts of another column.
    """
    spelt = [Spelt.of(column) if isinstance(column, Labels) else column for column in columns]
    # Before each column's texts stands an empty one, which `NO_ANSWER` thus comes to mean.
    pieces = [END.encode() + column.texts for column in spelt]
    pool = np.frombuffer(b"".join([*pieces, bytes(STRIDE)]), np.uint8)
    ends = np.flatnonzero(pool == 0)
    starts = np.append(0, ends + 1)
    firsts = np.searchsorted(ends, offsets_of(np.fromiter(map(len, pieces), np.int64))[:-1]) + 1
    ids = np.stack([column.ids for column in spelt], dtype=np.int32)
    ended = np.zeros(ids.shape[1], bool) if ended is None else ended

    size = _interleave(ids, firsts, starts, ended, pool, np.empty(0, np.uint8))
    data = np.empty(size + STRIDE, np.uint8)
    _interleave(ids, firsts, starts, ended, pool, data)
    return data[:size].tobytes()


@kernel
def _interleave(ids: Ints, firsts: Ints, starts: Ints, ended: Bools, pool: Ints, data: Ints) -> int:
    """The number of bytes, which are written only if there is room for any."""
    size = 0
    for row in range(ids.shape[1]):
        for column in range(ids.shape[0]):
            text = firsts[column] + ids[column, row]
            start = starts[text]
            end = starts[text + 1] - 1
            if len(data):
                copy_bytes(pool, start, end, data, size)
            size += end - start
        if ended[row]:
            if len(data):
                data[size] = 0
            size += 1
    return size
