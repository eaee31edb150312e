"""A chunk of a file as rows of cells, without a Python object per cell."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.labels import Labels
from efbench.errors import InputError
from efbench.formats.chunks import Chunk
from efbench.formats.scanner import Grid, Spans, column_of, number, scan, splice

UNTAGGED = "_"


@dataclass(frozen=True)
class Dialect:
    """How a format parts its cells, and how a cell spells its value."""

    delimiter: str = "\t"
    quoted: bool = False
    or_spaces: bool = False
    unescape: Callable[[str], str] | None = None
    escape: Callable[[str], str] = str


def labels_at(data: bytes, spans: Spans) -> Labels:
    """The strings in these stretches of UTF-8."""
    ids, firsts = number(data, spans)
    # One call decodes all the distinct strings, each followed by a NUL, which no text holds.
    places = np.arange(len(firsts))
    joined = splice(bytes(len(firsts)), Spans(places, places), data, Spans(spans.starts[firsts], spans.ends[firsts]))
    return Labels(ids, tuple(joined.decode().split("\0")[:-1]))


def value_of(cell: str) -> str | None:
    """None for a cell that stands for a missing value."""
    return None if cell.strip() in ("", UNTAGGED) else cell


@dataclass(frozen=True, eq=False)
class Cells:
    """A chunk of a file as rows of cells."""

    chunk: Chunk
    dialect: Dialect
    grid: Grid

    @classmethod
    def of(cls, chunk: Chunk, dialect: Dialect) -> Cells:
        """Scan a chunk."""
        return cls(chunk, dialect, scan(chunk.data, dialect.delimiter, dialect.quoted, dialect.or_spaces))

    def __len__(self) -> int:
        return len(self.grid.filled)

    @cached_property
    def widths(self) -> Ints:
        """Each row's number of cells, the empty ones included."""
        return np.diff(self.grid.offsets)

    @cached_property
    def blank(self) -> Bools:
        """Whether each row is empty."""
        return self.grid.filled == 0

    def lines(self, rows: Ints) -> Ints:
        """The line of the file in which each of these rows starts."""
        return self.chunk.first_line + self.grid.lines[rows]

    def spans(self, places: int | Ints, rows: Ints) -> Spans:
        """Where the cell at this place stands in each of these rows."""
        return column_of(self.grid, places, rows)

    def column(self, place: int, rows: Ints) -> Labels:
        """The cells at this place in these rows, unescaped."""
        cells = labels_at(self.chunk.data, self.spans(place, rows))
        return cells.mapped(self.dialect.unescape) if self.dialect.unescape else cells

    def values(self, place: int, rows: Ints) -> Labels:
        """As `column`, but blanks and `_` are missing."""
        return self.column(place, rows).mapped(value_of)

    def texts(self, rows: Ints, skipped: int = 0) -> Labels:
        """Whole rows, from their first cell to their last filled one, but for the `skipped` first bytes."""
        starts = self.spans(0, rows).starts
        ends = self.spans(np.maximum(self.grid.filled[rows] - 1, 0), rows).ends
        return labels_at(self.chunk.data, Spans(np.minimum(starts + skipped, ends), ends))

    def row(self, row: int) -> list[str]:
        """One row's filled cells."""
        first = self.grid.offsets[row]
        cells = range(first, first + self.grid.filled[row])
        texts = [self.chunk.data[self.grid.cells.starts[cell] : self.grid.cells.ends[cell]].decode() for cell in cells]
        return list(map(self.dialect.unescape or str, texts))

    @cached_property
    def _initials(self) -> Ints:
        """Each row's first byte."""
        starts = self.grid.cells.starts.take(self.grid.offsets[:-1])
        return np.frombuffer(self.chunk.data, np.uint8).take(starts, mode="clip")

    def starting_with(self, prefix: bytes, among: Ints | None = None) -> Ints:
        """The rows that start so."""
        data = np.frombuffer(self.chunk.data, np.uint8)
        rows = np.flatnonzero((self._initials == prefix[0]) & ~self.blank) if among is None else among
        starts = self.grid.cells.starts[self.grid.offsets[rows]]
        for place, byte in enumerate(prefix):
            fits = data.take(starts + place, mode="clip") == byte
            rows = rows[fits]
            starts = starts[fits]
        return rows

    def mask(self, rows: Ints) -> Bools:
        """For each row, whether it is one of these."""
        mask = np.zeros(len(self), bool)
        mask[rows] = True
        return mask

    def error(self, row: int, cause: str) -> InputError:
        """An error that names the file and this row's line."""
        return self.chunk.source.error(self.chunk.first_line + int(self.grid.lines[row]), cause)
