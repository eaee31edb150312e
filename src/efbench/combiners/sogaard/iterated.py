"""Feeding an end classifier its own earlier predictions."""

from dataclasses import dataclass

from efbench.combiners.contract import Combiner, CombinerModel
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import cross_validate
from efbench.predictions.table import GoldTable, PredictionTable


@dataclass(frozen=True, eq=False)
class IteratedModel(CombinerModel):
    """A trained `Iterated`."""

    rounds: tuple[CombinerModel, ...]

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        for number, model in enumerate(self.rounds[:-1]):
            table = table.with_columns({f"round ({number})": model.predict(table)})
        return self.rounds[-1].predict(table, n_best)


@dataclass(frozen=True)
class Iterated(Combiner):
    """Søgaard 2009, 2: round (n) sees the taggers and all earlier rounds.

    It learns from their cross-validated predictions; from those on their own training data it would learn
    only to copy them.
    """

    combiner: Combiner
    last_round: int = 1
    folds: int = 5

    def __post_init__(self) -> None:
        require(self.last_round >= 0, "last_round cannot be negative.")
        require(self.folds > 1, "folds must be at least 2.")

    def _fit(self, examples: GoldTable, seed: int) -> IteratedModel:
        systems = examples.inputs.systems
        rounds = [self.combiner.fit(examples, seed)]
        for number in range(self.last_round):
            earlier = cross_validate(self.combiner, examples, self.folds, seed)
            examples = examples.with_columns({f"round ({number})": earlier})
            rounds.append(self.combiner.fit(examples, seed))
        return IteratedModel(systems, tuple(rounds))
