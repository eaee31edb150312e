"""The thesis's variant of TagPair."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from efbench.arrays import distinct_rows
from efbench.combiners.conditional import Conditional
from efbench.combiners.contract import CombinerModel
from efbench.combiners.examples import Examples
from efbench.combiners.learned import FeatureSpace, LearnedCombiner
from efbench.features.sparse import top_entries
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import elect, majority


@dataclass(frozen=True, eq=False)
class TagPairSimilarModel(CombinerModel):
    """A trained `TagPairSimilar`."""

    space: FeatureSpace
    pairs: tuple[Conditional, ...]

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        features, tagset = self.space.encode(table)
        first, inverse = distinct_rows(features)
        rows = features[first]
        best_of_pairs = [top_entries(pair.given(rows), 1) for pair in self.pairs]
        tags, scores = zip(*best_of_pairs, strict=True)
        candidates = np.column_stack([*tags, majority(rows[:, : self.space.n_votes])])
        return elect(candidates, np.column_stack([*scores, np.zeros(len(rows))]), tagset, n_best).take(inverse)


@dataclass(frozen=True)
class TagPairSimilar(LearnedCombiner):
    """Steding 2017, 5.3.6: of all pairs of systems, the one with the highest P(tag | their two tags) decides.

    A tie goes to the earlier pair. Where no pair of tags was seen in training, the majority decides.
    A single system counts as a pair, and features pair up like systems.
    """

    def _learn(self, examples: GoldTable, space: FeatureSpace, seed: int) -> TagPairSimilarModel:
        features, tagset = space.encode(examples.inputs)
        distinct = Examples.of(features, examples.gold.ids)
        pairs = combinations(range(features.shape[1]), min(2, features.shape[1]))
        counted = tuple(Conditional.count(distinct, len(tagset), pair) for pair in pairs)
        return TagPairSimilarModel(examples.inputs.systems, space, counted)
