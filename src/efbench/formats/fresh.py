"""What the writer of a new file is given, and how it declares what its format can hold."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import END, START, WORD_ID, Offsets
from efbench.formats.edits import placed

# What a format may hold, besides the units and word ids of `corpus.metadata`. Messages use these words.
LAYERS = "several layers"
SPACING = "the spacing between tokens"
MULTIWORD_TOKENS = "multiword tokens"
SENTENCE_IDS = "sentence ids"
SENTENCE_ATTRIBUTES = "attributes of sentences"
DOCUMENTS = "documents"
DOCUMENT_ATTRIBUTES = "attributes of documents"
OFFSETS = "character offsets"

GENERATOR = "generator"  # The attribute of a document that names the model, as in UDPipe's output.


class Unit(NamedTuple):
    """The pages, speeches, paragraphs or verse lines of a block, with a value per word.

    `starts` has the name of the unit that starts at a word, which may be empty. `ends` says that the previous unit ends
    before the word. `names` has the unit that the word is in, where those without a name are numbered.
    """

    starts: Labels
    ends: Bools
    names: Labels

    @classmethod
    def none(cls, n_words: int) -> Unit:
        """No word is in a unit."""
        return cls(Labels.missing(n_words), np.zeros(n_words, bool), Labels.missing(n_words))


@dataclass(frozen=True, eq=False)
class Fresh:
    """A block that is written into a new file, and not into its own bytes. It has at least one word.

    `values` and `scores` are the columns to write, with `_` for none. `documents` has the id of the document that
    starts with a sentence, and `attributes` its file, title and so on; each input file starts one. `written` sentences
    came before this block.

    The plainest formats leave out what the input does not tell: they mark documents only if `marks_documents`, and get
    columns of metadata only if `has_metadata`. A writer calls `omit` with the name of anything else that it drops.
    """

    block: Block
    values: Mapping[str, Labels]
    scores: Mapping[str, Labels]
    documents: Labels
    attributes: Mapping[str, Labels] = field(default_factory=dict)
    sentence_attributes: Mapping[str, Labels] = field(default_factory=dict)
    units: Mapping[str, Unit] = field(default_factory=dict)
    word_ids: Labels | None = None
    offsets: Offsets | None = None
    model: str | None = None
    written: int = 0
    id_prefix: str = ""
    several_files: bool = False
    marks_documents: bool = False
    has_metadata: bool = False
    omit: Callable[[str], object] = len

    @property
    def columns(self) -> dict[str, Labels]:
        """The values, and then their scores."""
        return {**self.values, **self.scores}

    @cached_property
    def has_own_ids(self) -> bool:
        """Whether the input gives each sentence an id of its own."""
        own = self.block.sentence_ids
        return bool(own.present().all()) and len(np.unique(own.ids)) == len(own)

    @cached_property
    def sentence_ids(self) -> Labels:
        """The input's own ids, after the file's name if there are several files; or else the sentences' numbers."""
        if not self.has_own_ids:
            return self.numbers()
        return self.block.sentence_ids.mapped(lambda name: self.id_prefix + "_".join(name.split()))

    def numbers(self) -> Labels:
        """Each sentence's number in the output."""
        n_sentences = self.block.text.n_sentences
        numbers = range(self.written + 1, self.written + n_sentences + 1)
        return Labels(np.arange(n_sentences), tuple(map(str, numbers)))

    def document_starts(self) -> Iterator[tuple[int, str, dict[str, str]]]:
        """For each document that starts in this block: its first sentence, its id and its attributes."""
        sentences = np.flatnonzero(self.documents.present())
        names = self.documents.take(sentences).strings()
        attributes = {key: labels.take(sentences).strings() for key, labels in self.attributes.items()}
        for place, (sentence, name) in enumerate(zip(sentences.tolist(), names, strict=True)):
            yield sentence, name or "", {key: value for key, values in attributes.items() if (value := values[place])}

    def word_columns(self) -> dict[str, Labels]:
        """The words' ids and character offsets, as far as they are to be written."""
        columns = {} if self.word_ids is None else {WORD_ID: self.word_ids}
        if self.offsets is not None:
            lengths = self.block.surface.lengths
            columns[START] = _spelt(np.repeat(self.offsets.starts, lengths))
            columns[END] = _spelt(np.repeat(self.offsets.ends, lengths))
        return columns

    def before_sentences(self, labels: Labels) -> Labels:
        """A label per sentence, put at its first word."""
        text = self.block.text
        return placed(labels, text.offsets[:-1], text.n_tokens)

    def for_each_word(self, labels: Labels) -> Labels:
        """A label per sentence, repeated for each of its words."""
        return Labels(np.repeat(labels.ids, self.block.text.lengths), labels.names)

    def endings(self, of_word: str, of_sentence: str) -> Labels:
        """What follows each word."""
        is_last = np.zeros(self.block.text.n_tokens, np.int32)
        is_last[self.block.text.offsets[1:] - 1] = 1
        return Labels(is_last, (of_word, of_sentence))


def _spelt(offsets: Ints) -> Labels:
    """A negative offset is an unknown one."""
    return Labels(np.arange(len(offsets)), tuple(map(str, offsets.tolist()))).where(offsets >= 0)


Write = Callable[[Iterable[Fresh]], Iterator[bytes]]


class FormatWriter(NamedTuple):
    """A function from all the blocks of a new file to its bytes in UTF-8, and what that format `holds`.

    With `fixed_columns`, every block that it gets has the columns and kinds of metadata that any of them has.
    """

    write: Write
    holds: frozenset[str]
    always_utf8: bool = False
    fixed_columns: bool = False


def format_writer(
    holds: Collection[str], always_utf8: bool = False, fixed_columns: bool = False
) -> Callable[[Write], FormatWriter]:
    """A decorator that makes a function the writer of a format."""
    return lambda write: FormatWriter(write, frozenset(holds), always_utf8, fixed_columns)
