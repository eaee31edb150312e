"""Changing some cells of a block's rows, and nothing else."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels
from efbench.errors import require
from efbench.formats.cells import UNTAGGED, Cells
from efbench.formats.edits import Edits, apply, constant, framed, refuse_scores
from efbench.formats.scanner import Spans
from efbench.formats.scores import is_stale, kind_of

_SCORE = re.compile(r"(.*:)?[01]([.,]\d+)?")


@dataclass(frozen=True, eq=False)
class RowOriginal:
    """The bytes of a block with a word a row.

    Unless the format has `fixed` columns, a layer that the file lacks becomes a new one, named in `headers`.
    """

    cells: Cells
    rows: Ints
    names: tuple[str, ...]
    headers: Ints | None = None
    fixed: bool = False

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        """The same bytes but for the cells that get a value."""
        name = self.cells.chunk.source.name
        if self.fixed:
            refuse_scores(name, scores)
        written = dict(values)
        if scores is not None:
            written |= self._cleared(values, scores)
        new = [layer for layer in written if layer not in self.names]
        require(not (new and self.fixed and len(self.rows)), f"{name} has no column {', '.join(new)} to write to.")

        edits = list(self._set(self.rows, written, new))
        if self.headers is not None and new:
            headers = self.headers[self.cells.grid.rows.starts[self.headers] < self.cells.chunk.used]
            everywhere = np.ones(len(headers), bool)
            edits += self._set(headers, {layer: constant(layer, everywhere) for layer in new}, new)
        return apply(self.cells.chunk.data[: self.cells.chunk.used], edits)

    def _cleared(self, values: Mapping[str, Labels], scores: Mapping[str, Labels]) -> dict[str, Labels]:
        """The new scores, and blanks for the old scores of words that get new values.

        A column of the user's may happen to be called `trust`, so a score is known by its spelling too.
        """
        changed = np.logical_or.reduce([labels.present() for labels in values.values()])
        stale = {}
        for place, name in enumerate(self.names):
            if name in scores or is_stale(name, values):
                old = self.cells.values(place, self.rows)
                if name in scores:
                    refuse_foreign_scores(self.cells.chunk.source.name, name, old.names)
                stale[name] = constant(UNTAGGED, changed & old.satisfy(lambda cell: kind_of([cell])))
        return stale | dict(scores)

    def _set(self, rows: Ints, written: Mapping[str, Labels], new: list[str]) -> Iterator[Edits]:
        widths = self.cells.widths[rows]
        first_free = np.maximum(len(self.names), self.cells.grid.filled[rows])
        for place, layer in enumerate([*self.names, *new]):
            if layer not in written:
                continue
            values = written[layer].mapped(self.cells.dialect.escape)
            places = first_free + new.index(layer) if layer in new else place
            spans = self.cells.spans(places, rows)
            lacking = (places + 1 - widths).clip(min=0) * values.present()
            if (lacking == 1).all():  # A new last column, which is twice as quick as one edit.
                values = framed(values, self._delimiter)
            elif lacking.any():
                yield Edits(Spans(spans.ends, spans.ends), self._padding(lacking))
            widths = widths + lacking
            yield Edits(spans, values)

    @property
    def _delimiter(self) -> str:
        return " " if self.cells.dialect.or_spaces else self.cells.dialect.delimiter

    def _padding(self, lacking: Ints) -> Labels:
        """Delimiters for a row that ends before the column."""
        paddings = (f"{self._delimiter}{UNTAGGED}" * n + self._delimiter for n in range(lacking.max()))
        return Labels(lacking - 1, tuple(paddings))


def refuse_foreign_scores(file: str, column: str, old: Iterable[str]) -> None:
    """Scores replace older scores, but not the user's own values in a column of the same name."""
    advice = "Rename it, or write another format."
    require(all(map(_SCORE.fullmatch, old)), f"{file} has a column {column} that holds no scores. {advice}")
