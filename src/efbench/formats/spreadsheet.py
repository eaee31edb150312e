"""A spreadsheet's CSV export: commas, semicolons or tabs, quoted cells, and perhaps a title above the header."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from efbench.corpus.corpus import TaggedSentence
from efbench.formats.layout import WORD_HEADINGS, Layout, Row, is_header
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source

DELIMITERS = ",;\t"
HEADER_WITHIN = 30  # Lines.
_FORMULA = re.compile(r"'*[-=+@]")


def spreadsheet_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from taking a word or tag for a formula. Our reader removes it."""
    return f"'{text}" if _FORMULA.match(text) else text


def read_csv(source: Source, options: ReadOptions) -> Iterator[TaggedSentence]:
    lines = (line.removeprefix("\ufeff") for line in source.raw_lines(options.encoding))
    top = list(islice(lines, HEADER_WITHIN))
    for place, line in enumerate(top):
        for delimiter in DELIMITERS:
            if len(line) < csv.field_size_limit() and is_header(
                cells := next(csv.reader([line], delimiter=delimiter), []), options
            ):
                rows = _rows(source, chain(top[place + 1 :], lines), delimiter, place + 1)
                yield from Layout.from_header(source, place + 1, cells, options).sentences(source, rows, options)
                return
    rows = _rows(source, chain(top, lines), max(DELIMITERS, key=lambda d: sum(d in line for line in top)), 0)
    for number, cells in rows:
        if any(cells) and not (options.words_only and number == 1 and cells[0].lower() in WORD_HEADINGS):
            layout = Layout.without_header(source, number, cells, options)
            yield from layout.sentences(source, chain([(number, cells)], rows), options)


def _rows(source: Source, lines: Iterable[str], delimiter: str, skipped: int) -> Iterator[Row]:
    reader, number = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), skipped + 1
    try:
        for cells in reader:
            cells = [cell.strip(" \r\n") for cell in cells]
            if any(character in cell for cell in cells for character in "\t\r\n"):
                raise source.error(
                    number, 'a cell holds a tab or a line break. A quotation mark as a word is written """".'
                )
            yield number, [cell.removeprefix("'") if _FORMULA.match(cell) else cell for cell in cells]
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise source.error(number, f"{error}. Is a quotation mark left open?") from error
