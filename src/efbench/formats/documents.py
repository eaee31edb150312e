"""Marking the documents of a new file, and carrying the input's metadata over to it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.corpus.metadata import FILE, LINE, PAGE, PARAGRAPH, SPEAKER, UNITS, WORD_ID, Metadata, Offsets
from efbench.errors import InputError, option, require
from efbench.formats import fresh as kinds
from efbench.formats.edits import constant
from efbench.formats.fresh import GENERATOR, Fresh, Unit
from efbench.formats.units import UnitTracker, at_sentence_starts

_FULLY_READ = (
    "conllu",
    "vertical",
    "tsv",
    "columns",
    "csv",
    "xlsx",
    "jsonl",
    "slash",
    "underscore",
    "sentences",
    "raw",
)
_DESCRIPTIONS = {PAGE: "pages", SPEAKER: "speakers", PARAGRAPH: "paragraphs", LINE: "verse lines", WORD_ID: "word ids"}


class Carried(NamedTuple):
    """What a new file is to tell besides the input's metadata.

    `model` is a line that names the model. With `offsets`, each token's place in the running text is written. With
    `everything`, even a plain table keeps paragraphs and ids, and all that is left out is named.
    """

    model: str | None = None
    offsets: bool = False
    everything: bool = False


@dataclass
class DocumentMarker:
    """Makes the `Fresh` blocks of one output. Call `start_file` before each input's blocks."""

    holds: frozenset[str]
    carried: Carried
    several_files: bool
    omit: Callable[[str], object]
    n_sentences: int = 0
    _file: str = ""
    _is_at_start: bool = True
    _marks_documents: bool | None = None
    _trackers: dict[str, UnitTracker] = field(default_factory=dict)

    def start_file(self, name: str) -> None:
        """The name is empty for a pipe."""
        self._file = " ".join(name.split())
        self._is_at_start = True

    def fresh(self, block: Block, values: Mapping[str, Labels], scores: Mapping[str, Labels]) -> Fresh:
        """The next block, with all that its writer needs."""
        metadata = block.read_metadata()
        documents = self._documents(block)
        attributes = _filled({key: labels.where(documents.present()) for key, labels in metadata.documents.items()})
        has_word_ids = metadata.word_ids is not None and metadata.word_ids.present().any()
        if self._marks_documents is None:  # Texts from a table keep their ids.
            keeps_ids = block.format == "raw" or self.carried.everything
            self._marks_documents = self.several_files or (keeps_ids and bool(block.documents.present().any()))
        fresh = Fresh(
            block,
            values,
            scores,
            documents,
            attributes=self._attributes(documents, attributes),
            sentence_attributes=_filled(metadata.sentences),
            units=self._units(block, metadata, documents),
            word_ids=metadata.word_ids if has_word_ids else None,
            offsets=self._offsets(block, metadata),
            model=self.carried.model,
            written=self.n_sentences,
            id_prefix=f"{'_'.join(self._file.replace('/', '-').split())}-" if self.several_files else "",
            several_files=self.several_files,
            marks_documents=self._marks_documents,
            omit=self.omit,
        )
        self._is_at_start = False
        self.n_sentences += block.text.n_sentences

        worth_columns = list(self._worth_columns(fresh, attributes))
        others = [kinds.SENTENCE_ATTRIBUTES] if fresh.sentence_attributes else []
        for kind in (*worth_columns, *others, *_tokenisation_of(block), *metadata.left, *_markup_of(block)):
            # Whoever asks for tags in a plain format knows that it has nothing else.
            if kind not in self.holds and (self.carried.everything or kind in worth_columns):
                self.omit(_DESCRIPTIONS.get(kind, kind))
        return replace(fresh, has_metadata=bool(worth_columns))

    def _worth_columns(self, fresh: Fresh, own_attributes: Mapping[str, Labels]) -> Iterator[str]:
        """The kinds of metadata for which a table gets further columns. Nearly every text has paragraphs and ids."""
        block = fresh.block
        if own_attributes.keys() - {GENERATOR, FILE}:
            yield kinds.DOCUMENT_ATTRIBUTES
        yield from (kind for kind in fresh.units if kind != PARAGRAPH)
        if fresh.word_ids is not None:
            yield WORD_ID
        if fresh.offsets is not None:
            yield kinds.OFFSETS
        if self.carried.everything:
            if PARAGRAPH in fresh.units:
                yield PARAGRAPH
            if block.documents.present().any():
                yield kinds.DOCUMENTS
            if block.sentence_ids.present().any():
                yield kinds.SENTENCE_IDS

    def _documents(self, block: Block) -> Labels:
        """A file starts a document. If that has no id, it goes by the file's name."""
        documents = block.documents.mapped(lambda name: " ".join(name.split()))
        if not self._is_at_start or documents.satisfy(len)[0]:
            return documents
        return constant(self._file, np.arange(len(documents)) == 0).otherwise(documents)

    def _attributes(self, documents: Labels, own: dict[str, Labels]) -> dict[str, Labels]:
        """A document that names its file already was made from that one, which is the one to cite."""
        starts = documents.present()
        attributes = dict(own)
        if self._file:
            files = own.get(FILE, Labels.missing(len(starts))).otherwise(constant(self._file, starts))
            attributes = {FILE: files, **{key: labels for key, labels in own.items() if key != FILE}}
        if self.carried.model:
            attributes[GENERATOR] = constant(self.carried.model, starts)
        return attributes

    def _units(self, block: Block, metadata: Metadata, documents: Labels) -> dict[str, Unit]:
        text = block.text
        wanted = [kind for kind in UNITS if kind in metadata.units or kind in self._trackers]
        new_documents = np.zeros(text.n_tokens, bool)
        new_documents[text.offsets[:-1]] = documents.present()
        units = {}
        for kind in wanted:
            marks = metadata.units.get(kind, Labels.missing(text.n_tokens))
            if kind == PARAGRAPH:
                marks = at_sentence_starts(marks, text.offsets)
            unit = self._trackers.setdefault(kind, UnitTracker(kind)).follow(marks, new_documents)
            if unit.names.present().any() or unit.starts.present().any() or unit.ends.any():
                units[kind] = unit
        return units

    def _offsets(self, block: Block, metadata: Metadata) -> Offsets | None:
        if not self.carried.offsets:
            is_in_file = block.format not in ("raw", "tei")  # There, the reader has counted them.
            return metadata.offsets if self.carried.everything and is_in_file else None
        if metadata.offsets is None:
            raise no_offsets(block)
        require(kinds.OFFSETS in self.holds, f"This format has no place for {option('offsets', True)}. Choose another.")
        return metadata.offsets


def no_offsets(block: Block) -> InputError:
    """The error for an input whose tokens have no offsets."""
    asked = option("offsets", True)
    return InputError(f"{asked} is for running text that goes to a new file, and not for {block.files.names[0]}.")


def _filled(attributes: Mapping[str, Labels]) -> dict[str, Labels]:
    """Those that have any value, each value on one line."""
    tidy = {key: labels.mapped(lambda text: " ".join(text.split()) or None) for key, labels in attributes.items()}
    return {key: labels for key, labels in tidy.items() if labels.present().any()}


def _markup_of(block: Block) -> Iterator[str]:
    """A format that is more than rows or lists may hold anything, of which its reader takes only some."""
    if block.format == "penn":
        yield "the syntactic trees"
    elif block.format not in _FULLY_READ:
        yield "any other markup"


def _tokenisation_of(block: Block) -> Iterator[str]:
    if not block.surface.spaced().all():
        yield kinds.SPACING
    if (block.surface.lengths > 1).any():
        yield kinds.MULTIWORD_TOKENS
