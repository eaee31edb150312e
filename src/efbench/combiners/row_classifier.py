"""Combiners that are plain classifiers: a row of nominal features in, a distribution over tags out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Ints, distinct_rows
from efbench.combiners.contract import CombinerModel
from efbench.combiners.examples import Examples
from efbench.combiners.learned import FeatureSpace, LearnedCombiner
from efbench.features.sparse import top_entries
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import elect, majority


class RowModel(ABC):
    """A trained classifier of rows of integers."""

    @abstractmethod
    def probabilities(self, features: Ints) -> csr_array:
        """Rows by tags. A row is empty where the model has nothing to go on."""

    def best(self, features: Ints) -> Ints:
        first, inverse = distinct_rows(features)
        return top_entries(self.probabilities(features[first]), 1)[0][inverse, 0]


@dataclass(frozen=True, eq=False)
class RowClassifierModel(CombinerModel):
    """A combiner that gives each token's row of features to a classifier."""

    space: FeatureSpace
    model: RowModel

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        features, tagset = self.space.encode(table)
        first, inverse = distinct_rows(features)
        tags, scores = top_entries(self.model.probabilities(features[first]), max(n_best, 1))
        tags[:, 0] = np.where(tags[:, 0] < 0, majority(features[first, : self.space.n_votes]), tags[:, 0])
        return elect(tags, scores.clip(max=1), tagset, n_best).take(inverse)


@dataclass(frozen=True)
class RowClassifier(LearnedCombiner):
    """It may give a tag that no system gave. A tie goes to the tag first seen in training, and a token that it
    knows nothing about to the majority."""

    @abstractmethod
    def fit_rows(self, examples: Examples, space: FeatureSpace, seed: int) -> RowModel: ...

    def _learn(self, examples: GoldTable, space: FeatureSpace, seed: int) -> RowClassifierModel:
        rows = Examples.of(space.encode(examples.inputs)[0], examples.gold.ids)
        return RowClassifierModel(examples.inputs.systems, space, self.fit_rows(rows, space, seed))
