"""Blocks from the sentences of an XML format that keeps each word's values in elements of their own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from efbench.arrays import offsets_of
from efbench.corpus.block import Block, Columns
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.metadata import PARAGRAPH, SPEAKER, Metadata
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text
from efbench.formats.blocks import make_block
from efbench.formats.cells import value_of
from efbench.formats.edits import placed
from efbench.formats.sources import Source

BLOCK_WORDS = 50_000
POS = "pos"


class Word(NamedTuple):
    """A word with its layers, and the line in which it stands."""

    form: str
    values: Mapping[str, str]
    line: int
    id: str | None = None
    space_after: bool = True


class Document(NamedTuple):
    """A document's id, which may be empty, and its title and other attributes."""

    id: str
    attributes: Mapping[str, str]


@dataclass
class Sentence:
    """A sentence, and the document, paragraph and speech that start with it, if any do.

    `left` names what it has besides, which no other format carries.
    """

    words: list[Word]
    id: str | None = None
    attributes: Mapping[str, str] = field(default_factory=dict)
    document: Document | None = None
    paragraph: str | None = None
    speaker: str | None = None
    left: tuple[str, ...] = ()


def blocks_of(source: Source, sentences: Iterable[Sentence], format: str) -> Iterator[Block]:
    """At least one block. The tags are in the layer `pos`."""
    held = []
    n_words = 0
    for sentence in sentences:
        held.append(sentence)
        n_words += len(sentence.words)
        if n_words >= BLOCK_WORDS:
            yield _block(source, held, format)
            held = []
            n_words = 0
    yield _block(source, held, format)


def _block(source: Source, sentences: list[Sentence], format: str) -> Block:
    words = [word for sentence in sentences for word in sentence.words]
    offsets = offsets_of(np.array([len(sentence.words) for sentence in sentences], np.int64))
    text = Text(Labels.of(word.form for word in words), offsets)
    layers = {POS: Labels.missing(len(words)), **_by_name([word.values for word in words])}
    space_after = np.array([word.space_after for word in words], bool)
    word_ids = Labels.of(word.id for word in words)
    units = {
        PARAGRAPH: Labels.of(sentence.paragraph for sentence in sentences),
        SPEAKER: Labels.of(sentence.speaker for sentence in sentences),
    }
    metadata = Metadata(
        documents=_by_name([sentence.document.attributes if sentence.document else {} for sentence in sentences]),
        sentences=_by_name([sentence.attributes for sentence in sentences]),
        units={kind: placed(marks, offsets[:-1], len(words)) for kind, marks in units.items() if marks.names},
        word_ids=word_ids if word_ids.names else None,
        left=merge_names(*(sentence.left for sentence in sentences)),
    )
    return make_block(
        source,
        text,
        np.array([word.line for word in words], np.int64),
        {"word": text.words, **layers},
        Columns("word", (POS,), fixed=True),
        surface=Surface.of_words(text.words, None if space_after.all() else space_after),
        sentence_ids=Labels.of(sentence.id for sentence in sentences),
        documents=Labels.of(sentence.document.id if sentence.document else None for sentence in sentences),
        metadata=metadata,
        format=format,
    )


def _by_name(rows: Sequence[Mapping[str, str]]) -> dict[str, Labels]:
    return {name: Labels.of(row.get(name) for row in rows).mapped(value_of) for name in merge_names(*rows)}
