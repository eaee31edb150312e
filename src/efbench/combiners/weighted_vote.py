"""Voting with a weight per vote."""

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats
from efbench.combiners.contract import Combiner, CombinerModel
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import elect, support


@dataclass(frozen=True, eq=False)
class WeightedVoteModel(CombinerModel):
    accuracies: Floats

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        votes, tagset = table.encode()
        return elect(votes, support(votes, self.accuracies / (self.accuracies.sum() or 1)), tagset, n_best)


@dataclass(frozen=True)
class WeightedVote(Combiner):
    """Steding 2017, 3.2.1: each system's vote weighs its accuracy in training.

    No answer abstains, and a tie goes to the earliest system.
    """

    def _fit(self, examples: GoldTable, seed: int) -> WeightedVoteModel:
        votes, gold, _ = examples.encode()
        return WeightedVoteModel(examples.inputs.systems, np.mean(votes == gold[:, None], axis=0))
