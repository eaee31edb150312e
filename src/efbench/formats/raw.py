"""Running text, which a segmenter cuts into words."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from efbench.arrays import Ints, offsets_of
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels
from efbench.corpus.limits import LONGEST_WORD
from efbench.corpus.surface import Segmented
from efbench.errors import InputError
from efbench.formats.blocks import make_block
from efbench.formats.chunks import Chunk, chunks
from efbench.formats.edits import placed
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source

# Where a chunk may end, the best place first: a paragraph, a sentence, a word that no hyphen may continue.
_PARAGRAPH_END = re.compile(r"(?s:.*)\n[ \t\r]*\n")
_SENTENCE_END = re.compile(r"(?s:.*)(?:\w{4}[.!?]\s+(?=[^\sa-z])|[。।።](?=\s*\w))")
_WORD_END = re.compile(r"(?s:.*)\w\s+(?=\S)")
_SPACE = re.compile(r"(?s:.*)\s")


class Passage(NamedTuple):
    """A text that starts at some line of a file, and perhaps a document of some name."""

    text: str
    line: int
    document: str | None = None


def read_raw(source: Source, options: ReadOptions) -> Iterator[Block]:
    for chunk in chunks(source, options.encoding, whole_lines=False):
        text = chunk.data.decode()
        if not chunk.last:
            text = text[: _good_end(chunk, text)]
            chunk.used = len(text.encode())
        if text or chunk.last:
            yield passages_block(source, options, [Passage(text, chunk.first_line)])


def read_lines(source: Source, options: ReadOptions) -> Iterator[Block]:
    """An untokenised sentence a line."""
    for chunk in chunks(source, options.encoding):
        yield passages_block(source, options, [Passage(chunk.data.decode(), chunk.first_line)], by_line=True)


def _good_end(chunk: Chunk, text: str) -> int:
    found = _PARAGRAPH_END.match(text)
    if chunk.may_wait:
        return found.end() if found else 0
    # The rest is read again, so it must not be long.
    for pattern in (_PARAGRAPH_END, _SENTENCE_END, _WORD_END, _SPACE):
        if found := pattern.match(text, len(text) // 2):
            return found.end()
    return len(text)


def segment(source: Source, options: ReadOptions, text: str, by_line: bool = False) -> Segmented:
    if not options.segmenter:
        advice = "If it is a tagged corpus after all, name its format with --format."
        raise InputError(f"{source.name} is running text, and has no tagged words. {advice}")
    return options.segmenter.segment(text, by_line)


def passages_block(source: Source, options: ReadOptions, passages: Sequence[Passage], by_line: bool = False) -> Block:
    """No sentence runs from one passage into the next."""
    texts = [passage.text.replace("\ufeff", " ").replace("\r\n", "\n").replace("\r", "\n") for passage in passages]
    text = "\n\n".join(texts)
    starts = offsets_of(np.array([len(text) + 2 for text in texts], np.int64))[:-1]
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    line_ends = np.flatnonzero(codes == ord("\n"))
    first_lines = np.array([passage.line for passage in passages], np.int64) - np.searchsorted(line_ends, starts)

    def line_of(places: Ints) -> Ints:
        return first_lines[np.searchsorted(starts, places, side="right") - 1] + np.searchsorted(line_ends, places)

    if len(overlong := _overlong_runs(codes)):
        raise source.error(line_of(overlong)[0], f"the word is longer than {LONGEST_WORD:,} characters.")
    segmented = segment(source, options, text, by_line)
    sentence_starts = segmented.starts[segmented.surface.sentence_offsets(segmented.text)[:-1]]
    n_sentences = len(sentence_starts)
    names = Labels.of(passage.document for passage in passages)
    documents = placed(names, np.searchsorted(sentence_starts, starts), n_sentences + 1).take(np.arange(n_sentences))
    return segmented_block(source, segmented, line_of(segmented.starts), documents=documents, format="raw")


def _overlong_runs(codes: Ints) -> Ints:
    """Where visible ASCII goes on past the limit for a word. A segmenter might cut it into pieces within the limit."""
    others = np.flatnonzero((codes < ord("!")) | (codes > ord("~")))
    starts = np.append(0, others + 1)
    ends = np.append(others, len(codes))
    return starts[ends - starts > LONGEST_WORD]


def segmented_block(source: Source, segmented: Segmented, token_lines: Ints, **known: Any) -> Block:
    lines = np.repeat(token_lines, segmented.surface.lengths)
    return make_block(
        source, segmented.text, lines, {}, Columns("word"), surface=segmented.surface, seen=segmented.seen, **known
    )
