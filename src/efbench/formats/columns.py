"""Reading tables with a word a row: parted by tabs or spaces, exported as CSV, or in a workbook."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.block import Block, Original
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.metadata import Metadata
from efbench.errors import option
from efbench.formats import headings
from efbench.formats.blocks import LazyLayers
from efbench.formats.cells import Cells, Dialect
from efbench.formats.chunks import Chunk, chunks
from efbench.formats.comments import EMPTY_NODE, documents_and_ids, ranges_of
from efbench.formats.edits import constant
from efbench.formats.layout import HEADER_WITHIN, SAMPLE_ROWS, Layout, is_header
from efbench.formats.options import ReadOptions
from efbench.formats.passed_over import PassedOver
from efbench.formats.raw import Passage, passages_block
from efbench.formats.row_original import RowOriginal
from efbench.formats.rows import Marks, Roles, RowReader, changes
from efbench.formats.sources import Source
from efbench.formats.spreadsheet import is_quoted, likeliest_delimiter, quoted_dialect, sheets
from efbench.formats.table_metadata import document_attribute, table_metadata

log = logging.getLogger(__name__)

COMMENT = re.compile(r"# [^\t=]+=[^\t]*|#[^\t=]+ =[^\t]*|#\s*new(doc|par)\b[^\t]*")
_MOST_COLUMNS = 20  # A line with more pieces between its spaces is a sentence.
_DOCUMENT_START = b"-DOCSTART-"


def read_columns(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Read a table whose columns are parted by tabs, or else by spaces."""
    return _read(source, options, is_csv=False)


def read_csv(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Read a table as a spreadsheet exports it, with commas, semicolons or tabs."""
    return _read(source, options, is_csv=True)


def read_workbook(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Read the sheets that have a header; if none has, those with as many columns as the longest.

    Of several, each is a document.
    """
    passed_over = PassedOver("sheet")
    every = sheets(source, passed_over)
    chosen = [sheet for sheet in every if any(is_header(row, options) for row in sheet.rows[:HEADER_WITHIN])]
    reason = "no header" if chosen else "other columns than the longest sheet"
    if not chosen:
        width = max(every, key=lambda sheet: len(sheet.rows)).width
        chosen = [sheet for sheet in every if sheet.width == width]
    for sheet in every:
        if sheet not in chosen:
            passed_over.add(sheet.source.name, reason)
    if not options.quiet:
        passed_over.report("To read such a sheet, save it as a file of its own")
    for sheet in chosen:
        starts_document = len(chosen) > 1
        for block in read_csv(sheet.source, replace(options, encoding="utf-8")):
            documents = block.documents
            if starts_document and len(documents):
                documents = documents.otherwise(constant(sheet.name, np.arange(len(documents)) == 0))
                starts_document = False
            yield replace(block, format="xlsx", original=None, documents=documents)


def parted_by_spaces(lines: list[str]) -> bool:
    """Whether these lines, none of them blank, are columns with spaces between them."""
    widths = Counter(len(line.split()) for line in lines if "\t" not in line.strip() and not COMMENT.fullmatch(line))
    width, count = max(widths.items(), key=lambda item: item[1], default=(1, 0))
    return (
        1 < width <= _MOST_COLUMNS
        and 2 * widths.total() > len(lines) - _n_comments(lines)
        and 3 * count > 2 * widths.total()
    )


def _n_comments(lines: list[str]) -> int:
    return sum(bool(COMMENT.fullmatch(line)) for line in lines)


def _read(source: Source, options: ReadOptions, is_csv: bool) -> Iterator[Block]:
    stream = chunks(source, options.encoding)
    first = next(stream)
    every_line = (line[0].decode().strip("\ufeff ") for line in re.finditer(rb"[^\r\n]+", first.data))
    lines = list(islice(filter(str.strip, every_line), SAMPLE_ROWS))
    if is_csv:
        reader = _Reader("csv", quoted_dialect(likeliest_delimiter(lines)), options)
    elif parted_by_spaces(lines):
        reader = _Reader("columns", Dialect(or_spaces=True), options)
    elif options.format not in ("columns", "tokens") and b'"' in first.data and is_quoted(_lines(first)):
        reader = _Reader("tsv", quoted_dialect("\t"), options)
    else:
        reader = _Reader("tsv", Dialect(), options)
    return reader.blocks(chain([first], stream))


def _lines(chunk: Chunk) -> list[str]:
    """The first line, and those with quotation marks; just enough of them if one rules quoting out."""
    if bare := re.search(rb'(?:^|[\t\n])"(?:[\t\r\n]|$)', chunk.data):
        return [bare[0].decode().strip()]
    first, *rest = chunk.data.strip().splitlines()
    return [line.decode().strip("\ufeff") for line in [first, *(line for line in rest if b'"' in line)]]


class _Reader(RowReader):
    def __init__(self, format: str, dialect: Dialect, options: ReadOptions) -> None:
        self.format = format
        self.dialect = dialect
        self.options = options
        self.layout: Layout | None = None
        self.headers = np.zeros(0, np.int64)
        self.header_line = 0
        self.title_line = 0
        self.document = ""

    def blocks_of(self, cells: Cells) -> Iterator[Block]:
        if cells.chunk.first_line == 1 or not self.layout:
            self._judge(cells)
        if self.layout and self.layout.is_text:
            yield self._texts(cells, self.layout)
        else:
            yield from super().blocks_of(cells)

    def _judge(self, cells: Cells) -> None:
        rows = np.flatnonzero(~self._empty(cells) & ~cells.mask(self._comments(cells)))
        rows = np.setdiff1d(rows[:SAMPLE_ROWS], cells.starting_with(_DOCUMENT_START))
        if len(rows):
            self.layout = Layout.of(cells, {row: cells.row(row) for row in rows.tolist()}, self.options)
            self.names = self.layout.names
            self.columns = self.layout.columns
            self.header_line = cells.lines(np.array([self.layout.header_row]))[0] if self.layout.header else 0
            self._pass_over_title(cells, self.layout.title)

    def _pass_over_title(self, cells: Cells, rows: tuple[int, ...]) -> None:
        is_news = not (self.title_line or self.options.quiet)
        self.title_line = cells.lines(np.array(rows[-1:]))[0] if rows else 0
        if rows and is_news:
            title = " ".join(cell for row in rows for cell in cells.row(row))
            count = f"{len(rows)} line{'s' * (len(rows) > 1)}"
            log.warning("%s: passing over %s above the table, `%.80s`", cells.chunk.source.name, count, title)

    def _empty(self, cells: Cells) -> Bools:
        """Blank rows, and those whose cells are all `""`."""
        if not self.dialect.quoted:
            return cells.blank
        rows = cells.starting_with(b'""')
        return cells.blank | cells.mask(rows[cells.texts(rows).satisfy(re.compile(r'""([,;\t]"")*').fullmatch)])

    def _comments(self, cells: Cells) -> Ints:
        rows = cells.starting_with(b"#")
        rows = rows[cells.texts(rows).satisfy(COMMENT.fullmatch) | self._is_remark(cells, rows)]
        if self.dialect.quoted:  # A spreadsheet quotes a comment that has a comma in it.
            quoted = cells.starting_with(b'"#')
            quoted = quoted[(cells.grid.filled[quoted] == 1) & cells.column(0, quoted).satisfy(COMMENT.fullmatch)]
            rows = np.union1d(rows, quoted)
        return rows

    def _is_remark(self, cells: Cells, rows: Ints) -> Bools:
        """Free text after `# `, alone in its row."""
        return (cells.grid.filled[rows] == 1) & cells.texts(rows).satisfy(lambda text: text.startswith("# "))

    def _body(self, cells: Cells, layout: Layout, others: Bools) -> Ints:
        """The rows below the title and the header. Files that were joined repeat the header."""
        rows = np.flatnonzero(~others)
        if not layout.header:
            return rows[cells.lines(rows) > self.title_line] if self.title_line else rows
        lines = cells.lines(rows)
        is_repeat = lines > self.header_line + 1
        for place, name in enumerate(layout.header[:2]):
            is_repeat &= cells.column(place, rows).satisfy(name.__eq__) & (len(layout.header) > 1)
        self.headers = rows[is_repeat | (lines == self.header_line)]
        return rows[(lines > self.header_line) & ~is_repeat]

    def roles(self, cells: Cells) -> Roles:
        empty = self._empty(cells)
        layout = self.layout
        if not layout:
            return Roles(np.zeros(0, np.int64), empty)
        comments = self._comments(cells)
        documents, sentence_ids = documents_and_ids(cells, comments)
        starts = cells.starting_with(_DOCUMENT_START)
        if len(starts):
            documents = Marks(starts, Labels(np.zeros(len(starts), np.int32), ("",)))
        rows = self._body(cells, layout, empty | cells.mask(comments) | cells.mask(starts))
        self._check(cells, rows, layout)

        roles = Roles(rows, empty, documents=documents, sentence_ids=sentence_ids)
        if (place := layout.place(headings.DOCUMENTS)) is not None:
            roles = replace(roles, documents=changes(rows, cells.values(place, rows)))
        if layout.token_ids is not None:
            roles = _numbered(cells, roles, cells.column(layout.token_ids, rows))
        if (place := layout.place(headings.SENTENCES)) is not None:
            ids = changes(rows, cells.values(place, rows))
            nowhere = np.zeros(len(cells), bool)
            roles = replace(roles, closes=nowhere, opens=cells.mask(ids.rows), marks_sentences=True, sentence_ids=ids)
        return roles

    def _check(self, cells: Cells, rows: Ints, layout: Layout) -> None:
        """Refuse the rows that would be misread."""
        filled = cells.grid.filled[rows]
        if self.dialect.quoted:
            # The last row of a chunk may be open only because its end is yet to come.
            complete = rows if cells.chunk.last else rows[:-1]
            for place in {layout.names.index(name) for name in (layout.columns.word, *layout.columns.tags)}:
                broken = complete[cells.column(place, complete).satisfy(re.compile("[\t\r\n]").search)]
                if len(broken):
                    advice = 'A quotation mark as a word is written """".'
                    raise cells.error(broken[0], f"a cell holds a tab or a line break. {advice}")
        is_strict = layout.header or (layout.usual_width == 2 and not self.options.column)
        if is_strict and len(wide := rows[filled > layout.usual_width]) and self.format != "columns":
            found = f"expected {layout.usual_width} columns, found {cells.grid.filled[wide[0]]}."
            raise cells.error(wide[0], found if layout.header else f"{found} If so, give {option('column', 2)}.")
        if self.format == "columns" and len(wide := rows[filled > layout.usual_width]):
            found = f"expected {layout.usual_width} columns, found {cells.grid.filled[wide[0]]}"
            raise cells.error(wide[0], f"{found}. If words hold spaces, part the columns with tabs.")
        if len(layout.names) > 1 and len(alone := rows[cells.widths[rows] == 1]):
            check_lost_tabs(cells, alone, set(cells.column(1, rows).names))

    def new_documents(self, documents: Labels) -> Labels:
        """A column of documents names the same one again in the next chunk."""
        marked = np.flatnonzero(documents.present())
        if len(marked) and not set(self.names).isdisjoint(headings.DOCUMENTS):
            previous = self.document
            self.document = documents.names[documents.ids[marked[-1]]]
            if previous and documents.names[documents.ids[marked[0]]] == previous:
                documents.ids[marked[0]] = NO_ANSWER
        return documents

    def metadata(self, cells: Cells, roles: Roles, rows: Ints, starts: Ints) -> Metadata:
        columns = {name: partial(cells.values, place, rows) for place, name in enumerate(self.names)}
        return table_metadata(LazyLayers(columns), starts, has_offsets=not roles.ranges)

    def original(self, cells: Cells, words: Ints) -> Original:
        return RowOriginal(cells, words, self.names, self.headers)

    def _texts(self, cells: Cells, layout: Layout) -> Block:
        """Each row is a document of running text, with the other cells as its id and its attributes."""
        rows = self._body(cells, layout, self._empty(cells))
        if not cells.chunk.last and len(rows) > 1:
            cells.chunk.used = int(cells.grid.rows.starts[rows[-1]])
            rows = rows[:-1]
        place = layout.names.index(layout.columns.word)
        ids = layout.place(("id", *headings.DOCUMENTS))
        if ids is None and not layout.header:
            ids = int(place == 0)
        names = [""] * len(rows) if ids is None else cells.column(ids, rows).strings()
        attributes = {
            document_attribute(name) or (f"column_{name}" if name.isdecimal() else name): (
                cells.column(other, rows).strings()
            )
            for other, name in enumerate(layout.names)
            if other != place and (other != ids or document_attribute(name))
        }
        passages = []
        for number, (text, line) in enumerate(zip(cells.column(place, rows).strings(), cells.lines(rows), strict=True)):
            own = {name: str(values[number]) for name, values in attributes.items()}
            passages.append(Passage(text or "", int(line), names[number], own))
        return passages_block(cells.chunk.source, self.options, passages)


def check_lost_tabs(cells: Cells, alone: Ints, tags: set[str]) -> None:
    """A row with one cell is a word without a tag, unless its tag follows after a space."""
    lost = alone[cells.column(0, alone).satisfy(lambda cell: not tags.isdisjoint(cell.split(" ")[1:]))]
    if len(lost):
        raise cells.error(lost[0], f"{cells.row(lost[0])[0]!r} has a space where the other lines have a tab.")


def _numbered(cells: Cells, roles: Roles, ids: Labels) -> Roles:
    """Ranges and empty nodes are no words, and the number 1 starts a sentence."""
    rows = roles.words
    is_word = ids.satisfy(str.isdecimal)
    if not is_word.any():
        return roles
    ranges = ranges_of(rows, ids)
    words = rows[~ids.satisfy(EMPTY_NODE.fullmatch) & ~np.isin(rows, list(ranges))]
    firsts = rows[ids.satisfy("1".__eq__)]
    # A column that numbers the sentences, and not their words, may be called `id` too.
    if (np.diff(ids.ids) == 0).mean() > 0.5 if len(rows) > 1 else False:
        firsts = changes(rows, ids).rows
    return replace(roles, words=words, ranges=ranges, opens=cells.mask(firsts), marks_sentences=len(firsts) > 1)
