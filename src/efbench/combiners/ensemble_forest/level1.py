"""The level-1 input data (Steding 2017, 4.2 and 4.4)."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from efbench.arrays import Ints
from efbench.combiners.learned import Column
from efbench.corpus.labels import OUTSIDE
from efbench.corpus.text import Text
from efbench.predictions.voting import majority


def level1_features(text: Text, own: Ints, n_votes: int, positions: int) -> Ints:
    """A row per token, starting with its own features, of which the first are the systems' votes.

    With positional features, the votes' majority follows, then the votes and majority for the tokens at
    -1, +1, -2, +2 and so on.
    """
    if not positions:
        return np.ascontiguousarray(own, np.int32)
    votes = np.column_stack([own[:, :n_votes], majority(own[:, :n_votes])])
    neighbours = (text.neighbours(votes, distance, OUTSIDE) for distance in _distances(positions))
    return np.hstack([own, votes[:, -1:], *neighbours])


def level1_columns(own: list[Column], n_votes: int, positions: int) -> list[Column]:
    """What the columns of `level1_features` are."""
    if not positions:
        return own
    _, tagset = own[0]
    votes = [*own[:n_votes], ("majority", tagset)]
    columns = [*own, votes[-1]]
    for distance in _distances(positions):
        columns += [(f"{name}[{distance:+}]", tags) for name, tags in votes]
    return columns


def _distances(positions: int) -> Iterator[int]:
    for distance in range(1, positions + 1):
        yield -distance
        yield distance
