"""The values and scores that are to be written for a block's words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools
from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.errors import InputError, option, require
from efbench.formats.cells import UNTAGGED
from efbench.formats.collection import CorpusFile
from efbench.formats.scores import n_best_texts, score_texts
from efbench.predictions.prediction import Prediction

MOST_BEST_TAGS = 100


class Annotation(NamedTuple):
    """Each layer's values, where `NO_ANSWER` keeps what the file has; and its scores, by their kind.

    With `scores` None, older scores stay as they are. `kept` marks each layer's values that came from the file: they
    go into a new file, but their own cells are not touched.
    """

    values: Mapping[str, Labels]
    scores: Mapping[str, Mapping[str, Labels]] | None = None
    kept: Mapping[str, Bools] | None = None

    def of_words(self, start: int, end: int) -> "Annotation":
        """The annotation of a stretch of the words."""

        def cut(layers: Mapping[str, Labels]) -> dict[str, Labels]:
            return {name: labels.take(np.arange(start, end)) for name, labels in layers.items()}

        scores = None if self.scores is None else {layer: cut(kinds) for layer, kinds in self.scores.items()}
        kept = self.kept and {layer: marks[start:end] for layer, marks in self.kept.items()}
        return Annotation(cut(self.values), scores, kept)

    def changes(self) -> dict[str, Labels]:
        """The values without those that are kept."""
        kept = self.kept or {}
        return {layer: own.where(~kept[layer]) if layer in kept else own for layer, own in self.values.items()}


class Annotated(NamedTuple):
    """A block of a file and its new values, or why the rest of that file cannot be read."""

    file: CorpusFile
    block: Block | InputError
    annotation: Annotation = Annotation({})


class Scores(NamedTuple):
    """Which scores to write beside the values: the confidence in each, and each word's `n_best` best."""

    confidence: bool = False
    n_best: int = 0

    @property
    def n_needed(self) -> int:
        """How many of each word's best values a prediction must score."""
        is_valid = isinstance(self.n_best, int | np.integer) and 0 <= self.n_best <= MOST_BEST_TAGS
        require(is_valid, f"{option('n_best', self.n_best)} is no whole number from 0 to {MOST_BEST_TAGS}.")
        return max(self.n_best, 3 * bool(self.confidence))

    def annotation(self, predictions: Mapping[str, Prediction]) -> Annotation:
        """Each layer's values and scores as they are written, with `_` for no answer."""
        values = {layer: prediction.tags.filled(UNTAGGED) for layer, prediction in predictions.items()}
        return Annotation(values, {layer: self._of(prediction) for layer, prediction in predictions.items()})

    def _of(self, prediction: Prediction) -> dict[str, Labels]:
        scores = {}
        if self.confidence:
            scores["trust"] = score_texts(prediction.confidence())
        if self.n_best:
            tags, confidences = prediction.scored()
            texts = n_best_texts(prediction.tags.names, tags[:, : self.n_best], confidences[:, : self.n_best])
            scores["n_best"] = texts.filled(UNTAGGED)
        return scores
