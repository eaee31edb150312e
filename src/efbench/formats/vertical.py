"""Vertical text, as TreeTagger, CWB and Sketch Engine have it: a word a line, with lines of XML between them."""

import html
import re
from collections.abc import Iterator

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.block import Block, Original
from efbench.corpus.labels import Labels
from efbench.formats.cells import Cells, Dialect
from efbench.formats.chunks import chunks
from efbench.formats.columns import check_lost_tabs
from efbench.formats.edits import constant, framed, interleave
from efbench.formats.fresh import Fresh
from efbench.formats.layout import SAMPLE_ROWS, Layout
from efbench.formats.options import ReadOptions
from efbench.formats.row_original import RowOriginal
from efbench.formats.rows import Marks, Roles, RowReader, any_between
from efbench.formats.sources import Source

# A line with a tab is a token, even if its word looks like markup.
MARKUP = re.compile(r"<(/?[\w:.-]+|[?!])[^\t]*>")
_ENTITY = re.compile(r"&(amp|lt|gt|quot|apos|#\d{2,6}|#x[\da-fA-F]{2,5});")
_ID = re.compile(r"""\s(?:xml:)?(?:id|n)=(["'])(.*?)\1""")
_SENTENCES = ("s", "sentence")
_DOCUMENTS = ("text", "doc")
_BREAKS = (*_SENTENCES, *_DOCUMENTS, "p", "head", "u")


def escape(value: str) -> str:
    return html.escape(value, quote=False)


def _unescape(cell: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell) if "&" in cell else cell


def read_vertical(source: Source, options: ReadOptions) -> Iterator[Block]:
    return _Reader(options).blocks(chunks(source, options.encoding))


class _Reader(RowReader):
    format = "vertical"
    dialect = Dialect(unescape=_unescape, escape=escape)

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.layout: Layout | None = None

    def roles(self, cells: Cells) -> Roles:
        rows = cells.starting_with(b"<")
        texts = cells.texts(rows)
        elements = texts.mapped(lambda text: found[1].lower() if (found := MARKUP.fullmatch(text)) else None)
        words = np.flatnonzero(~cells.blank & ~cells.mask(rows[elements.present()]))
        if len(words) and not self.layout:
            sample = {row: cells.row(row) for row in words[:SAMPLE_ROWS].tolist()}
            self.layout = Layout.of(cells, sample, self.options, is_vertical=True)
            self.names = self.layout.names
            self.columns = self.layout.columns
            words = words[words > self.layout.header_row]
        if len(self.names) > 1 and len(alone := words[cells.widths[words] == 1]):
            check_lost_tabs(cells, alone, set(cells.column(1, words).names))

        def among(names: tuple[str, ...]) -> Bools:
            return elements.satisfy(names.__contains__)

        self.glue = cells.mask(rows[among(("g",))])
        ids = texts.mapped(lambda text: _unescape(found[2]) if (found := _ID.search(text)) else "")
        return Roles(
            words,
            closes=cells.blank | cells.mask(rows[among(tuple(f"/{name}" for name in _BREAKS))]),
            opens=cells.mask(rows[among(_BREAKS)]),
            marks_sentences=bool(among(_SENTENCES).any()),
            documents=Marks.of(rows, ids.where(among(_DOCUMENTS))),
            sentence_ids=Marks.of(rows, ids.where(among(_SENTENCES) & ids.satisfy(len))),
        )

    def space_after(self, cells: Cells, tokens: Ints) -> Bools | None:
        return ~any_between(self.glue, tokens) if self.glue.any() else None

    def original(self, cells: Cells, words: Ints) -> Original:
        return RowOriginal(cells, words, self.names)


def write_vertical(fresh: Fresh) -> bytes:
    """The caller ends the last `<text>`, if there are documents."""
    block = fresh.block
    openings = constant("<s>\n", np.ones(block.text.n_sentences, bool))
    cells = [framed(labels.mapped(escape), "\t") for labels in fresh.columns.values()]
    glued = np.zeros(block.text.n_tokens, bool)
    glued[block.surface.offsets[1:] - 1] = ~block.surface.spaced()
    pieces = [fresh.before_sentences(openings), block.text.words.mapped(escape), *cells, constant("\n<g/>", glued)]
    if fresh.documents is not None:
        ends_another = fresh.documents.present()
        ends_another[0] &= fresh.within_document
        marks: list[Labels] = [constant("</text>\n", ends_another), fresh.documents.mapped(text_element)]
        pieces[:0] = map(fresh.before_sentences, marks)
    return interleave([*pieces, fresh.endings("\n", "\n</s>\n")])


def text_element(name: str) -> str:
    return f'<text id="{html.escape(name)}">\n' if name else "<text>\n"
