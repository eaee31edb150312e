"""WebAnno TSV 3, as WebAnno and INCEpTION export it.

The header declares layers with their features, and each feature is a column. `_` stands where a word has no
annotation of a layer, and `*` where its annotation lacks that feature. An annotation that spans several words, or is
stacked with others, carries a number: `NN[1]|JJ[2]`. The first of a stack is the word's value.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.block import Block, Columns, Original
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import FEATS, LEMMA, TAG, UPOS, XPOS
from efbench.errors import require
from efbench.formats import headings
from efbench.formats.cells import UNTAGGED, Cells, Dialect, labels_at
from efbench.formats.chunks import chunks
from efbench.formats.edits import Edits, apply, framed, placed, refuse_scores
from efbench.formats.options import ReadOptions
from efbench.formats.rows import Marks, Roles, RowReader
from efbench.formats.scanner import Spans
from efbench.formats.sources import Source

_FIRST_COLUMNS = ("id", "offsets", "word")
_NO_FEATURE = "*"
_TOKEN_ID = re.compile(r"\d+-\d+(\.\d+)?")
_RESERVED = re.compile(r"->|[][\\|_;*]")
_ESCAPED = re.compile(r"\\(->|[][\\|_;*])")
_NUMBERED = re.compile(r"(?<!\\)\[\d+\].*")
_STACKED_VALUE = re.compile(r"(?:\\.|[^\\|[])+(\[\d+\])?")
_LAYER_NAMES = {"Lemma": LEMMA, "MorphologicalFeatures": FEATS}

_DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"
# The built-in layer and feature behind each column that we may add, in the order in which INCEpTION writes them.
_BUILT_IN = {
    FEATS: (f"{_DKPRO}.lexmorph.type.morph.MorphologicalFeatures", "value"),
    "posvalue": (f"{_DKPRO}.lexmorph.type.pos.POS", "PosValue"),
    "coarsevalue": (f"{_DKPRO}.lexmorph.type.pos.POS", "coarseValue"),
    LEMMA: (f"{_DKPRO}.segmentation.type.Lemma", "value"),
}
_NEW_COLUMNS = {UPOS: "coarsevalue", XPOS: "posvalue", TAG: "posvalue", FEATS: FEATS, LEMMA: LEMMA}


class _Layer(NamedTuple):
    """A line of the header, and the place of its last column."""

    line: str
    last_place: int

    @property
    def type(self) -> str:
        return self.line.partition("=")[2].partition("|")[0]


def _unescape(cell: str) -> str:
    cell = _NUMBERED.sub("", cell) or cell
    return UNTAGGED if cell == _NO_FEATURE else _ESCAPED.sub(r"\1", cell)


def _escape(value: str) -> str:
    return value if value == UNTAGGED else _RESERVED.sub(r"\\\g<0>", value)


def read_webanno(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Read the words of an export, with a column for each feature of its layers."""
    return _Reader().blocks(chunks(source, options.encoding))


def _token_rows(cells: Cells) -> Ints:
    return np.flatnonzero(~cells.blank & ~cells.mask(cells.starting_with(b"#")))


class _Reader(RowReader):
    format = "webanno"
    dialect = Dialect(unescape=_unescape, escape=_escape)
    names: tuple[str, ...] = _FIRST_COLUMNS
    columns = Columns("word", fixed=True)
    layers: tuple[_Layer, ...] = ()

    def roles(self, cells: Cells) -> Roles:
        if declared := cells.texts(cells.starting_with(b"#T_")).names:
            self._declare(declared)
        rows = _token_rows(cells)
        ids = cells.column(0, rows)
        if len(wrong := rows[~ids.satisfy(_TOKEN_ID.fullmatch)]):
            raise cells.error(wrong[0], f"{cells.row(wrong[0])[0]!r} is not a token's number, such as 1-1.")
        if len(short := rows[cells.widths[rows] < len(self.names)]):
            raise cells.error(short[0], f"expected {len(self.names)} columns, found {cells.widths[short[0]]}.")
        named = cells.starting_with(b"#Sentence.id=")
        sentence_ids = Marks.of(named, cells.texts(named).mapped(lambda text: text.partition("=")[2]))
        words = rows[ids.satisfy(lambda name: "." not in name)]  # The others are parts of tokens.
        return Roles(words, cells.blank, marks_sentences=True, sentence_ids=sentence_ids)

    def _declare(self, lines: tuple[str, ...]) -> None:
        names = list(_FIRST_COLUMNS)
        layers = []
        for line in lines:
            layer, *features = line.partition("=")[2].rstrip("|").split("|")
            layer = layer.rpartition(".")[2]
            for feature in features or [f"{layer}.span"]:
                name = _LAYER_NAMES.get(layer, layer.lower()) if feature == "value" else feature.lower()
                names.append(f"{layer.lower()}.{name}" if name in names else name)
            layers.append(_Layer(line, len(names) - 1))
        self.names = tuple(names)
        self.layers = tuple(layers)
        self.columns = Columns("word", tuple(name for name in names if name in headings.TAGS), fixed=True)

    def _words(self, cells: Cells, rows: Ints) -> Labels:
        """`*` and `[1]` mean nothing special in a word."""
        words = labels_at(cells.chunk.data, cells.spans(_FIRST_COLUMNS.index("word"), rows))
        return words.mapped(lambda word: _ESCAPED.sub(r"\1", word))

    def space_after(self, cells: Cells, tokens: Ints) -> Bools | None:
        offsets = [(text or "").partition("-") for text in cells.column(1, tokens).strings()]
        spaced = [end != following for (_, _, end), (following, _, _) in pairwise(offsets)]
        return None if all(spaced) else np.array([*spaced, True])

    def original(self, cells: Cells, words: Ints) -> Original:
        return _Original(cells, words, self.names, self.layers)


@dataclass(frozen=True, eq=False)
class _Original:
    """A built-in layer or feature that the file lacks is added, after its other layers of spans."""

    cells: Cells
    words: Ints
    names: tuple[str, ...]
    layers: tuple[_Layer, ...]

    def new_column(self, layer: str, taken: Collection[str]) -> str | None:
        column = _NEW_COLUMNS.get(layer)
        if column is None or column in (*taken, *self.names):
            return None
        declared = self._declared(column)
        return None if declared and "|" not in declared.line.rstrip("|") else column

    def _declared(self, column: str) -> _Layer | None:
        return next((layer for layer in self.layers if layer.type == _BUILT_IN[column][0]), None)

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        chunk = self.cells.chunk
        refuse_scores(chunk.source.name, scores)
        edits = []
        for column, labels in values.items():
            require(column in self.names or column in _BUILT_IN, f"{chunk.source.name} has no place for {column}.")
            if column in self.names:
                spans = self.cells.spans(self.names.index(column), self.words)
                edits.append(Edits(spans, _new_cells(labels_at(chunk.data, spans), labels)))
        # Where a further feature and a further layer meet, the feature comes first.
        new = [column for column in _BUILT_IN if column in values and column not in self.names]
        new.sort(key=lambda column: not self._declared(column))
        edits += [self._added_cells(column, values[column]) for column in new]
        return apply(chunk.data[: chunk.used], [*edits, *self._declarations(new)])

    def _added_cells(self, column: str, values: Labels) -> Edits:
        rows = _token_rows(self.cells)
        rows = rows[self.cells.grid.rows.starts[rows] < self.cells.chunk.used]
        values = placed(values, np.searchsorted(rows, self.words), len(rows))
        if declared := self._declared(column):
            spans = self.cells.spans(declared.last_place, rows)
            siblings = labels_at(self.cells.chunk.data, spans)
            blanks = siblings.mapped(lambda cell: cell if cell == UNTAGGED else _STACKED_VALUE.sub(r"*\1", cell))
        else:
            places = (layer.last_place for layer in self.layers if layer.line.startswith("#T_SP="))
            spans = self.cells.spans(max(places, default=len(_FIRST_COLUMNS) - 1), rows)
            blanks = Labels.missing(len(rows)).filled(UNTAGGED)
        return Edits(Spans(spans.ends, spans.ends), framed(_new_cells(blanks, values).otherwise(blanks), "\t"))

    def _declarations(self, new: list[str]) -> Iterator[Edits]:
        """For the block that has the header."""
        cells = self.cells
        rows = np.union1d(cells.starting_with(b"#FORMAT="), cells.starting_with(b"#T_SP="))
        if not (new and len(rows)):
            return
        ends = cells.spans(0, rows).ends
        lines = cells.texts(rows).strings()
        line_break = "\r\n" if b"\r\n" in cells.chunk.data else "\n"
        previous_type = None
        for column in new:
            type, feature = _BUILT_IN[column]
            declared = self._declared(column)
            end = ends[[lines.index(declared.line) if declared else -1]]
            start = "" if declared or type == previous_type else f"{line_break}#T_SP={type}"
            yield Edits(Spans(end, end), Labels.of([f"{start}|{feature}"]))
            previous_type = type


def _new_cells(old: Labels, values: Labels) -> Labels:
    """Spans and stacks keep their numbers. All words of a span get the first of its new values."""
    cells = values.mapped(_escape)
    cells = cells.where(~(cells.satisfy(UNTAGGED.__eq__) & old.satisfy(_NO_FEATURE.__eq__)))
    numbered = np.flatnonzero(old.satisfy(_NUMBERED.search))
    rests = [found[0] if (found := _NUMBERED.search(cell or "")) else "" for cell in old.take(numbered).strings()]
    numbers = [rest.partition("]")[0] for rest in rests]
    by_number: dict[str, str] = {}
    for number, cell in zip(numbers, cells.take(numbered).strings(), strict=True):
        if cell is not None:
            by_number.setdefault(number, _NO_FEATURE if cell == UNTAGGED else cell)
    whole = (by_number[n] + rest if n in by_number else None for n, rest in zip(numbers, rests, strict=True))
    return placed(Labels.of(whole), numbered, len(old)).otherwise(cells)
