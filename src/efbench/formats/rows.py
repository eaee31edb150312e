"""From rows of cells to blocks: what all formats with a word a line share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of, spans
from efbench.corpus.block import Block, Columns, Original
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.metadata import Metadata
from efbench.corpus.sentence_ends import ends_of_sentences
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.formats.blocks import LazyLayers, make_block
from efbench.formats.cells import Cells, Dialect
from efbench.formats.chunks import Chunk
from efbench.formats.edits import placed
from efbench.formats.row_original import RowOriginal


class Marks(NamedTuple):
    """Some rows in order, and what each says."""

    rows: Ints
    values: Labels

    @classmethod
    def none(cls) -> Marks:
        """No rows."""
        return cls(np.zeros(0, np.int64), Labels.missing(0))

    @classmethod
    def of(cls, rows: Ints, values: Labels) -> Marks:
        """Without the rows that have no value."""
        present = values.present()
        return cls(rows[present], Labels(values.ids[present], values.names))


@dataclass(frozen=True, eq=False)
class Roles:
    """What a chunk's rows are. A sentence starts at a row that `opens`, and ends at one that `closes`.

    `ranges` are the rows of multiword tokens, with their numbers of words. `marks_sentences` says that
    the file surely tells where its sentences end.
    """

    words: Ints
    closes: Bools
    opens: Bools | None = None
    marks_sentences: bool = False
    documents: Marks = field(default_factory=Marks.none)
    sentence_ids: Marks = field(default_factory=Marks.none)
    ranges: Mapping[int, int] = field(default_factory=dict)


class RowReader(ABC):
    """The reader of one file with a word a line. `names` and `columns` must be known once `roles` has found a word."""

    format: str
    dialect = Dialect()
    names: tuple[str, ...] = ("word",)
    columns = Columns("word")

    _marked = False

    @abstractmethod
    def roles(self, cells: Cells) -> Roles:
        """Which of a chunk's rows are words, and which part sentences and documents."""

    def space_after(self, cells: Cells, tokens: Ints) -> Bools | None:
        """For the rows of these tokens, if the file tells."""
        return None

    def original(self, cells: Cells, words: Ints) -> Original | None:
        """What writes new values into the rows of these words."""
        return RowOriginal(cells, words, self.names)

    def metadata(self, cells: Cells, roles: Roles, rows: Ints, starts: Ints) -> Metadata:
        """That of a block, whose words stand in `rows` and whose sentences start at `starts` among them.

        It is asked for later, if at all, when the reader may have gone on to other chunks.
        """
        return Metadata()

    def new_documents(self, documents: Labels) -> Labels:
        """Those of a block's marks that start a document."""
        return documents

    def blocks(self, chunks: Iterable[Chunk]) -> Iterator[Block]:
        """The blocks of a file's chunks."""
        for chunk in chunks:
            yield from self.blocks_of(Cells.of(chunk, self.dialect))

    def blocks_of(self, cells: Cells) -> Iterator[Block]:
        """The chunk's finished sentences, if it has any."""
        chunk = cells.chunk
        roles = self.roles(cells)
        starts = self._sentence_starts(cells, roles)
        n_rows = len(cells) if chunk.last else _finished_rows(cells, roles, starts)
        if n_rows < len(cells):
            chunk.used = int(cells.grid.rows.starts[n_rows]) if n_rows else 0
        if chunk.used or chunk.last:
            yield self._block(cells, roles, starts, n_rows)

    def _sentence_starts(self, cells: Cells, roles: Roles) -> Ints:
        """Among the words. A file that marks no sentences is cut at its full stops."""
        words = roles.words
        breaks = roles.closes | cells.mask(roles.documents.rows)
        if roles.opens is not None:
            breaks |= roles.opens
        starts = np.diff(np.cumsum(breaks)[words], prepend=-1) > 0
        if len(words) and not self._marked:
            # A blank line at the very end says nothing, unless the writer of a pipe has paused after it.
            end = len(cells) if cells.chunk.may_wait else words[-1]
            self._marked = roles.marks_sentences or bool(cells.blank[words[0] : end].any())
            if not (self._marked or cells.chunk.may_wait):
                starts[1:] |= ends_of_sentences(self._words(cells, words))[:-1]
        return np.flatnonzero(starts)

    def _words(self, cells: Cells, rows: Ints) -> Labels:
        return cells.column(self.names.index(self.columns.word), rows)

    def _block(self, cells: Cells, roles: Roles, starts: Ints, n_rows: int) -> Block:
        rows = roles.words[roles.words < n_rows]
        starts = starts[starts < len(rows)]
        words = self._words(cells, rows)
        layers = {name: partial(cells.values, place, rows) for place, name in enumerate(self.names)}
        return make_block(
            cells.chunk.source,
            Text(words, np.append(starts, len(rows))),
            cells.lines(rows),
            LazyLayers(layers),
            self.columns,
            surface=self._surface(cells, roles, rows, words),
            sentence_ids=per_sentence(roles.sentence_ids, rows[starts]),
            documents=self.new_documents(per_sentence(roles.documents, rows[starts])),
            format=self.format,
            original=self.original(cells, rows),
            metadata=partial(self.metadata, cells, roles, rows, starts),
        )

    def _surface(self, cells: Cells, roles: Roles, rows: Ints, words: Labels) -> Surface:
        ranges = np.fromiter(roles.ranges, np.int64)
        firsts = np.searchsorted(rows, ranges)
        sizes = np.fromiter(roles.ranges.values(), np.int64)
        whole = firsts + sizes <= len(rows)
        if not whole.any():
            return Surface.of_words(words, self.space_after(cells, rows))
        starts_token = np.ones(len(rows), bool)
        starts_token[spans(firsts[whole] + 1, sizes[whole] - 1)] = False
        tokens = rows.copy()
        tokens[firsts[whole]] = ranges[whole]
        tokens = tokens[starts_token]
        return Surface(
            self._words(cells, tokens), np.flatnonzero([*starts_token, True]), self.space_after(cells, tokens)
        )


def _finished_rows(cells: Cells, roles: Roles, starts: Ints) -> int:
    """The number of rows up to the end of the last sentence that has surely ended."""
    words = roles.words
    last_words = words[np.append(starts[1:], len(words))[-2:] - 1].tolist() if len(words) else []
    if last_words and roles.closes[last_words[-1] :].any():
        return last_words[-1] + int(roles.closes[last_words[-1] :].argmax()) + 1
    if len(last_words) == 2:
        between = roles.closes[last_words[0] : words[starts[-1]]]
        return last_words[0] + int(between.argmax()) + 1
    return 0 if cells.chunk.may_wait else len(cells)


def per_sentence(marks: Marks, first_rows: Ints) -> Labels:
    """Each mark goes with the next sentence that starts."""
    sentences = np.searchsorted(first_rows, marks.rows)
    used = sentences < len(first_rows)
    return placed(Labels(marks.values.ids[used], marks.values.names), sentences[used], len(first_rows))


def changes(rows: Ints, values: Labels) -> Marks:
    """Where a column takes a new value. An empty cell continues the value above."""
    marks = Marks.of(rows, values)
    new = np.diff(marks.values.ids, prepend=NO_ANSWER) != 0
    return Marks.of(marks.rows, marks.values.where(new))


def any_between(marked: Bools, rows: Ints) -> Bools:
    """For each of these rows, whether a marked row stands between it and the next of them."""
    return np.diff(offsets_of(marked)[np.append(rows, len(marked))]) > 0
