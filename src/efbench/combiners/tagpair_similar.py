"""The thesis's variant of TagPair."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from efbench.arrays import distinct_rows
from efbench.combiners.conditional import Conditional
from efbench.combiners.contract import Combiner, CombinerModel
from efbench.combiners.voting import elect, majority
from efbench.features.sparse import top_entries
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable


@dataclass(frozen=True, eq=False)
class TagPairSimilarModel(CombinerModel):
    tagset: tuple[str, ...]
    pairs: tuple[Conditional, ...]

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        votes, tagset = table.encode(self.tagset)
        first, inverse = distinct_rows(votes)
        tags, scores = zip(*(top_entries(pair.given(votes[first]), 1) for pair in self.pairs), strict=True)
        candidates = np.column_stack([*tags, majority(votes[first])])
        return elect(candidates, np.column_stack([*scores, np.zeros(len(first))]), tagset, n_best).take(
            inverse
        )


@dataclass(frozen=True)
class TagPairSimilar(Combiner):
    """Steding 2017, 5.3.6: of all pairs of systems, the one with the highest P(tag | their two tags) decides.

    A tie goes to the earlier pair. Where no pair of tags was seen in training, the majority decides.
    A single system counts as a pair.
    """

    def _fit(self, examples: GoldTable, seed: int) -> TagPairSimilarModel:
        votes, gold, tagset = examples.encode()
        pairs = combinations(range(votes.shape[1]), min(2, votes.shape[1]))
        counted = tuple(Conditional.count(votes, gold, len(tagset), pair) for pair in pairs)
        return TagPairSimilarModel(examples.inputs.systems, tagset, counted)
