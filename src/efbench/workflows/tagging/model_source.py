"""Where a call of `tag` has its model from, so that all its processes use the same one to the end."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from efbench.model.pipeline import Pipeline
from efbench.output.notes import stamp
from efbench.output.overwriting import PathName
from efbench.paths import checked_path
from efbench.workflows.load import ModelName, model_file


@dataclass(frozen=True)
class ModelSource:
    """A model's file, or a model in memory, and any lexicon. `version` tells them from all others."""

    model: Path | Pipeline
    lexicon: Path | None
    version: object

    @classmethod
    def of(cls, model: ModelName | Pipeline, lexicon: PathName | None) -> ModelSource:
        """The model that a user named, with its files as they are now."""
        found = model if isinstance(model, Pipeline) else model_file(model)
        listed = None if lexicon is None else checked_path(lexicon)
        # Nothing tells whether a model in memory is the one that an earlier call had.
        return cls(found, listed, _stamps(found, listed) if isinstance(found, Path) else os.urandom(16).hex())

    def load(self) -> Pipeline:
        """The model, whose segmenter is loaded only if running text comes."""
        model = Pipeline.load(self.model, segmenter_later=True) if isinstance(self.model, Path) else self.model
        return model.with_lexicon(self.lexicon) if self.lexicon else model

    def reloading(self, loaded: Pipeline) -> ModelSource:
        """What to send to another process: the paths, or else the model as it was loaded."""
        return self if isinstance(self.model, Path) else ModelSource(loaded, None, self.version)

    def __call__(self) -> Pipeline | None:
        """The model, unless one of its files has been replaced since."""
        model = self.load()
        is_same = not isinstance(self.model, Path) or _stamps(self.model, self.lexicon) == self.version
        return model if is_same else None


def _stamps(*paths: Path | None) -> list[object]:
    return [path and stamp(path) for path in paths]
