"""Features as 64-bit hashes of their parts, and hash tables of them over plain arrays.

Among ten million features, the chance that any two share a hash is about one in 200,000. In a table, `keys`
holds the hashes, and the caller keeps values at the same slots.
"""

from collections.abc import Iterable

import numpy as np

from efbench.arrays import Ints, offsets_of
from efbench.runtime.compiled import inner_kernel, kernel

FREE = 0
SLOT_SHIFT = 24  # A key's slot is told by its bits from this one on.
EMPTY = 1  # The hash of no parts.
_FIRST_SLOTS = 1 << 18  # Enough for the distinct words of a batch, and few enough for the processor's cache.


@inner_kernel
def mix(key: int, part: int) -> int:
    """Fold one more part into a key (SplitMix64's finaliser). The result is never `FREE`."""
    x = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(part)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(x | np.uint64(1))  # type: ignore[return-value]


@kernel
def _mix_columns(keys: Ints, columns: Ints) -> Ints:
    for column in columns:
        for row in range(len(keys)):
            keys[row] = mix(keys[row], column[row])
    return keys


@kernel
def hash_columns(columns: Ints) -> Ints:
    """`hash_rows` of the rows of one array, for kernels."""
    return _mix_columns(np.full(columns.shape[1], EMPTY, np.int64), columns)


def hash_rows(*columns: Ints) -> Ints:
    """One hash per row of equally long columns."""
    return hash_columns(np.array(columns, np.int64))


def hash_onto(keys: Ints, *columns: Ints) -> Ints:
    """The hashes of rows that go on with these columns."""
    return _mix_columns(keys.astype(np.int64), np.array(columns, np.int64)) if columns else keys


@kernel
def _hash_runs(parts: Ints, offsets: Ints) -> Ints:
    keys = np.full(len(offsets) - 1, EMPTY, np.int64)
    for run in range(len(keys)):
        for place in range(offsets[run], offsets[run + 1]):
            keys[run] = mix(keys[run], parts[place])
    return keys


def hash_runs(parts: Ints, offsets: Ints) -> Ints:
    """One hash per run of integers."""
    return _hash_runs(parts.astype(np.int64), offsets.astype(np.int64))


def code_points(string: str) -> Ints:
    """The string's characters as integers."""
    return np.frombuffer(string.encode("utf-32-le", "surrogatepass"), "<i4")


def hash_strings(strings: Iterable[str]) -> Ints:
    """The same in every process, unlike Python's own hashes."""
    strings = list(strings)
    lengths = np.fromiter(map(len, strings), np.int64, len(strings))
    return hash_runs(code_points("".join(strings)), offsets_of(lengths))


@inner_kernel
def first_slot(keys: Ints, key: int) -> int:
    """`len(keys)` is a power of two."""
    return (key >> SLOT_SHIFT) & (len(keys) - 1)


@inner_kernel
def slot_of(keys: Ints, key: int) -> int:
    """The slot that holds the key, or the free one where it belongs."""
    slot = first_slot(keys, key)
    while keys[slot] != key and keys[slot] != FREE:
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@kernel
def _enter(keys: Ints, new: Ints) -> Ints:
    """Put hashes into a table that has room for them, and return their slots."""
    slots = np.empty(len(new), np.int64)
    for i, key in enumerate(new):
        slots[i] = slot_of(keys, key)
        keys[slots[i]] = key
    return slots


@kernel
def slots_of(keys: Ints, wanted: Ints) -> Ints:
    """The slot of each wanted key in a table, or the free one where it belongs."""
    slots = np.empty(len(wanted), np.int64)
    for i, key in enumerate(wanted):
        slots[i] = slot_of(keys, key)
    return slots


def number_keys(keys: Ints) -> tuple[Ints, Ints]:
    """The place of each distinct hash's first occurrence, in order, and for each hash which of those it equals."""
    numbers = np.empty(len(keys), np.int32)
    examples = np.empty(len(keys), np.int64)
    n_slots = min(_FIRST_SLOTS, 4 << len(keys).bit_length())
    while (
        n_distinct := _number(keys, np.zeros(n_slots, np.int64), np.empty(n_slots, np.int32), numbers, examples)
    ) < 0:
        n_slots *= 4
    return examples[:n_distinct], numbers


@kernel
def _number(keys: Ints, table: Ints, number_of_slot: Ints, numbers: Ints, examples: Ints) -> int:
    """The number of distinct keys, or -1 if the table is too small for them."""
    n_distinct = 0
    for place in range(len(keys)):
        slot = slot_of(table, keys[place])
        if table[slot] == FREE:
            if 4 * n_distinct >= 3 * len(table):
                return -1
            table[slot] = keys[place]
            number_of_slot[slot] = n_distinct
            examples[n_distinct] = place
            n_distinct += 1
        numbers[place] = number_of_slot[slot]
    return n_distinct


def table_of(distinct: Ints, values: Ints) -> tuple[Ints, Ints]:
    """A table's keys and values. A free slot's value is 0, and so is that of any key which the table lacks."""
    keys = np.zeros(1 << int(1.5 * len(distinct) + 1).bit_length(), np.int64)
    held = np.zeros((len(keys), *values.shape[1:]), values.dtype)
    held[_enter(keys, distinct)] = values
    return keys, held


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
