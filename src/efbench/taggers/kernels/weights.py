"""Weights per (feature, tag) for online learners: sparse, growing, and averaged over training."""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, offsets_of, spans
from efbench.features.hashing import FREE, doubled, first_slot, slot_of
from efbench.runtime.compiled import inner_kernel, kernel, prefetch

DENSE_FROM = 8  # A row with an eighth of the tags is quicker to add up if it has them all.
FEW_TAGS = 4  # With a quarter of the tags wanted, it is quicker to pick them out of a dense row.
_START, _SIZE = range(2)
_SLOTS, _ENTRIES = range(2)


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
    """Weights that have learned nothing yet."""
    n = 1 << 12
    return Weights(
        n_tags,
        keys=np.zeros(n, np.int64),
        rows=np.zeros((n, 2), np.int32),
        tags=np.zeros(n, np.int16),
        values=np.zeros(n, np.float32),
        dated_sums=np.zeros(n),
        used=np.zeros(2, np.int64),
    )


# Scoring takes three steps. Waiting for memory takes longer than the sums, so each asks for what the next one needs.


@inner_kernel
def ask_for(weights: Weights, features: Ints) -> None:
    """Start fetching these features' slots from memory."""
    for k in range(len(features)):
        slot = first_slot(weights.keys, features[k])
        prefetch(weights.keys, slot)
        prefetch(weights.rows, 2 * slot)


@inner_kernel
def find_rows(weights: Weights, features: Ints, found: Ints) -> int:
    """Write the start and size of each row that these features have, and return their number."""
    n = 0
    for k in range(len(features)):
        slot = np.uint64(slot_of(weights.keys, features[k]))  # Unsigned indices need no check for sign.
        start = found[n, _START] = weights.rows[slot, _START]
        size = found[n, _SIZE] = weights.rows[slot, _SIZE]
        prefetch(weights.tags, start)
        prefetch(weights.values, start)
        prefetch(weights.values, start + size - 1)
        n += size > 0
    return n


@inner_kernel
def add_rows(weights: Weights, found: Ints, wanted: Ints, scores: Floats) -> None:
    """Add the rows' weights to the scores of the wanted tags. The other tags' scores are left in any state."""
    few_wanted = FEW_TAGS * len(wanted) <= weights.n_tags
    for k in range(len(found)):
        start = np.uint64(found[k, _START])
        size = np.uint64(found[k, _SIZE])
        if size != weights.n_tags:
            for entry in range(start, start + size):
                scores[np.uint16(weights.tags[entry])] += weights.values[entry]
        elif few_wanted:
            for place in range(len(wanted)):
                picked = np.uint32(wanted[place])
                scores[picked] += weights.values[start + picked]
        else:
            row = weights.values[start : start + size]
            for tag in range(len(row)):
                scores[tag] += row[tag]


@inner_kernel
def add_scores(weights: Weights, features: Ints, found: Ints, wanted: Ints, scores: Floats) -> None:
    """All three steps. `found` is room for a row per feature."""
    ask_for(weights, features)
    n = find_rows(weights, features, found)
    add_rows(weights, found[:n], wanted, scores)


@kernel
def has_room(weights: Weights, n_features: int) -> bool:
    """Whether updates to this many features fit, whichever rows they make move."""
    slots = weights.used[_SLOTS] + n_features
    entries = weights.used[_ENTRIES] + 2 * n_features * weights.n_tags
    return 2 * slots <= len(weights.keys) and entries <= len(weights.tags)


def with_room(weights: Weights, n_features: int) -> Weights:
    """The same weights, grown until updates to this many features fit."""
    while not has_room(weights, n_features):
        if 2 * (weights.used[_SLOTS] + n_features) > len(weights.keys):
            keys, rows = doubled(weights.keys, weights.rows)
            weights = weights._replace(keys=keys, rows=rows)
        else:
            more = (0, len(weights.tags))
            weights = weights._replace(
                tags=np.pad(weights.tags, more),
                values=np.pad(weights.values, more),
                dated_sums=np.pad(weights.dated_sums, more),
            )
    return weights


@kernel
def update(weights: Weights, features: Ints, tag: int | np.int64, amount: float, step: int) -> None:
    """Add an amount to the weight of each of these features for a tag."""
    for k in range(len(features)):
        slot = slot_of(weights.keys, features[k])
        if weights.keys[slot] == FREE:
            weights.keys[slot] = features[k]
            weights.used[_SLOTS] += 1
        entry = _entry_of(weights, slot, tag)
        weights.values[entry] += amount
        weights.dated_sums[entry] += amount * step


@inner_kernel
def _entry_of(weights: Weights, slot: int, tag: int | np.int64) -> int:
    """Where the row keeps this tag's weight. If it has none yet, it grows."""
    start = weights.rows[slot, _START]
    size = weights.rows[slot, _SIZE]
    if size == weights.n_tags:
        return start + tag
    for entry in range(start, start + size):
        if weights.tags[entry] == tag:
            return entry
    dense = DENSE_FROM * (size + 1) > weights.n_tags
    full = size & (size - 1) == 0
    if dense or full:
        _move_row(weights, slot, dense)
    entry = weights.rows[slot, _START] + (tag if dense else size)
    weights.rows[slot, _SIZE] = weights.n_tags if dense else size + 1
    weights.tags[entry] = tag
    return entry


@inner_kernel
def _move_row(weights: Weights, slot: int, dense: bool) -> None:
    """To the end of the entries, with twice the room or with room for all tags."""
    start = weights.rows[slot, _START]
    size = weights.rows[slot, _SIZE]
    new_start = weights.used[_ENTRIES]
    for old in range(start, start + size):
        new = new_start + (weights.tags[old] if dense else old - start)
        weights.tags[new] = weights.tags[old]
        weights.values[new] = weights.values[old]
        weights.dated_sums[new] = weights.dated_sums[old]
    weights.rows[slot, _START] = new_start
    weights.used[_ENTRIES] += weights.n_tags if dense else max(1, 2 * size)


def averaged(weights: Weights, steps: int, decimals: int) -> Weights:
    """Each weight's rounded mean over all steps, packed tightly. For scoring only."""
    sizes = weights.rows[:, _SIZE]
    entries = spans(weights.rows[:, _START], sizes)
    means = weights.values[entries] - weights.dated_sums[entries] / max(steps, 1)
    return weights._replace(
        rows=np.column_stack([offsets_of(sizes)[:-1], sizes]).astype(np.int32),
        tags=weights.tags[entries],
        values=np.round(means, decimals).astype(np.float32),
        dated_sums=np.zeros(0),
    )
