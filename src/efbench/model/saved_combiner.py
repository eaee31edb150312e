"""A combiner for other taggers' files, as it is stored."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from efbench.combiners.contract import CombinerModel
from efbench.errors import require
from efbench.model import storage


@dataclass(frozen=True, eq=False)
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
        model = storage.load(path)
        require(isinstance(model, cls), f"{path} is a tagger: use it with `efbench tag`.")
        return model

    def save(self, path: str | Path) -> None:
        storage.save(self, path)
