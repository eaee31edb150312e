"""Remembering from batch to batch what follows from a word alone, since most of a batch's words were met before."""

from __future__ import annotations

from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from efbench.arrays import Ints
from efbench.features.hashing import SLOT_SHIFT

REMEMBERED_WORDS = 1 << 19  # The slots of a memo of distinct words.
_FIRST_SLOTS = 1 << 12
_GROWTH = 8


class Memo:
    """Values of one shape, by a hash of all that they depend on. It changes no result.

    It grows up to `most_slots`, a power of two, and a newer value takes the slot of an older one. Threads may share
    it, and a copy for another process starts empty.
    """

    def __init__(self, most_slots: int, dtype: DTypeLike, shape: tuple[int, ...] = ()) -> None:
        self._most_slots = most_slots
        self._lock = Lock()
        self._keys = np.zeros(min(_FIRST_SLOTS, most_slots), np.int64)
        self._values = np.zeros((len(self._keys), *shape), dtype)
        self._n_computed = 0

    def __reduce__(self) -> tuple[type[Memo], tuple[Any, ...]]:
        return Memo, (self._most_slots, self._values.dtype, self._values.shape[1:])

    def values(self, keys: Ints, compute: Callable[[Ints], NDArray[Any]]) -> NDArray[Any]:
        """The value for each key. `compute` gets the places of the keys that are new, and gives their values."""
        with self._lock:
            slots = self._slots(keys)
            values = self._values.take(slots, axis=0)
            new = (self._keys[slots] != keys).nonzero()[0]
        if len(new):
            values[new] = compute(new)
            with self._lock:
                self._n_computed += len(new)
                self._make_room()
                self._store(keys[new], values[new])
        return values

    def _slots(self, keys: Ints) -> Ints:
        return (keys >> SLOT_SHIFT) & (len(self._keys) - 1)

    def _make_room(self) -> None:
        n_slots = len(self._keys)
        while n_slots < min(2 * self._n_computed, self._most_slots):
            n_slots = min(_GROWTH * n_slots, self._most_slots)
        if n_slots > len(self._keys):
            used = self._keys.nonzero()[0]
            keys, values = self._keys[used], self._values[used]
            self._keys = np.zeros(n_slots, np.int64)
            self._values = np.zeros((n_slots, *values.shape[1:]), values.dtype)
            self._store(keys, values)

    def _store(self, keys: Ints, values: NDArray[Any]) -> None:
        slots = self._slots(keys)
        self._keys[slots] = keys
        # Of several keys for one slot, only the one that got it may set its value.
        won = self._keys[slots] == keys
        self._values[slots[won]] = values[won]
