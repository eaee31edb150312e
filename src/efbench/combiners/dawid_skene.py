"""Combining without gold tags."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from efbench.arrays import Floats, Ints, distinct_rows
from efbench.combiners.contract import Combiner, CombinerModel
from efbench.corpus.labels import NO_ANSWER
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import elect, first_mentions, support


@dataclass(frozen=True, eq=False)
class DawidSkeneModel(CombinerModel):
    """`confusions[system, true tag, its tag]`. The last tag number stands for any that training never saw."""

    tagset: tuple[str, ...]
    priors: Floats
    confusions: Floats

    def posteriors(self, votes: Ints) -> Floats:
        """The probability that each vote is the true tag, given on the first mention of each tag."""
        tags = votes.clip(0, len(self.tagset))
        scores = np.log(self.priors[tags])
        for system, confusion in enumerate(self.confusions):
            scores += np.log(confusion[tags, tags[:, [system]]]) * (votes[:, [system]] != NO_ANSWER)
        proposed = first_mentions(votes)
        return softmax(np.where(proposed, scores, -1e30), axis=1) * proposed

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        votes, tagset = table.encode(self.tagset)
        first, inverse = distinct_rows(votes)
        return elect(votes[first], self.posteriors(votes[first]), tagset, n_best).take(inverse)


@dataclass(frozen=True)
class DawidSkene(Combiner):
    """Dawid and Skene 1979: EM estimates each system's confusions from their agreement alone, starting from the vote.

    The true tag is one of those proposed. Each row of confusions is drawn towards the system's overall accuracy
    with the weight of `smoothing` tokens. No answer abstains, and a tie goes to the earliest system.
    """

    iterations: int = 20
    smoothing: float = 10.0

    def __post_init__(self) -> None:
        require(min(self.iterations, self.smoothing) > 0, "iterations and smoothing must be above 0.")

    def _fit(self, examples: GoldTable, seed: int) -> DawidSkeneModel:
        return self.fit_without_gold(examples.inputs)

    def fit_without_gold(self, table: PredictionTable) -> DawidSkeneModel:
        votes, tagset = table.encode()
        first, inverse = distinct_rows(votes)
        votes = votes[first]
        counts = np.bincount(inverse)[:, None]
        n = len(tagset) + 1
        posteriors = support(votes) * first_mentions(votes)
        posteriors /= posteriors.sum(axis=1, keepdims=True).clip(min=1)
        for _ in range(self.iterations):
            tags = votes.clip(min=0)
            weights = posteriors * counts
            priors = np.bincount(tags.ravel(), weights.ravel(), n) + 1
            confusions = [self._confusions(tags, own[:, None], weights, n) for own in votes.T]
            model = DawidSkeneModel(table.systems, tagset, priors / priors.sum(), np.array(confusions))
            posteriors = model.posteriors(votes)
        return model

    def _confusions(self, tags: Ints, own: Ints, weights: Floats, n: int) -> Floats:
        cells = tags * n + own.clip(min=0)
        answered = weights * (own != NO_ANSWER)
        counts = np.bincount(cells.ravel(), answered.ravel(), n * n).reshape(n, n)
        accuracy = (np.trace(counts) + 1) / (counts.sum() + 2)
        counts += self.smoothing * np.where(np.eye(n, dtype=bool), accuracy, (1 - accuracy) / n)
        return (counts / counts.sum(axis=1, keepdims=True)).astype(np.float32)
