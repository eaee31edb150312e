"""Trees in Penn brackets, of which only the leaves matter."""

import re
from collections.abc import Iterator

import numpy as np

from efbench.corpus.block import Block, Columns
from efbench.corpus.text import Text
from efbench.formats.blocks import make_block
from efbench.formats.cells import labels_at, value_of
from efbench.formats.chunks import Chunk, chunks, count_lines
from efbench.formats.edits import SpanOriginal
from efbench.formats.headings import UNNAMED
from efbench.formats.options import ReadOptions
from efbench.formats.scanner import Spans
from efbench.formats.sources import Source

_ITEM = re.compile(rb"\(\s*([^\s()]+)\s+([^\s()][^\r\n()]*?)\s*\)|[()]")
# Traces, and the sentence ids and editors' notes of the historical treebanks.
_NO_WORD = re.compile(rb"\(\s*(-NONE-|ID|CODE)\s|\(\s*\S+\s+(\*\w+\*(-\d+)?|\*-\d+)\s*\)")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def read_penn(source: Source, options: ReadOptions) -> Iterator[Block]:
    return map(_block, chunks(source, options.encoding))


def _block(chunk: Chunk) -> Block:
    leaves, offsets = _leaves(chunk)
    data = chunk.data[: chunk.used]
    tag_starts, tag_ends, word_starts, word_ends = np.array(leaves, np.int64).reshape(-1, 4).T
    words = labels_at(data, Spans(word_starts, word_ends)).mapped(_unescape)
    tags = Spans(tag_starts, tag_ends)
    line_ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    return make_block(
        chunk.source,
        Text(words, np.unique(offsets)),
        chunk.first_line + np.searchsorted(line_ends, word_starts),
        {"word": words, UNNAMED: labels_at(data, tags).mapped(value_of)},
        Columns("word", (UNNAMED,), fixed=True),
        format="penn",
        original=SpanOriginal(chunk.source.name, data, {UNNAMED: tags}, _escape),
    )


def _leaves(chunk: Chunk) -> tuple[list[tuple[int, ...]], list[int]]:
    """The spans of tag and word in each leaf of the whole trees, and where each tree's leaves start."""
    leaves: list[tuple[int, ...]] = []
    offsets = [0]
    depth = tree_start = 0
    for item in _ITEM.finditer(chunk.data):
        if not depth:
            tree_start = item.start()
        if not item[1]:
            depth += 1 if item[0] == b"(" else -1
        elif not _NO_WORD.match(item[0]):
            leaves.append(item.span(1) + item.span(2))
        if depth < 0:
            raise _error(chunk, tree_start, "this bracket closes nothing.")
        if not depth:
            offsets.append(len(leaves))
    if depth:
        if (len(offsets) == 1 and not chunk.may_wait) or chunk.last:
            raise _error(chunk, tree_start, "the tree that starts here is never closed.")
        chunk.used = tree_start
    return leaves[: offsets[-1]], offsets


def _error(chunk: Chunk, place: int, cause: str) -> Exception:
    return chunk.source.error(chunk.first_line + count_lines(chunk.data, place), cause)


def _unescape(word: str) -> str:
    return _BRACKETS.get(word, word).replace("\\/", "/").replace("\\*", "*")


def _escape(tag: str) -> str:
    return tag.replace("(", "-LRB-").replace(")", "-RRB-").replace(" ", "_")
