"""Some thousand sentences of a file, with all that the file says about them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from efbench.arrays import Ints, spans
from efbench.corpus.corpus import DOCUMENT, Corpus
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.metadata import Metadata
from efbench.corpus.surface import Surface
from efbench.corpus.text import Text


class Original(Protocol):
    """A block's own bytes."""

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        """The same bytes but for these layers' cells; `NO_ANSWER` leaves a cell as it is.

        `scores` are the confidences and the best tags that go with the values. Unless it is None, older scores go.
        """


class Columns(NamedTuple):
    """Among a block's layers: that of the words, and those that hold tags. If `fixed`, its file can take no others."""

    word: str = ""
    tags: tuple[str, ...] = ()
    fixed: bool = False


@dataclass(frozen=True, eq=False)
class Block:
    """Some thousand sentences of a file. Words keep the file's characters. In a layer, `NO_ANSWER` is a missing value.

    `lines` has a value per word. `files`, `sentence_ids` and `documents` have one per sentence: the last is
    the name of the document that starts there, which may be empty, and `NO_ANSWER` where none starts.
    `seen` has the words as a tagger should see them, if that differs from their spelling.
    `metadata` may be a function that reads it, so that only those who write the block pay for that.
    """

    text: Text
    layers: Mapping[str, Labels]
    surface: Surface
    lines: Ints
    files: Labels
    sentence_ids: Labels
    documents: Labels
    format: str = ""
    original: Original | None = None
    seen: Labels | None = None
    columns: Columns = Columns()  # noqa: RUF009
    metadata: Metadata | Callable[[], Metadata] = Metadata()  # noqa: RUF009

    @classmethod
    def join(cls, blocks: Sequence[Block]) -> Block:
        """The blocks end to end, without their bytes and metadata."""
        names = merge_names(*(block.layers for block in blocks))
        return cls(
            Text.join([block.text for block in blocks]),
            {name: Labels.join([block.layer(name) for block in blocks]) for name in names},
            Surface.join([block.surface for block in blocks]),
            np.concatenate([block.lines for block in blocks]),
            Labels.join([block.files for block in blocks]),
            Labels.join([block.sentence_ids for block in blocks]),
            Labels.join([block.documents for block in blocks]),
        )

    def select(self, sentences: Ints) -> Block:
        """Some sentences, without their bytes and metadata."""
        words = self.text.tokens_of(sentences)
        bounds = self.surface.sentence_offsets(self.text)
        return replace(
            self,
            text=self.text.select(sentences),
            layers={name: labels.take(words) for name, labels in self.layers.items()},
            surface=self.surface.take(spans(bounds[sentences], np.diff(bounds)[sentences])),
            lines=self.lines[words],
            files=self.files.take(sentences),
            sentence_ids=self.sentence_ids.take(sentences),
            documents=self.documents.take(sentences),
            original=None,
            metadata=Metadata(),
            seen=None if self.seen is None else self.seen.take(words),
        )

    @property
    def text_to_tag(self) -> Text:
        """The sentences, with their words as a tagger should see them."""
        return self.text if self.seen is None else Text(self.seen, self.text.offsets)

    def read_metadata(self) -> Metadata:
        """The titles, pages, speakers and so on that the file gives."""
        return self.metadata() if callable(self.metadata) else self.metadata

    def layer(self, name: str) -> Labels:
        """A layer's values, which are all missing if there is no such layer."""
        return self.layers[name] if name in self.layers else Labels.missing(self.text.n_tokens)

    def place(self, word: int) -> str:
        """Where a word stands, for a message."""
        sentence = np.searchsorted(self.text.offsets, word, side="right") - 1
        return f"{self.files.names[self.files.ids[sentence]]}, line {self.lines[word]}"

    def corpus(self, gold: str) -> Corpus:
        """What a tagger learns from: words and values in the normal form, with one layer as the gold."""
        layers = {name: labels.normalised() for name, labels in self.layers.items()}
        starts = self.documents.present()
        starts[:1] = True
        numbers = np.repeat(np.cumsum(starts, dtype=np.int32) - 1, self.text.lengths)
        documents = Labels(numbers, tuple(map(str, range(starts.sum()))))
        tags = layers.pop(gold)
        return Corpus(self.text.normalised(), tags, {DOCUMENT: documents, **layers})
