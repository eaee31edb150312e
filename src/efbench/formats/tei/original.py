"""What the two kinds of TEI share when a block is written back into its own bytes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from efbench.corpus.labels import Labels
from efbench.formats.edits import Edits, refuse_scores
from efbench.formats.tei.attributes import WordElements, new_column
from efbench.formats.tei.header import RecordPlace
from efbench.formats.xml_edits import XmlBytes


@dataclass(frozen=True, eq=False)
class TeiOriginal(ABC):
    """A block's bytes. `words` are those that have elements already. The header is to record the `model`."""

    xml: XmlBytes
    record_place: RecordPlace | None
    words: WordElements
    model: str | None = field(default=None, kw_only=True)

    @abstractmethod
    def edits(self, values: Mapping[str, Labels]) -> list[Edits]:
        """The edits that give the words these values."""

    def rewrite(self, values: Mapping[str, Labels], scores: Mapping[str, Labels] | None = None) -> bytes:
        """The same bytes, with these values."""
        refuse_scores("TEI", scores)
        record = self.record_place.edits(self.xml, self.model) if self.record_place else []
        return self.xml.edited([*record, *self.edits(values)])

    def recording(self, model: str) -> Self:
        """The same, with a line about the model for the header."""
        return replace(self, model=model)

    def new_column(self, layer: str, taken: Collection[str]) -> str:
        """The column for a layer that the file lacks."""
        return new_column(layer, taken)

    def place_of(self, column: str) -> str | None:
        """Where a column is written, for a message, unless that is the attribute of its name."""
        return None if column in self.words.attributes() else "pointers in attribute ana"
