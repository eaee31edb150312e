"""AdaBoost together with a combiner (Steding 2017, 4.6)."""

from dataclasses import dataclass, replace

from efbench.arrays import Floats
from efbench.combiners.contract import Combiner, CombinerModel
from efbench.corpus.labels import Labels
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import Model, boost, vote
from efbench.predictions.table import GoldTable, PredictionTable


@dataclass(frozen=True, eq=False)
class AdaBoostModel(CombinerModel):
    """A trained `AdaBoost`."""

    models: list[Model]
    weights: Floats

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        return vote(self.models, self.weights, table, n_best)


@dataclass(frozen=True)
class AdaBoost(Combiner):
    """AdaBoost.M1 over up to `rounds` models of a combiner. A tie goes to the earlier round."""

    combiner: Combiner
    rounds: int = 10

    def __post_init__(self) -> None:
        require(self.rounds > 0, "rounds must be at least 1.")

    def _fit(self, examples: GoldTable, seed: int) -> AdaBoostModel:
        return AdaBoostModel(examples.inputs.systems, *boost(self.combiner, examples, self.rounds, seed))


def _rounds_as_columns(table: PredictionTable) -> PredictionTable:
    columns = {}
    for name, column in table.columns.items():
        if column.member_tags is None:
            columns[name] = column
        else:
            for number, tags in enumerate(column.member_tags.T, 1):
                columns[f"{name} {number}"] = Prediction(Labels(tags, column.tags.names))
    return replace(table, columns=columns)


@dataclass(frozen=True, eq=False)
class OverRoundsModel(CombinerModel):
    """A trained `OverRounds`."""

    model: CombinerModel

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        return self.model.predict(_rounds_as_columns(table), n_best)


@dataclass(frozen=True)
class OverRounds(Combiner):
    """Lets a combiner see each model of a boosted or bagged tagger as a system of its own."""

    combiner: Combiner

    def _fit(self, examples: GoldTable, seed: int) -> OverRoundsModel:
        model = self.combiner.fit(GoldTable(_rounds_as_columns(examples.inputs), examples.gold), seed)
        return OverRoundsModel(examples.inputs.systems, model)
