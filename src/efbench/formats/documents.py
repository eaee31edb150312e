"""Marking the documents of a new file, and carrying the input's metadata over to it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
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

_DESCRIPTIONS = {PAGE: "pages", SPEAKER: "speakers", PARAGRAPH: "paragraphs", LINE: "verse lines", WORD_ID: "word ids"}


class Carried(NamedTuple):
    """What a new file is to tell besides the input's metadata.

    `model` is a line that names the model. With `offsets`, each token's place in the running text is written. With
    `everything`, even a plain table keeps the ids of sentences and documents.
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
        own_attributes = _filled({key: labels.where(documents.present()) for key, labels in metadata.documents.items()})
        units = self._units(block, metadata, documents)
        has_word_ids = metadata.word_ids is not None and metadata.word_ids.present().any()
        offsets = self._offsets(block, metadata)

        # Running text always has paragraphs, which are no reason to give a plain table further columns.
        has = [kind for kind in units if kind != PARAGRAPH or block.format != "raw"]
        has += [WORD_ID] * bool(has_word_ids) + [kinds.OFFSETS] * (offsets is not None)
        has += [kinds.DOCUMENT_ATTRIBUTES] * bool(own_attributes.keys() - {GENERATOR})
        if self.carried.everything:
            has += _ids_of(block)
        sentence_attributes = _filled(metadata.sentences)
        others = [kinds.SENTENCE_ATTRIBUTES] * bool(sentence_attributes)
        if self.carried.everything:
            others += [*_tokenisation_of(block), *metadata.left]
        for kind in (*has, *others):
            if kind not in self.holds:
                self.omit(_DESCRIPTIONS.get(kind, kind))

        if self._marks_documents is None:
            has_own = bool(block.documents.present().any())
            self._marks_documents = self.several_files or (
                has_own and (block.format == "raw" or self.carried.everything)
            )
        fresh = Fresh(
            block,
            values,
            scores,
            documents,
            self._attributes(documents, own_attributes),
            sentence_attributes,
            units,
            metadata.word_ids if has_word_ids else None,
            offsets,
            self.carried.model,
            self.n_sentences,
            f"{'_'.join(self._file.replace('/', '-').split())}-" if self.several_files else "",
            self.several_files,
            self._marks_documents,
            bool(has),
            self.omit,
        )
        self._is_at_start = False
        self.n_sentences += block.text.n_sentences
        return fresh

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
            return metadata.offsets if self.carried.everything and block.format != "raw" else None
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


def _ids_of(block: Block) -> Iterator[str]:
    if block.documents.present().any():
        yield kinds.DOCUMENTS
    if block.sentence_ids.present().any():
        yield kinds.SENTENCE_IDS


def _tokenisation_of(block: Block) -> Iterator[str]:
    if not block.surface.spaced().all():
        yield kinds.SPACING
    if (block.surface.lengths > 1).any():
        yield kinds.MULTIWORD_TOKENS
