"""A prediction table made ready for counting."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.text import Text
from efbench.predictions.table import GoldTable

Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Scored:
    """The systems' tags and the gold's, as numbers into one tagset.

    `votes` has a column per system. The first `n_taggers` are taggers, and the rest are combiners.
    """

    text: Text
    systems: tuple[str, ...]
    n_taggers: int
    votes: Ints
    gold: Ints
    tagset: tuple[str, ...]

    @classmethod
    def of(cls, table: GoldTable, n_taggers: int | None = None) -> Scored:
        """From a table. Without `n_taggers`, all its systems are taggers."""
        systems = tuple(table.inputs.columns)
        return cls(table.text, systems, n_taggers or len(systems), *table.encode())

    @cached_property
    def right(self) -> Bools:
        """For each word and system, whether its tag is the gold's."""
        return self.votes == self.gold[:, None]

    @cached_property
    def right_per_sentence(self) -> Ints:
        """For each sentence and system, the number of right tags."""
        starts = self.text.offsets[:-1]
        return np.column_stack([np.add.reduceat(column, starts, dtype=np.int32) for column in self.right.T])

    @property
    def perfect_sentences(self) -> Bools:
        """For each sentence and system, whether all tags are right."""
        return self.right_per_sentence == self.text.lengths[:, None]

    def per_system(self, **columns: Any) -> list[Record]:
        """A record per system from a value, or an array with one per system, for each field."""
        values = {name: np.broadcast_to(column, len(self.systems)).tolist() for name, column in columns.items()}
        return [{"system": system, **{k: v[i] for k, v in values.items()}} for i, system in enumerate(self.systems)]
