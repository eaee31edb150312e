"""Hash tables over plain arrays: `keys` holds the keys, and the caller keeps values at the same slots.

A feature or rule context is known by a 64-bit hash of its parts. Among ten million of them, the chance
that any two share a hash is below one in 100,000.
"""

import numpy as np

from efbench.arrays import Ints
from efbench.compiled import kernel

FREE = 0


@kernel
def mix(key: int, part: int) -> int:
    """Fold one more part into a key (SplitMix64's finaliser). The result is never `FREE`."""
    x = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(part)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(x | np.uint64(1))  # type: ignore[return-value]


@kernel
def slot_of(keys: Ints, key: int) -> int:
    """The slot that holds the key, or the free one where it belongs. `len(keys)` is a power of two."""
    mask = len(keys) - 1
    slot = (key >> 24) & mask
    while keys[slot] != key and keys[slot] != FREE:
        slot = (slot + 1) & mask
    return slot


@kernel
def doubled(keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    """The same table with twice the slots. `values` has a row per slot."""
    new_keys = np.zeros(2 * len(keys), keys.dtype)
    new_values = np.zeros((2 * len(keys), values.shape[1]), values.dtype)
    for old in range(len(keys)):
        if keys[old] != FREE:
            new = slot_of(new_keys, keys[old])
            new_keys[new] = keys[old]
            for column in range(values.shape[1]):
                new_values[new, column] = values[old, column]
    return new_keys, new_values
