"""The level-1 input data (Steding 2017, 4.2 and 4.4)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Ints, distinct_rows
from efbench.combiners.voting import majority
from efbench.corpus.labels import OUTSIDE
from efbench.corpus.text import Text


def level1_features(text: Text, votes: Ints, positions: int) -> Ints:
    """A row per token, starting with the systems' tags.

    With positional features, their majority follows, then the same columns for the tokens at -1, +1,
    -2, +2 and so on. `OUTSIDE` stands for what lies past the sentence.
    """
    if not positions:
        return np.ascontiguousarray(votes, np.int32)
    own = np.column_stack([votes, majority(votes)]).astype(np.int32)
    distances = [sign * distance for distance in range(1, positions + 1) for sign in (-1, 1)]
    return np.hstack([own, *(text.neighbours(own, distance, OUTSIDE) for distance in distances)])


@dataclass(frozen=True, eq=False)
class Examples:
    """Distinct rows of features and gold tag, and how many tokens each stands for."""

    features: Ints
    gold: Ints
    counts: Ints

    @classmethod
    def of(cls, features: Ints, gold: Ints) -> Examples:
        first, inverse = distinct_rows(np.column_stack([features, gold]))
        return cls(features[first], gold[first], np.bincount(inverse, minlength=len(first)))
