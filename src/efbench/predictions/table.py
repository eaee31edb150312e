"""The prediction table, without gold tags and with them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.labels import Labels, merge_names
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.runtime.digest import digest


@dataclass(frozen=True, eq=False)
class PredictionTable:
    """Several systems' output on one text. It has no gold tags, so what predicts from it cannot see any.

    `foreign` columns are in another tagset: learned combiners read them, but nobody votes for or scores them.
    `known` tells, if anyone knows, which tokens' words the taggers saw in training.
    """

    text: Text
    columns: Mapping[str, Prediction]
    foreign: Mapping[str, Labels] = field(default_factory=dict)
    known: Bools | None = None

    def __post_init__(self) -> None:
        require(self.columns, "A prediction table needs at least one system in the corpus's own tagset.")
        for name, tags in self.labels().items():
            require(len(tags) == self.text.n_tokens, f"{name} has {len(tags)} tags for {self.text.n_tokens} words.")

    @property
    def systems(self) -> tuple[str, ...]:
        return (*self.columns, *self.foreign)

    def labels(self) -> dict[str, Labels]:
        return {**{name: column.tags for name, column in self.columns.items()}, **self.foreign}

    def encode(self, tagset: Sequence[str] = ()) -> tuple[Ints, tuple[str, ...]]:
        """The votes, a matrix of tokens by columns, and the tags that it indexes: `tagset`, then any others."""
        names = merge_names(tagset, *(column.tags.names for column in self.columns.values()))
        return np.column_stack([column.tags.ids_in(names) for column in self.columns.values()]), names

    def only(self, systems: Sequence[str]) -> PredictionTable:
        missing = [name for name in systems if name not in self.systems]
        require(not missing, f"The prediction table has no column for {', '.join(missing)}.")
        columns = {name: self.columns[name] for name in systems if name in self.columns}
        foreign = {name: self.foreign[name] for name in systems if name in self.foreign}
        return replace(self, columns=columns, foreign=foreign)

    def with_columns(self, columns: Mapping[str, Prediction]) -> PredictionTable:
        return replace(self, columns={**self.columns, **columns})

    def select(self, sentences: Ints) -> PredictionTable:
        return self.on(self.text.select(sentences), self.text.tokens_of(sentences))

    def on(self, text: Text, tokens: Ints) -> PredictionTable:
        """The rows of some tokens, which make up this text."""
        return PredictionTable(
            text,
            {name: column.take(tokens) for name, column in self.columns.items()},
            {name: labels.take(tokens) for name, labels in self.foreign.items()},
            None if self.known is None else self.known[tokens],
        )

    @property
    def checksum(self) -> str:
        columns = {name: column.checksum for name, column in self.columns.items()}
        foreign = {name: tags.checksum() for name, tags in self.foreign.items()}
        return digest([self.text.checksum, columns, foreign], b"" if self.known is None else self.known.tobytes())


@dataclass(frozen=True, eq=False)
class GoldTable:
    """A prediction table and the right answers: what combiners learn from and evaluation counts over.

    `unlabelled` is the same systems' output on further text, for semi-supervised combiners.
    """

    inputs: PredictionTable
    gold: Labels
    unlabelled: PredictionTable | None = None

    def __post_init__(self) -> None:
        tags, words = len(self.gold), self.text.n_tokens
        require(tags == words, f"There are {tags} gold tags for {words} words.")

    @property
    def text(self) -> Text:
        return self.inputs.text

    def encode(self) -> tuple[Ints, Ints, tuple[str, ...]]:
        """The votes, the gold tags, and the tagset that both index."""
        votes, tagset = self.inputs.encode(self.gold.names)
        return votes, self.gold.ids, tagset

    def only(self, systems: Sequence[str]) -> GoldTable:
        return GoldTable(self.inputs.only(systems), self.gold, self.unlabelled and self.unlabelled.only(systems))

    def with_columns(self, columns: Mapping[str, Prediction]) -> GoldTable:
        return GoldTable(self.inputs.with_columns(columns), self.gold)

    def tagged_only(self) -> GoldTable:
        """Without the words that have no gold tag."""
        tagged = self.gold.present()
        if tagged.all():
            return self
        tokens = np.flatnonzero(tagged)
        return GoldTable(self.inputs.on(self.text.only(tagged), tokens), self.gold.take(tokens), self.unlabelled)

    def select(self, sentences: Ints) -> GoldTable:
        return GoldTable(self.inputs.select(sentences), self.gold.take(self.text.tokens_of(sentences)), self.unlabelled)

    @property
    def checksum(self) -> str:
        return digest([self.inputs.checksum, self.gold.checksum(), self.unlabelled and self.unlabelled.checksum])
