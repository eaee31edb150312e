"""Majority voting."""

from dataclasses import dataclass, replace

import numpy as np

from efbench.combiners.contract import Combiner, CombinerModel
from efbench.corpus.labels import Labels
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import elect, pick, support


@dataclass(frozen=True, eq=False)
class MajVoteModel(CombinerModel):
    """A trained `MajVote`."""

    no_answer_votes: bool

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        votes, tagset = table.encode()
        shares = support(votes) / np.float32(len(self.systems))
        elected = elect(votes, shares, tagset, n_best)
        if self.no_answer_votes:
            return replace(elected, tags=Labels(pick(votes, shares.argmax(axis=1)), tagset))
        return elected


@dataclass(frozen=True)
class MajVote(Combiner):
    """Steding 2017, 5.3.1: the tag with the most votes. A tie goes to the earliest system.

    A system with no answer abstains, unless `no_answer_votes`: then "no answer" can win, as in the thesis.
    It is no tag, so even where it wins, the n-best list starts with the tag that has the most votes.
    """

    no_answer_votes: bool = False
    learns = False

    def _fit(self, examples: GoldTable, seed: int) -> MajVoteModel:
        return MajVoteModel(examples.inputs.systems, self.no_answer_votes)
