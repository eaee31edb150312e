"""Weights per (feature, tag) for online learners: sparse, growing, and averaged over training."""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, offsets_of, spans
from efbench.compiled import kernel
from efbench.features.hashing import FREE, doubled, slot_of


class Weights(NamedTuple):
    """The feature at `keys[slot]` owns `rows[slot, 1]` entries from `rows[slot, 0]` on.

    A row has room for a power of two of entries; when full, it moves to the end of the entries.
    """

    keys: Ints
    rows: Ints
    tags: Ints
    values: Floats
    dated_sums: Floats  # Each update times its step: all that averaging needs (Daumé 2006).
    used: Ints  # How many slots and how many entries are taken.


def empty_weights() -> Weights:
    n = 1 << 12
    entries = np.zeros(n, np.int32), np.zeros(n, np.float32), np.zeros(n)
    return Weights(np.zeros(n, np.int64), np.zeros((n, 2), np.int32), *entries, np.zeros(2, np.int64))


@kernel
def score(weights: Weights, features: Ints, scores: Floats) -> None:
    """Write each tag's sum of weights over the features into `scores`."""
    keys, rows, tags, values = weights.keys, weights.rows, weights.tags, weights.values
    scores[:] = 0
    for feature in features:
        slot = slot_of(keys, feature)
        start = np.uint32(rows[slot, 0])  # Unsigned indices spare numba its check for negative ones.
        for entry in range(start, start + np.uint32(rows[slot, 1])):
            scores[np.uint32(tags[entry])] += values[entry]


@kernel
def has_room(weights: Weights, n_features: int, n_tags: int) -> bool:
    """Whether updates to this many features fit, whichever rows they make move."""
    slots, entries = weights.used[0] + n_features, weights.used[1] + 4 * n_features * n_tags
    return 2 * slots <= len(weights.keys) and entries <= len(weights.tags)


def with_room(weights: Weights, n_features: int, n_tags: int) -> Weights:
    while not has_room(weights, n_features, n_tags):
        keys, rows, tags, values, dated_sums, used = weights
        if 2 * (used[0] + n_features) > len(keys):
            keys, rows = doubled(keys, rows)
        else:
            tags, values, dated_sums = (np.concatenate([a, np.zeros_like(a)]) for a in (tags, values, dated_sums))
        weights = Weights(keys, rows, tags, values, dated_sums, used)
    return weights


@kernel
def update(weights: Weights, features: Ints, tag: int, amount: float, step: int) -> None:
    keys, rows, tags, values, dated_sums, used = weights
    for feature in features:
        slot = slot_of(keys, feature)
        if keys[slot] == FREE:
            keys[slot] = feature
            used[0] += 1
        start, size = rows[slot, 0], rows[slot, 1]
        place = 0
        while place < size and tags[start + place] != tag:
            place += 1
        if place == size:
            if size & (size - 1) == 0:
                for old in range(start, start + size):
                    new = used[1] + old - start
                    tags[new], values[new], dated_sums[new] = tags[old], values[old], dated_sums[old]
                start = rows[slot, 0] = used[1]
                used[1] += max(1, 2 * size)
            tags[start + place] = tag
            rows[slot, 1] += 1
        values[start + place] += amount
        dated_sums[start + place] += amount * step


def averaged(weights: Weights, steps: int, decimals: int) -> Weights:
    """Each weight's rounded mean over all steps, packed tightly and without zeros. For scoring only."""
    sizes = weights.rows[:, 1]
    entries = spans(weights.rows[:, 0], sizes)
    means = np.round(weights.values[entries] - weights.dated_sums[entries] / max(steps, 1), decimals)
    kept = means != 0
    sizes = np.bincount(np.repeat(np.arange(len(sizes)), sizes)[kept], minlength=len(sizes))
    rows = np.column_stack([offsets_of(sizes)[:-1], sizes]).astype(np.int32)
    tags, values = weights.tags[entries[kept]], means[kept].astype(np.float32)
    return Weights(weights.keys, rows, tags, values, np.zeros(0), weights.used)
