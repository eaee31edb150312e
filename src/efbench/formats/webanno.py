"""WebAnno TSV 3, as WebAnno and INCEpTION export it."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.block import Block, Columns, Original
from efbench.formats import headings
from efbench.formats.cells import UNTAGGED, Cells, Dialect
from efbench.formats.chunks import chunks
from efbench.formats.options import ReadOptions
from efbench.formats.row_original import RowOriginal
from efbench.formats.rows import Marks, Roles, RowReader
from efbench.formats.sources import Source

_TOKEN_ID = re.compile(r"\d+-\d+(\.\d+)?")
_RESERVED = re.compile(r"->|[][\\|_;*]")
_ESCAPED = re.compile(r"\\(->|[][\\|_;*])")
# An annotation over several tokens carries a number, and those that are stacked are parted by bars.
_NUMBERED = re.compile(r"(?<!\\)\[\d+\].*")
_LAYER_NAMES = {"Lemma": "lemma", "MorphologicalFeatures": "feats"}


def _unescape(cell: str) -> str:
    cell = _NUMBERED.sub("", cell) or cell
    return UNTAGGED if cell == "*" else _ESCAPED.sub(r"\1", cell)


def _escape(value: str) -> str:
    return value if value == UNTAGGED else _RESERVED.sub(r"\\\g<0>", value)


def read_webanno(source: Source, options: ReadOptions) -> Iterator[Block]:
    return _Reader().blocks(chunks(source, options.encoding))


class _Reader(RowReader):
    format = "webanno"
    dialect = Dialect(unescape=_unescape, escape=_escape)
    names: tuple[str, ...] = ("id", "offsets", "word")

    def roles(self, cells: Cells) -> Roles:
        if declared := cells.texts(cells.starting_with(b"#T_")).names:
            self._declare(declared)
        rows = np.flatnonzero(~cells.blank & ~cells.mask(cells.starting_with(b"#")))
        ids = cells.column(0, rows)
        if len(wrong := rows[~ids.satisfy(_TOKEN_ID.fullmatch)]):
            raise cells.error(wrong[0], f"{cells.row(wrong[0])[0]!r} is not a token's number, such as 1-1.")
        named = cells.starting_with(b"#Sentence.id=")
        sentence_ids = Marks.of(named, cells.texts(named).mapped(lambda text: text.partition("=")[2]))
        words = rows[ids.satisfy(lambda name: "." not in name)]  # The others are parts of tokens.
        return Roles(words, cells.blank, marks_sentences=True, sentence_ids=sentence_ids)

    def _declare(self, lines: tuple[str, ...]) -> None:
        names = list(_Reader.names)
        for line in lines:
            layer, *features = line.partition("=")[2].rstrip("|").split("|")
            layer = layer.rpartition(".")[2]
            for feature in features or ["value"]:
                name = _LAYER_NAMES.get(layer, layer.lower()) if feature == "value" else feature.lower()
                names.append(f"{layer.lower()}.{name}" if name in names else name)
        self.names = tuple(names)
        self.columns = Columns("word", tuple(name for name in names if name in headings.TAGS), fixed=True)

    def space_after(self, cells: Cells, tokens: Ints) -> Bools | None:
        offsets = [(text or "").partition("-") for text in cells.column(1, tokens).strings()]
        spaced = [end != following for (_, _, end), (following, _, _) in pairwise(offsets)]
        return None if all(spaced) else np.array([*spaced, True])

    def original(self, cells: Cells, words: Ints) -> Original:
        return RowOriginal(cells, words, self.names, fixed=True)
