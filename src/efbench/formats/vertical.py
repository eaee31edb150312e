"""Vertical text, as TreeTagger, CWB and Sketch Engine have it: a word a line, with lines of XML between them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.block import Block, Columns, Original
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import PARTS_OF_SPEECH, layer_of
from efbench.corpus.metadata import Metadata
from efbench.errors import require
from efbench.formats.blocks import LazyLayers
from efbench.formats.cells import Cells, Dialect
from efbench.formats.chunks import chunks
from efbench.formats.columns import check_lost_tabs
from efbench.formats.layout import SAMPLE_ROWS, Layout
from efbench.formats.options import ReadOptions, heading
from efbench.formats.row_original import RowOriginal
from efbench.formats.rows import Marks, Roles, RowReader, any_between
from efbench.formats.sources import Source
from efbench.formats.table_metadata import table_metadata
from efbench.formats.vertical_metadata import DOCUMENT_ELEMENTS, SENTENCE_ELEMENTS, unescape, vertical_metadata
from efbench.formats.vertical_writer import COLUMNS_COMMENT, escape, identifier

# A line with a tab is a token, even if its word looks like markup.
MARKUP = re.compile(r"<(/?[\w:.-]+|[?!])[^\t]*>")
_NAMED_COLUMNS = re.compile(COLUMNS_COMMENT.format(r"(\S.*?) *"))
_ID = re.compile(r"""\s(?:xml:)?(?:id|n)=(["'])(.*?)\1""")
_BREAKS = (*SENTENCE_ELEMENTS, *DOCUMENT_ELEMENTS, "p", "head", "u")


def read_vertical(source: Source, options: ReadOptions) -> Iterator[Block]:
    """The blocks of a file of vertical text."""
    return _Reader(options).blocks(chunks(source, options.encoding))


class _Reader(RowReader):
    format = "vertical"
    dialect = Dialect(unescape=unescape, escape=escape)

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.has_layout = False
        self.declared: tuple[str, ...] = ()

    def roles(self, cells: Cells) -> Roles:
        rows = cells.starting_with(b"<")
        texts = cells.texts(rows)
        elements = texts.mapped(lambda text: found[1].lower() if (found := MARKUP.fullmatch(text)) else None)
        words = np.flatnonzero(~cells.blank & ~cells.mask(rows[elements.present()]))
        if not self.has_layout:
            words = self._find_columns(cells, words, texts)
        if len(self.names) > 1 and len(alone := words[cells.widths[words] == 1]):
            check_lost_tabs(cells, alone, set(cells.column(1, words).names))

        def among(names: tuple[str, ...]) -> Bools:
            return elements.satisfy(names.__contains__)

        self.glue = cells.mask(rows[among(("g",))])
        ids = texts.mapped(lambda text: unescape(found[2]) if (found := _ID.search(text)) else "")
        return Roles(
            words,
            closes=cells.blank | cells.mask(rows[among(tuple(f"/{name}" for name in _BREAKS))]),
            opens=cells.mask(rows[among(_BREAKS)]),
            marks_sentences=bool(among(SENTENCE_ELEMENTS).any()),
            documents=Marks.of(rows, ids.where(among(DOCUMENT_ELEMENTS))),
            sentence_ids=Marks.of(rows, ids.where(among(SENTENCE_ELEMENTS) & ids.satisfy(len))),
        )

    def _find_columns(self, cells: Cells, words: Ints, markup: Labels) -> Ints:
        """By the comment that names them, or else by the first rows. Gives the rows of words, without any header."""
        if comment := next(filter(None, map(_NAMED_COLUMNS.fullmatch, markup.names)), None):
            self.declared = tuple(heading(name.rstrip("/")) for name in comment[1].split())
        if not len(words):
            return words
        self.has_layout = True
        word = heading(str(self.options.word_column or ""))
        if len(set(self.declared)) == len(self.declared) == cells.widths[words[0]] and not word.isdecimal():
            self.names = self.declared
            tags = tuple(name for name in self.names if layer_of(name) in PARTS_OF_SPEECH)
            require(not word or word in self.names, f"{cells.chunk.source.name} has no column {word!r}.")
            self.columns = Columns(word or ("word" if "word" in self.names else self.names[0]), tags)
            return words
        self.declared = ()
        sample = {row: cells.row(row) for row in words[:SAMPLE_ROWS].tolist()}
        layout = Layout.of(cells, sample, self.options, is_vertical=True)
        self.names = layout.names
        self.columns = layout.columns
        return words[words > layout.header_row]

    def space_after(self, cells: Cells, tokens: Ints) -> Bools | None:
        return ~any_between(self.glue, tokens) if self.glue.any() else None

    def original(self, cells: Cells, words: Ints) -> Original:
        original = RowOriginal(cells, words, self.names)
        return _WithNamedColumns(original, self.names) if self.declared else original

    def metadata(self, cells: Cells, roles: Roles, rows: Ints, starts: Ints) -> Metadata:
        columns = {name: partial(cells.values, place, rows) for place, name in enumerate(self.names)}
        in_columns = table_metadata(LazyLayers(columns), starts)
        in_markup = vertical_metadata(cells, roles, rows, starts)
        return replace(
            in_markup,
            documents={**in_columns.documents, **in_markup.documents},
            units={**in_columns.units, **in_markup.units},
            word_ids=in_columns.word_ids,
            offsets=in_columns.offsets,
        )


@dataclass(frozen=True, eq=False)
class _WithNamedColumns:
    """New columns are added to the comment that names the columns."""

    rows: Original
    names: tuple[str, ...]

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        data = self.rows.rewrite(values, scores)
        new = "".join(f" {identifier(name)}" for name in {**values, **(scores or {})} if name not in self.names)
        comment = re.search(_NAMED_COLUMNS.pattern.encode(), data) if new else None
        return data[: comment.end(1)] + new.encode() + data[comment.end(1) :] if comment else data
