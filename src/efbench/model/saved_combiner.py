"""A combiner for other taggers' files, as it is stored."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from efbench.combiners.contract import CombinerModel
from efbench.errors import require
from efbench.model import storage


@dataclass(frozen=True, eq=False, repr=False)
class SavedCombiner:
    """A combiner for new files from the same systems, with the renaming of tags that it was trained under.

    `others` are the combiners of further layers.
    """

    model: CombinerModel
    renamed: dict[str, str]
    record: dict[str, Any]
    others: dict[str, SavedCombiner] = field(default_factory=dict)

    @classmethod
    def load(cls, path: str | Path) -> SavedCombiner:
        """The combiner in a file of any release."""
        model = storage.load(path)
        require(isinstance(model, cls), f"{path} is a tagger, not a combiner of files. Give it to tag as its model.")
        return model

    def save(self, path: str | Path) -> None:
        """Write the combiner to a file."""
        storage.save(self, path)

    def __repr__(self) -> str:
        return f"<SavedCombiner of {', '.join(self.model.systems)}>"
