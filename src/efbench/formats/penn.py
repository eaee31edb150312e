"""Trees in Penn brackets, of which only the leaves matter.

The historical treebanks add ids, notes and empty categories, which are no words. Some have lemmas, as in
`(N-A vísu$-vísa) (D-A $na-hinn)`, where `$` also joins the words of one token.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import LEMMA, TAG
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.formats.blocks import make_block
from efbench.formats.cells import labels_at, value_of
from efbench.formats.chunks import Chunk, chunks, count_lines
from efbench.formats.edits import SpanOriginal, framed
from efbench.formats.options import ReadOptions
from efbench.formats.scanner import Spans
from efbench.formats.sources import Source

_ITEM = re.compile(rb"\(\s*([^\s()]+)\s+([^\s()][^\r\n()]*?)\s*\)|[()]")
_NO_WORD_LABELS = (b"-NONE-", b"ID", b"CODE", b"LB")
_TRACE = re.compile(rb"\*\w+\*(-\d+)?|\*-\d+")
_NUMERAL_OR_SYMBOL = re.compile(rb"CD|CARD|NUM|LS|SYM|NFP|PU|\$")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_JOINT = "$"


def read_penn(source: Source, options: ReadOptions) -> Iterator[Block]:
    """Read the words and tags of the trees, and their lemmas if nearly every leaf has one after a hyphen."""
    has_lemmas = None
    for chunk in chunks(source, options.encoding):
        found, offsets = _leaves(chunk)
        tag_starts, tag_ends, starts, ends = np.array(found, np.int64).reshape(-1, 4).T
        leaves = labels_at(chunk.data, Spans(starts, ends))
        if has_lemmas is None and len(leaves):
            has_lemmas = bool(leaves.satisfy(lambda leaf: "-" in leaf[1:-1]).mean() > 0.8) and len(leaves) > 1
        yield _block(chunk, Spans(tag_starts, tag_ends), Spans(starts, ends), leaves, offsets, bool(has_lemmas))


def _block(chunk: Chunk, tags: Spans, spans: Spans, leaves: Labels, offsets: list[int], has_lemmas: bool) -> Block:
    data = chunk.data[: chunk.used]
    sentences = np.unique(offsets)
    layers = {TAG: labels_at(data, tags).mapped(value_of)}
    places = {TAG: tags}
    if has_lemmas:
        sizes = np.array([len(_lemma_suffix(leaf).encode()) for leaf in leaves.names], np.int64)
        places[LEMMA] = Spans(spans.ends - sizes[leaves.ids], spans.ends)
        layers[LEMMA] = leaves.mapped(lambda leaf: value_of(_unescape(_lemma_suffix(leaf)[1:])))
        marked = leaves.mapped(lambda leaf: _unescape(leaf.removesuffix(_lemma_suffix(leaf))))
        words = marked.mapped(lambda word: word.strip(_JOINT) or word)
        surface = _surface(marked, words, sentences)
    else:
        words = leaves.mapped(_unescape)
        surface = Surface.of_words(words)
    line_ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    return make_block(
        chunk.source,
        Text(words, sentences),
        chunk.first_line + np.searchsorted(line_ends, spans.starts),
        {"word": words, **layers},
        Columns("word", (TAG,), fixed=True),
        surface=surface,
        format="penn",
        original=_Original(SpanOriginal(chunk.source.name, data, places, _escape)),
    )


def _lemma_suffix(leaf: str) -> str:
    """A leaf's hyphen and lemma. Of several hyphens, that counts after which the word seems to begin again."""
    hyphens = [place for place in range(1, len(leaf) - 1) if leaf[place] == "-"]

    def likeness(place: int) -> tuple[int, int]:
        letters = map(str.__eq__, leaf[:place].lower().lstrip(_JOINT), leaf[place + 1 :].lower())
        return sum(takewhile(bool, letters)), -abs(2 * place + 1 - len(leaf))

    return leaf[max(hyphens, key=likeness) :] if hyphens else ""


def _surface(marked: Labels, words: Labels, sentences: np.ndarray) -> Surface:
    """`vísu$ $na` is the token `vísuna`."""
    continues = marked.satisfy(lambda word: word.startswith(_JOINT) and word != _JOINT)
    continues[1:] &= marked.satisfy(lambda word: word.endswith(_JOINT) and word != _JOINT)[:-1]
    continues[sentences[:-1]] = False
    tokens = Text(words, np.flatnonzero([*~continues, True]))
    return Surface(Labels.of(map("".join, tokens.sentences())), tokens.offsets)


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
        elif item[1] not in _NO_WORD_LABELS and not (item[2][0] in b"0*" and _is_empty(item[1], item[2])):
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


def _is_empty(label: bytes, leaf: bytes) -> bool:
    """Whether a leaf is an empty category. `0` and `*` are words only as numerals or symbols."""
    return not _NUMERAL_OR_SYMBOL.match(label) if leaf in (b"0", b"*") else bool(_TRACE.fullmatch(leaf))


def _error(chunk: Chunk, place: int, cause: str) -> Exception:
    return chunk.source.error(chunk.first_line + count_lines(chunk.data, place), cause)


def _unescape(word: str) -> str:
    return _BRACKETS.get(word, word).replace("\\/", "/").replace("\\*", "*")


def _escape(tag: str) -> str:
    return tag.replace("(", "-LRB-").replace(")", "-RRB-").replace(" ", "_")


@dataclass(frozen=True, eq=False)
class _Original:
    """A lemma's place includes its hyphen, which a leaf may lack."""

    leaves: SpanOriginal

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        spelt = {layer: framed(labels, "-") if layer == LEMMA else labels for layer, labels in values.items()}
        return self.leaves.rewrite(spelt, scores)
