"""Bagging and boosting a tagger (Steding 2017, 3.2.2, 3.2.3 and 4.6)."""

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats
from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import Model, bag, boost, vote
from efbench.taggers.contract import Tagger, TaggerModel


@dataclass(frozen=True, eq=False)
class CommitteeModel(TaggerModel):
    """A weighted vote: no answer abstains, and a tie goes to the earlier round."""

    models: list[Model]
    weights: Floats
    rounds: int

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        return vote(self.models, self.weights, text, n_best, self.rounds)


@dataclass(frozen=True)
class _Resampled(Tagger):
    tagger: Tagger
    rounds: int = 10

    def __post_init__(self) -> None:
        require(self.rounds > 0, "rounds must be at least 1.")


@dataclass(frozen=True)
class Bagged(_Resampled):
    """The majority of `rounds` models, each trained on a bootstrap sample of the sentences."""

    def _fit(self, corpus: Corpus, seed: int) -> CommitteeModel:
        return CommitteeModel(bag(self.tagger, corpus, self.rounds, seed), np.ones(self.rounds), self.rounds)


@dataclass(frozen=True)
class Boosted(_Resampled):
    """AdaBoost.M1 over up to `rounds` models."""

    def _fit(self, corpus: Corpus, seed: int) -> CommitteeModel:
        return CommitteeModel(*boost(self.tagger, corpus, self.rounds, seed), self.rounds)
