"""Fixed rules over the systems' scores."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats
from efbench.combiners.contract import Combiner, CombinerModel
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import candidate_scores, elect

SMALLEST_FACTOR = 1e-3

# Means rank tags as the sum and the product do, and stay between 0 and 1.
RULES: dict[str, Callable[[Floats], Floats]] = {
    "sum": lambda scores: scores.mean(axis=0),
    "product": lambda scores: np.exp(np.log(scores.clip(min=SMALLEST_FACTOR)).mean(axis=0)),
    "max": lambda scores: scores.max(axis=0),
}


@dataclass(frozen=True, eq=False)
class ScoreRuleModel(CombinerModel):
    """A trained `ScoreRule`."""

    rule: str

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        candidates, scores, tagset = candidate_scores(list(table.columns.values()))
        return elect(candidates, RULES[self.rule](scores), tagset, n_best)


@dataclass(frozen=True)
class ScoreRule(Combiner):
    """Steding 2017, 3.2.4: the tag with the highest `sum`, `product` or `max` of the systems' scores.

    A bare tag scores 1. A tag outside a system's best few scores 0, or 0.001 in a product, so that no
    system has a veto. A tie goes to the earliest system.
    """

    rule: str = "sum"
    learns = False

    def __post_init__(self) -> None:
        require(self.rule in RULES, f"rule is one of {', '.join(RULES)}.")

    def _fit(self, examples: GoldTable, seed: int) -> ScoreRuleModel:
        return ScoreRuleModel(examples.inputs.systems, self.rule)
