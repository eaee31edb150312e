"""The level-1 input data (Steding 2017, 4.2 and 4.4)."""

from __future__ import annotations

import numpy as np

from efbench.arrays import Ints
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
    distances = [sign * distance for distance in range(1, positions + 1) for sign in (-1, 1)]
    return np.hstack([own, votes[:, -1:], *(text.neighbours(votes, distance, OUTSIDE) for distance in distances)])
