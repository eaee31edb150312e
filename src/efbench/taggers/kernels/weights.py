"""Weights per (feature, tag) for online learners: sparse, growing, and averaged over training."""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, offsets_of, spans
from efbench.features.hashing import FREE, doubled, first_slot, slot_of
from efbench.runtime.compiled import kernel, prefetch

DENSE_FROM = 8  # A row with an eighth of the tags is quicker to add up if it has them all.


class Weights(NamedTuple):
    """The feature at `keys[slot]` owns `rows[slot, 1]` entries from `rows[slot, 0]` on.

    A sparse row has room for a power of two of entries; when full, it moves to the end of the entries.
    A dense row has all `n_tags`, in order.
    """

    n_tags: int
    keys: Ints
    rows: Ints
    tags: Ints
    values: Floats
    dated_sums: Floats  # Each update times its step: all that averaging needs (Daumé 2006).
    used: Ints  # How many slots and how many entries are taken.


def empty_weights(n_tags: int) -> Weights:
    n = 1 << 12
    entries = np.zeros(n, np.int16), np.zeros(n, np.float32), np.zeros(n)
    return Weights(n_tags, np.zeros(n, np.int64), np.zeros((n, 2), np.int32), *entries, np.zeros(2, np.int64))


@kernel
def score(weights: Weights, features: Ints, scores: Floats) -> None:
    """Write each tag's sum of weights over the features into `scores`."""
    n_tags, keys, rows, tags, values, _, _ = weights
    # Waiting for memory takes longer than the sums, so all features' rows are asked for at once.
    for feature in features:
        prefetch(keys, first_slot(keys, feature))
        prefetch(rows, 2 * first_slot(keys, feature))
    for feature in features:
        start = rows[slot_of(keys, feature), 0]
        prefetch(tags, start)
        prefetch(values, start)
    scores[:] = 0
    for feature in features:
        slot = slot_of(keys, feature)
        start, size = np.uint64(rows[slot, 0]), np.uint64(rows[slot, 1])  # Unsigned indices need no check for sign.
        if size == n_tags:
            row = values[start : start + size]
            for tag in range(len(row)):
                scores[tag] += row[tag]
        else:
            for entry in range(start, start + size):
                scores[np.uint16(tags[entry])] += values[entry]


@kernel
def has_room(weights: Weights, n_features: int) -> bool:
    """Whether updates to this many features fit, whichever rows they make move."""
    slots, entries = weights.used[0] + n_features, weights.used[1] + 2 * n_features * weights.n_tags
    return 2 * slots <= len(weights.keys) and entries <= len(weights.tags)


def with_room(weights: Weights, n_features: int) -> Weights:
    while not has_room(weights, n_features):
        if 2 * (weights.used[0] + n_features) > len(weights.keys):
            keys, rows = doubled(weights.keys, weights.rows)
            weights = weights._replace(keys=keys, rows=rows)
        else:
            tags, values, sums = (np.pad(a, (0, len(a))) for a in (weights.tags, weights.values, weights.dated_sums))
            weights = weights._replace(tags=tags, values=values, dated_sums=sums)
    return weights


@kernel
def update(weights: Weights, features: Ints, tag: int, amount: float, step: int) -> None:
    n_tags, keys, rows, tags, values, dated_sums, used = weights
    for feature in features:
        slot = slot_of(keys, feature)
        if keys[slot] == FREE:
            keys[slot] = feature
            used[0] += 1
        start, size = rows[slot, 0], rows[slot, 1]
        place = tag if size == n_tags else 0
        while size != n_tags and place < size and tags[start + place] != tag:
            place += 1
        if place == size:
            dense = DENSE_FROM * (size + 1) > n_tags
            if dense or size & (size - 1) == 0:
                for old in range(start, start + size):
                    new = used[1] + (tags[old] if dense else old - start)
                    tags[new], values[new], dated_sums[new] = tags[old], values[old], dated_sums[old]
                start = rows[slot, 0] = used[1]
                used[1] += n_tags if dense else max(1, 2 * size)
            place, rows[slot, 1] = (tag, n_tags) if dense else (place, size + 1)
            tags[start + place] = tag
        values[start + place] += amount
        dated_sums[start + place] += amount * step


def averaged(weights: Weights, steps: int, decimals: int) -> Weights:
    """Each weight's rounded mean over all steps, packed tightly. For scoring only."""
    sizes = weights.rows[:, 1]
    entries = spans(weights.rows[:, 0], sizes)
    means = np.round(weights.values[entries] - weights.dated_sums[entries] / max(steps, 1), decimals)
    rows = np.column_stack([offsets_of(sizes)[:-1], sizes]).astype(np.int32)
    return weights._replace(
        rows=rows, tags=weights.tags[entries], values=means.astype(np.float32), dated_sums=np.zeros(0)
    )
