"""The prediction table, without gold tags and with them."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction


@dataclass(frozen=True, eq=False)
class PredictionTable:
    """Several systems' output on one text. It has no gold tags, so what predicts from it cannot see any."""

    text: Text
    columns: Mapping[str, Prediction]

    def __post_init__(self) -> None:
        require(self.columns, "A prediction table needs at least one system.")
        for name, column in self.columns.items():
            tags, words = len(column.tags), self.text.n_tokens
            require(tags == words, f"{name} has {tags} tags for {words} words.")

    @property
    def systems(self) -> tuple[str, ...]:
        return tuple(self.columns)

    def encode(self, tagset: Sequence[str] = ()) -> tuple[Ints, tuple[str, ...]]:
        """A matrix of tokens by systems, and the tags it indexes: `tagset`, then any others."""
        names = merge_names(tagset, *(column.tags.names for column in self.columns.values()))
        return np.column_stack([column.tags.ids_in(names) for column in self.columns.values()]), names

    def only(self, systems: Sequence[str]) -> PredictionTable:
        missing = [name for name in systems if name not in self.columns]
        require(not missing, f"The prediction table has no column for {', '.join(missing)}.")
        return PredictionTable(self.text, {name: self.columns[name] for name in systems})

    def select(self, sentences: Ints) -> PredictionTable:
        tokens = self.text.tokens_of(sentences)
        columns = {name: column.take(tokens) for name, column in self.columns.items()}
        return PredictionTable(self.text.select(sentences), columns)

    @property
    def checksum(self) -> str:
        columns = [(name, column.checksum) for name, column in self.columns.items()]
        return hashlib.sha256(json.dumps([self.text.checksum, columns]).encode()).hexdigest()


@dataclass(frozen=True, eq=False)
class GoldTable:
    """A prediction table and the right answers: what combiners learn from and evaluation counts over."""

    inputs: PredictionTable
    gold: Labels

    def __post_init__(self) -> None:
        tags, words = len(self.gold), self.text.n_tokens
        require(tags == words, f"There are {tags} gold tags for {words} words.")

    @property
    def text(self) -> Text:
        return self.inputs.text

    def encode(self) -> tuple[Ints, Ints, tuple[str, ...]]:
        """The systems' tags as a matrix, the gold tags, and the tagset that both index."""
        votes, tagset = self.inputs.encode(self.gold.names)
        return votes, self.gold.ids, tagset

    def with_columns(self, columns: Mapping[str, Prediction]) -> GoldTable:
        return GoldTable(PredictionTable(self.text, {**self.inputs.columns, **columns}), self.gold)

    def select(self, sentences: Ints) -> GoldTable:
        return GoldTable(self.inputs.select(sentences), self.gold.take(self.text.tokens_of(sentences)))

    @property
    def checksum(self) -> str:
        return hashlib.sha256((self.inputs.checksum + self.gold.checksum()).encode()).hexdigest()
