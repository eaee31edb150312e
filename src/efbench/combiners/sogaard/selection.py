"""Choosing among combiners without looking at the test data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from efbench.combiners.contract import Combiner, CombinerModel
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import accuracy, cross_validate
from efbench.predictions.table import GoldTable, PredictionTable


@dataclass(frozen=True, eq=False)
class SelectedModel(CombinerModel):
    """A trained `Selected`."""

    model: CombinerModel
    trials: tuple[dict[str, Any], ...]

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        return replace(self.model.predict(table, n_best), facts=self.trials)


@dataclass(frozen=True)
class Selected(Combiner):
    """The candidate with the best cross-validated accuracy on the combiner's own training data; the first of equals."""

    candidates: Mapping[str, Combiner]
    folds: int = 4

    def __post_init__(self) -> None:
        require(self.candidates, "candidates cannot be empty.")
        require(self.folds > 1, "folds must be at least 2.")

    def _fit(self, examples: GoldTable, seed: int) -> SelectedModel:
        scores = {}
        for name, candidate in self.candidates.items():
            scores[name] = accuracy(cross_validate(candidate, examples, self.folds, seed), examples.gold)
        chosen = max(scores, key=scores.__getitem__)
        trials = []
        for name, score in scores.items():
            trials.append({"fact": "selection", "candidate": name, "accuracy": score, "chosen": name == chosen})
        return SelectedModel(examples.inputs.systems, self.candidates[chosen].fit(examples, seed), tuple(trials))
