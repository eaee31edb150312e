"""A sentence a line: of bare words, or of tokens like word/TAG or word_TAG. Also the Penn Treebank's chunked `.pos`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import TAG
from efbench.corpus.text import Text
from efbench.formats.blocks import make_block
from efbench.formats.cells import Cells, Dialect, labels_at, value_of
from efbench.formats.chunks import Chunk, chunks
from efbench.formats.comments import NEW_DOCUMENT
from efbench.formats.edits import Edits, apply
from efbench.formats.inline_writer import tag_suffixes
from efbench.formats.options import ReadOptions
from efbench.formats.rows import Marks, per_sentence
from efbench.formats.scanner import Spans
from efbench.formats.sources import Source

SEPARATORS = {"slash": "/", "underscore": "_"}
CHUNKED = re.compile(rb"(?<![^\r\n\xbf])(={4,}|\[ \S+/\S+ [^\r\n]*\]) *(?![^\r\n])")
MARKUP_LINE = re.compile(r"<(/?[A-Za-z]|[?!])[^<>]*>")
_NO_WORD = re.compile(r"[][]|={4,}|\*x\*\S*")


def read_inline(format: str, source: Source, options: ReadOptions) -> Iterator[Block]:
    """Read a sentence a line. The format `sentences` has no tags.

    The last separator counts, so `1/2/CD` is the word `1/2`. `<s>` and whole lines of markup are no tagged words.
    """
    is_chunked = False
    for chunk in chunks(source, options.encoding):
        is_chunked |= format == "slash" and bool(CHUNKED.search(chunk.data, 0, 1 << 16))
        if is_chunked and not chunk.last:
            chunk.used = _end_of_paragraphs(chunk)
        yield _block(format, chunk, is_chunked)


read_slash = partial(read_inline, "slash")
read_underscore = partial(read_inline, "underscore")
read_sentences = partial(read_inline, "sentences")


def _end_of_paragraphs(chunk: Chunk) -> int:
    ends = [found.end() for found in re.finditer(rb"[^]\s] *\r?\n\s*\n", chunk.data)]
    return ends[-1] if ends else 0 if chunk.may_wait else chunk.used


def _block(format: str, chunk: Chunk, is_chunked: bool) -> Block:
    data = chunk.data[: chunk.used]
    spaced = Chunk(chunk.source, data.replace(b"\t", b" "), chunk.first_line, chunk.last, chunk.used)
    cells = Cells.of(spaced, Dialect(or_spaces=True))
    comments = cells.starting_with(b"# newdoc")
    names = cells.texts(comments).mapped(lambda text: found[1] if (found := NEW_DOCUMENT.match(text)) else None)
    documents = Marks.of(comments, names)

    rows = np.repeat(np.arange(len(cells)), cells.widths)
    spans = Spans(cells.grid.cells.starts[: len(rows)], cells.grid.cells.ends[: len(rows)])
    tokens = labels_at(data, spans)
    kept = ~(cells.blank | cells.mask(documents.rows))[rows]
    if format in SEPARATORS and b"<" in data:
        markup = cells.starting_with(b"<")
        markup = markup[cells.texts(markup).satisfy(MARKUP_LINE.fullmatch)]
        kept &= ~cells.mask(markup)[rows] & ~tokens.satisfy(("<s>", "</s>").__contains__)
    sentence_of = rows
    if is_chunked:
        kept &= ~tokens.satisfy(_NO_WORD.fullmatch) & ~cells.mask(cells.starting_with(b"*x*"))[rows]
        sentence_of = np.cumsum(_ends_chunked_sentence(cells, tokens, rows))
    tokens = tokens.take(np.flatnonzero(kept))
    starts = np.flatnonzero(np.diff(sentence_of[kept], prepend=-1))
    rows = rows[kept]

    words = tokens
    layers = {}
    original = None
    if separator := SEPARATORS.get(format):
        words = tokens.mapped(lambda token: token.removesuffix(_suffix(separator, token)))
        words = words.mapped(lambda word: word.replace("\\/", "/")) if is_chunked else words
        layers = {"word": words, TAG: tokens.mapped(lambda token: value_of(_suffix(separator, token)[1:]))}
        sizes = np.array([len(_suffix(separator, token).encode()) for token in tokens.names], np.int64)
        ends = spans.ends[kept]
        original = _Original(format, data, Spans(ends - sizes[tokens.ids], ends))
    return make_block(
        chunk.source,
        Text(words, np.append(starts, len(rows))),
        cells.lines(rows),
        layers,
        Columns("word", (TAG,), fixed=True),
        documents=per_sentence(documents, rows[starts]),
        format=format,
        original=original,
    )


def _suffix(separator: str, token: str) -> str:
    """A token's separator and tag. In `boat__`, the missing tag is an underscore itself."""
    if token.endswith(f"{separator}_") and len(token) > 2:
        return token[-2:]
    place = token.rfind(separator)
    return token[place:] if place > 0 else ""


def _ends_chunked_sentence(cells: Cells, tokens: Labels, rows: Ints) -> Bools:
    """A rule of `=` does, and so does a blank line, unless it only parts two chunks."""
    ends = tokens.satisfy(lambda token: token.startswith("===="))
    filled = np.flatnonzero(~cells.blank[rows])
    before = filled[:-1]
    after = filled[1:]
    between_chunks = tokens.satisfy("]".__eq__)[before] & tokens.satisfy("[".__eq__)[after]
    ends[after] |= (after - before > 1) & ~between_chunks
    return ends


@dataclass(frozen=True, eq=False)
class _Original:
    format: str
    data: bytes
    suffixes: Spans

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        if not values:
            return self.data
        return apply(self.data, [Edits(self.suffixes, tag_suffixes(SEPARATORS[self.format], values, scores))])
