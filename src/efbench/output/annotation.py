"""The values and scores that are to be written for a block's words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from efbench.corpus.block import Block
from efbench.corpus.labels import Labels
from efbench.errors import InputError, require
from efbench.formats.cells import UNTAGGED
from efbench.formats.collection import CorpusFile
from efbench.formats.scores import n_best_texts, score_texts
from efbench.predictions.prediction import Prediction


class Annotation(NamedTuple):
    """Each layer's values, where `NO_ANSWER` keeps what the file has; and its scores, by their kind.

    With `scores` None, older scores stay as they are.
    """

    values: Mapping[str, Labels]
    scores: Mapping[str, Mapping[str, Labels]] | None = None

    def of_words(self, start: int, end: int) -> "Annotation":
        def cut(layers: Mapping[str, Labels]) -> dict[str, Labels]:
            return {name: labels.take(np.arange(start, end)) for name, labels in layers.items()}

        scores = None if self.scores is None else {layer: cut(kinds) for layer, kinds in self.scores.items()}
        return Annotation(cut(self.values), scores)


class Annotated(NamedTuple):
    """A block of a file and its new values, or why the rest of that file cannot be read."""

    file: CorpusFile
    block: Block | InputError
    annotation: Annotation = Annotation({})


class Scores(NamedTuple):
    """Which scores to write beside the values."""

    trust: bool = False
    n_best: int = 0

    @property
    def n_needed(self) -> int:
        require(self.n_best >= 0, "The number of best tags cannot be negative.")
        return max(self.n_best, 3 * self.trust)

    def annotation(self, predictions: Mapping[str, Prediction]) -> Annotation:
        """No answer is written `_`."""
        values = {layer: prediction.tags.filled(UNTAGGED) for layer, prediction in predictions.items()}
        return Annotation(values, {layer: self._of(prediction) for layer, prediction in predictions.items()})

    def _of(self, prediction: Prediction) -> dict[str, Labels]:
        scores = {}
        if self.trust:
            scores["trust"] = score_texts(prediction.confidence())
        if self.n_best:
            tags, trust = prediction.scored()
            texts = n_best_texts(prediction.tags.names, tags[:, : self.n_best], trust[:, : self.n_best])
            scores["n_best"] = texts.filled(UNTAGGED)
        return scores
