"""Voting with a weight per vote."""

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats
from efbench.combiners.contract import Combiner, CombinerModel
from efbench.corpus.labels import NO_ANSWER
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import elect, support

WEIGHTS = ("accuracy", "precision", "precision_recall")


@dataclass(frozen=True, eq=False)
class WeightedVoteModel(CombinerModel):
    """Both tables are systems by tags, with a last column for tags that training never saw."""

    tagset: tuple[str, ...]
    for_own: Floats
    for_rivals: Floats

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        votes, tagset = table.encode(self.tagset)
        tags = votes.clip(max=len(self.tagset))
        systems = np.arange(votes.shape[1])
        scores = support(votes, self.for_own[systems, tags])
        for system in systems:
            own = votes[:, [system]]
            scores += ((votes != own) & (own != NO_ANSWER)) * self.for_rivals[system, tags]
        return elect(votes, scores / len(systems), tagset, n_best)


@dataclass(frozen=True)
class WeightedVote(Combiner):
    """Steding 2017, 3.2.1; van Halteren et al. 1998. A vote weighs, as measured in training:

    - `accuracy`: its system's accuracy;
    - `precision`: its system's precision on that tag, or its accuracy if it never gave that tag;
    - `precision_recall`: the same, and each system also gives 1 - its recall to the tags of its rivals.

    No answer abstains, and a tie goes to the earliest system.
    """

    weights: str = "accuracy"

    def __post_init__(self) -> None:
        require(self.weights in WEIGHTS, f"weights is one of {', '.join(WEIGHTS)}.")

    def _fit(self, examples: GoldTable, seed: int) -> WeightedVoteModel:
        votes, gold, tagset = examples.encode()
        n = len(tagset) + 1
        hits = np.array([np.bincount(gold[tags == gold], minlength=n) for tags in votes.T])
        given = np.array([np.bincount(tags[tags != NO_ANSWER], minlength=n) for tags in votes.T])
        in_gold = np.bincount(gold, minlength=n)
        accuracy = hits.sum(axis=1, keepdims=True) / len(gold)
        for_own = np.where((given > 0) & (self.weights != "accuracy"), hits / given.clip(min=1), accuracy)
        for_rivals = (in_gold - hits) / in_gold.clip(min=1) * (self.weights == "precision_recall")
        return WeightedVoteModel(examples.inputs.systems, tagset, for_own, for_rivals)
