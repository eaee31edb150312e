"""Running text. Readers cut it into passages, which a segmenter turns into a block."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from efbench.arrays import Ints, offsets_of
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.limits import LONGEST_WORD
from efbench.corpus.metadata import PARAGRAPH, UNNAMED_UNIT, Metadata, Offsets
from efbench.corpus.surface import Segmented, Segmenter
from efbench.corpus.text import Text
from efbench.corpus.untagged import UntaggedError
from efbench.errors import InputError, option
from efbench.formats.blocks import make_block
from efbench.formats.chunks import Chunk, chunks
from efbench.formats.edits import constant, placed
from efbench.formats.options import ReadOptions
from efbench.formats.sources import Source

# Where a chunk may end, the best place first: a paragraph, a sentence, a word that no hyphen may continue.
_PARAGRAPH_END = re.compile(r"(?s:.*)\n[ \t\r]*\n")
_SENTENCE_END = re.compile(r"(?s:.*)(?:\w{4}[.!?]\s+(?=[^\sa-z])|[。।።](?=\s*\w))")
_WORD_END = re.compile(r"(?s:.*)\w\s+(?=\S)")
_SPACE = re.compile(r"(?s:.*)\s")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


class Passage(NamedTuple):
    """A stretch of running text that starts at some line of a file, and perhaps starts a document.

    `attributes` are that document's title and so on, and `offset` is the number of its characters before the passage.
    A passage starts a paragraph, unless it `continues` one.
    """

    text: str
    line: int
    document: str | None = None
    attributes: Mapping[str, str] | None = None
    offset: int = 0
    continues: bool = False


class RunningText(NamedTuple):
    """A passage of the file of this name, which is yet to be segmented, perhaps in another process."""

    name: str
    passage: Passage
    by_line: bool


def blocks_of(texts: Sequence[RunningText], segmenter: Segmenter) -> list[Block | InputError]:
    """Each text's block, or why it has none. They are segmented at once, which for short ones is much quicker."""
    kinds = {text.by_line for text in texts}
    cuts: Sequence[Segmented | None] = [None] * len(texts)
    if len(texts) > 1 and len(kinds) == 1:
        cuts = list(_each_segmented([_tidy(text.passage.text) for text in texts], segmenter, *kinds))
    options = ReadOptions(segmenter=segmenter)
    blocks: list[Block | InputError] = []
    for (name, passage, by_line), segmented in zip(texts, cuts, strict=True):
        try:
            blocks.append(passages_block(Source(name, io.BytesIO), options, [passage], by_line, segmented))
        except InputError as error:
            blocks.append(error)
    return blocks


def _each_segmented(texts: list[str], segmenter: Segmenter, by_line: bool) -> Iterator[Segmented]:
    text, surface, starts, ends, seen = segmenter.segment("\n\n".join(texts), by_line)
    offsets = offsets_of(np.array([len(own) + 2 for own in texts], np.int64))
    first_tokens = surface.sentence_offsets(text)
    bounds = np.searchsorted(starts[first_tokens[:-1]], offsets)
    for offset, (first, end) in zip(offsets, pairwise(bounds), strict=False):
        tokens = np.arange(first_tokens[first], first_tokens[end])
        words = np.arange(text.offsets[first], text.offsets[end])
        yield Segmented(
            Text(text.words.take(words), text.offsets[first : end + 1] - text.offsets[first]),
            surface.take(tokens),
            starts[tokens] - offset,
            ends[tokens] - offset,
            None if seen is None else seen.take(words),
        )


def read_raw(source: Source, options: ReadOptions) -> Iterator[Block]:
    """The blocks of a file of running text."""
    return (passages_block(source, options, [text.passage]) for text in running_texts(source, options.encoding))


def read_lines(source: Source, options: ReadOptions) -> Iterator[Block]:
    """The blocks of a file with an untokenised sentence a line."""
    texts = running_texts(source, options.encoding, by_line=True)
    return (passages_block(source, options, [text.passage], by_line=True) for text in texts)


def running_texts(
    source: Source, encoding: str, by_line: bool = False, size: int | None = None
) -> Iterator[RunningText]:
    """A plain text file in passages of about `size` bytes, each of which can be segmented alone."""
    offset = 0
    ending = "\n\n"  # The white space that the text so far ends with.
    for chunk in chunks(source, encoding, whole_lines=by_line, size=size):
        text = chunk.data.decode()
        if not (chunk.last or by_line):
            text = text[: _good_end(chunk, text)]
            chunk.used = len(text.encode())
        if text or chunk.last:
            gap = ending + text[: len(text) - len(text.lstrip())]
            passage = Passage(text, chunk.first_line, offset=offset, continues=not _BLANK_LINE.search(_tidy(gap)))
            yield RunningText(source.name, passage, by_line)
            offset += len(text)
            ending = text[len(text.rstrip()) :] if text.strip() else gap[-100:]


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
    """Running text of this file in sentences and words. Without a segmenter among the options, it is refused."""
    if not options.segmenter:
        advice = f"If it is a tagged corpus after all, name its format with {option('format')}."
        raise UntaggedError(f"{source.name} is running text, and has no tagged words. {advice}")
    return options.segmenter.segment(text, by_line)


def passages_block(
    source: Source,
    options: ReadOptions,
    passages: Sequence[Passage],
    by_line: bool = False,
    segmented: Segmented | None = None,
) -> Block:
    """The passages as one block. No sentence runs from one into the next. They may have been `segmented` already."""
    texts = [_tidy(passage.text) for passage in passages]
    text = "\n\n".join(texts)
    starts = offsets_of(np.array([len(text) + 2 for text in texts], np.int64))[:-1]
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    line_ends = np.flatnonzero(codes == ord("\n"))
    first_lines = np.array([passage.line for passage in passages], np.int64) - np.searchsorted(line_ends, starts)

    def line_of(places: Ints) -> Ints:
        return first_lines[np.searchsorted(starts, places, side="right") - 1] + np.searchsorted(line_ends, places)

    if len(overlong := _overlong_runs(codes)):
        raise source.error(line_of(overlong)[0], f"the word is longer than {LONGEST_WORD:,} characters.")
    segmented = segmented or segment(source, options, text, by_line)
    sentence_starts = segmented.starts[segmented.surface.sentence_offsets(segmented.text)[:-1]]
    # A passage without words starts no document.
    first_sentences = np.searchsorted(sentence_starts, starts)
    has_words = np.diff(first_sentences, append=len(sentence_starts)) > 0

    def at_first_sentences(values: list[str | None]) -> Labels:
        return placed(
            Labels.of(values).take(np.flatnonzero(has_words)), first_sentences[has_words], len(sentence_starts)
        )

    attributes = [passage.attributes or {} for passage in passages]
    metadata = Metadata(
        documents={key: at_first_sentences([own.get(key) for own in attributes]) for key in merge_names(*attributes)},
        units={PARAGRAPH: _paragraphs(text, segmented, sentence_starts, bool(passages) and passages[0].continues)},
        offsets=_offsets(passages, starts, segmented),
    )
    documents = at_first_sentences([passage.document for passage in passages])
    lines = line_of(segmented.starts)
    return segmented_block(source, segmented, lines, documents=documents, format="raw", metadata=metadata)


def _tidy(text: str) -> str:
    return text.replace("\ufeff", " ").replace("\r\n", "\n").replace("\r", "\n")


def _paragraphs(text: str, segmented: Segmented, sentence_starts: Ints, continues: bool) -> Labels:
    """A sentence after a blank line starts a paragraph."""
    blank_lines = np.fromiter((found.start() for found in _BLANK_LINE.finditer(text)), np.int64)
    is_first = np.diff(np.searchsorted(blank_lines, sentence_starts), prepend=0) > 0
    is_first[:1] |= not continues
    return placed(constant(UNNAMED_UNIT, is_first), segmented.text.offsets[:-1], segmented.text.n_tokens)


def _offsets(passages: Sequence[Passage], starts: Ints, segmented: Segmented) -> Offsets:
    """The tokens' places in their passages as the file has them, where a line may end with two characters."""
    with_returns = "  ".join(passage.text for passage in passages) if any("\r\n" in p.text for p in passages) else ""
    returns = np.fromiter((found.start() for found in re.finditer("\r\n", with_returns)), np.int64)
    returns -= np.arange(len(returns))
    shifts = np.array([passage.offset for passage in passages], np.int64) - starts - np.searchsorted(returns, starts)
    own_shifts = shifts[np.searchsorted(starts, segmented.starts, side="right") - 1]
    return Offsets(
        *(places + own_shifts + np.searchsorted(returns, places) for places in (segmented.starts, segmented.ends))
    )


def _overlong_runs(codes: Ints) -> Ints:
    """Where visible ASCII goes on past the limit for a word. A segmenter might cut it into pieces within the limit."""
    others = np.flatnonzero((codes < ord("!")) | (codes > ord("~")))
    starts = np.append(0, others + 1)
    ends = np.append(others, len(codes))
    return starts[ends - starts > LONGEST_WORD]


def segmented_block(source: Source, segmented: Segmented, token_lines: Ints, **known: Any) -> Block:
    """A block of what a segmenter gave. `known` are its further fields."""
    lines = np.repeat(token_lines, segmented.surface.lengths)
    return make_block(
        source, segmented.text, lines, {}, Columns("word"), surface=segmented.surface, seen=segmented.seen, **known
    )
