"""What a learned combiner sees of each token: the votes, the foreign columns and any extra features."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field

import numpy as np

from efbench.arrays import Ints
from efbench.combiners.contract import Combiner, CombinerModel
from efbench.corpus.labels import NO_ANSWER, Labels, merge_names
from efbench.features.extra import Feature, parse_feature
from efbench.predictions.table import GoldTable, PredictionTable

Column = tuple[str, tuple[str, ...]]  # Its name, and the names of its values.


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """Numbers the values that training saw. In column c, a number from `widths[c]` up is one that it did not."""

    tagset: tuple[str, ...]
    n_votes: int
    features: tuple[Feature, ...]
    values: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, examples: GoldTable, features: tuple[Feature, ...]) -> FeatureSpace:
        tables = filter(None, [examples.inputs, examples.unlabelled])
        columns = zip(*(_other_columns(table, features) for table in tables), strict=True)
        values = tuple(merge_names(*(labels.names for labels in column)) for column in columns)
        return cls(examples.encode()[2], len(examples.inputs.columns), features, values)

    @property
    def widths(self) -> list[int]:
        return [len(self.tagset)] * self.n_votes + [len(values) for values in self.values]

    def columns(self, table: PredictionTable, tagset: tuple[str, ...]) -> list[Column]:
        others = list(table.foreign)
        for feature in self.features:
            others += [type(feature).__name__.lower()] * len(feature.columns(table))
        votes = [(name, tagset) for name in table.columns]
        return [*votes, *zip(others, self.values, strict=True)]

    def encode(self, table: PredictionTable) -> tuple[Ints, tuple[str, ...]]:
        """A matrix of tokens by features whose first columns are the votes, and the tags that those index."""
        votes, tagset = table.encode(self.tagset)
        others = []
        for column, values in zip(_other_columns(table, self.features), self.values, strict=True):
            ids = column.ids_in(values)
            unseen = (ids == NO_ANSWER) & column.present()
            others.append(np.where(unseen, np.int32(len(values)), ids))
        return np.column_stack([votes, *others]), tagset


def _other_columns(table: PredictionTable, features: tuple[Feature, ...]) -> list[Labels]:
    columns = list(table.foreign.values())
    for feature in features:
        columns += feature.columns(table)
    return columns


@dataclass(frozen=True)
class LearnedCombiner(Combiner):
    """`features` are further things to learn from; `efbench.features.extra` lists them."""

    features: tuple[str, ...] = field(default=(), kw_only=True)

    def outside_state(self) -> str:
        return "".join(parse_feature(name).outside_state() for name in self.features)

    def _fit(self, examples: GoldTable, seed: int) -> CombinerModel:
        return self._learn(examples, FeatureSpace.of(examples, tuple(map(parse_feature, self.features))), seed)

    @abstractmethod
    def _learn(self, examples: GoldTable, space: FeatureSpace, seed: int) -> CombinerModel: ...
