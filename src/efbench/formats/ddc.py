"""DDC-tabs: a word a line, with columns and metadata declared in `%%$DDC:` comments."""

import re
from collections.abc import Iterator

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.block import Block, Columns, Original
from efbench.formats.cells import Cells
from efbench.formats.chunks import chunks
from efbench.formats.options import ReadOptions
from efbench.formats.row_original import RowOriginal
from efbench.formats.rows import Roles, RowReader
from efbench.formats.sources import Source

_INDEX = re.compile(r"%%\$DDC:index\[(\d{1,3})\]=(\S+)")
_YEAR = re.compile(r"%%\$DDC:meta\.date_=(\d{4})")


def read_ddc(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Words come from the `Utf8` column, which has the historical spelling, or else from `Token`."""
    return _Reader().blocks(chunks(source, options.encoding))


class _Reader(RowReader):
    format = "ddc"

    def roles(self, cells: Cells) -> Roles:
        texts = cells.texts(cells.starting_with(b"%%$DDC:index")).names
        if declared := {int(found[1]): found[2].lower() for found in map(_INDEX.match, texts) if found}:
            self.names = tuple(declared.get(place, str(place + 1)) for place in range(max(declared) + 1))
            self.columns = Columns("utf8" if "utf8" in self.names else "token", ("pos",), fixed=True)
        words = np.flatnonzero(~cells.blank & ~cells.mask(cells.starting_with(b"%%")))
        if len(words) and not {"token", "utf8"} & {self.columns.word} & set(self.names):
            raise cells.error(words[0], "no %%$DDC:index line has declared the Token column.")
        opens = cells.mask(cells.starting_with(b"%%$DDC:BREAK.s["))
        return Roles(words, cells.blank, opens, marks_sentences=True)

    def original(self, cells: Cells, words: Ints) -> Original:
        return RowOriginal(cells, words, self.names, fixed=True)


def ddc_year(source: Source) -> int | None:
    """The year in a file's metadata, if it has one."""
    for _, line in source.lines():
        if year := _YEAR.match(line):
            return int(year[1])
        if line.strip() and not line.startswith("%%"):
            break
    return None
