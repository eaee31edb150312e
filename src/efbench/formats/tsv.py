"""A token a line, with a blank line after each sentence. Nothing is quoted or a comment."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from efbench.corpus.corpus import TaggedSentence
from efbench.formats.layout import Layout, Row, is_header
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source

_QUOTED = re.compile(r'".+"')
_SPACES = re.compile(" +")


def split_rows(lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
    """At tabs, or at spaces if the first line has no tab: in a file with tabs, a line without any lacks its tag."""
    tabs = None
    for number, line in lines:
        if tabs is None and line.strip(" \t"):
            tabs = "\t" in line
        cells = line.split("\t") if tabs or "\t" in line else _SPACES.split(line.strip(" "))
        yield number, [cell.strip(" ") for cell in cells] if " " in line else cells


def read_tsv(source: Source, options: ReadOptions) -> Iterator[TaggedSentence]:
    """A first line that names the columns is a header."""
    rows = split_rows(source.lines(options.encoding))
    for number, cells in rows:
        if len(filled := [cell for cell in cells if cell]) > 1 and all(_QUOTED.fullmatch(cell) for cell in filled):
            raise source.error(number, "the cells are in quotation marks, as a spreadsheet's are. Give --format csv.")
        if is_header(cells, options):
            yield from Layout.from_header(source, number, cells, options).sentences(source, rows, options)
        elif any(cells):
            layout = Layout.without_header(source, number, cells, options)
            yield from layout.sentences(source, chain([(number, cells)], rows), options)
