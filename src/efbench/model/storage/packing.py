"""Turning an array into smaller ones that compress well, and back without loss.

Each method is a JSON object whose first key names it, and whose arrays are packed in turn:

    {"slots": bits, "keys": array}               a hash table's keys, without its free slots
    {"columns": [array, array]}                  the two columns of a table of integers
    {"steps": array}                             rising integers, as their differences
    {"codes": array, "values": array}            an array with few distinct values: `values[codes]`
    {"planes": bytes, "dtype": "<f4"}            the first byte of every element, then the second, and so on
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from efbench.features.hashing import SLOT_SHIFT

Array = NDArray[Any]
Store = Callable[[Array], Any]

FEWEST_BYTES = 2048  # A smaller array is stored as it is.
_MOST_VALUES = 1 << 16
_USES_PER_VALUE = 8


def pack(array: Array, store: Store) -> Any:
    """The JSON for an array. `store` puts a plain array into the file, and gives the JSON for that."""
    if array.nbytes < FEWEST_BYTES or array.itemsize == 1 or array.dtype.kind not in "iuf":
        return store(array)
    array = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
    if _is_hash_table(array):
        slots = np.flatnonzero(array)
        keys = _planes(array[slots] ^ (slots << SLOT_SHIFT), store)
        return {"slots": store(np.packbits(array != 0)), "keys": keys}
    if array.dtype.kind == "i" and array.ndim == 2 and array.shape[1] == 2:
        return {"columns": [pack(column, store) for column in array.T]}
    if array.dtype.kind == "i" and array.ndim == 1 and (array[1:] >= array[:-1]).all():
        return {"steps": _coded(np.diff(array, prepend=array.dtype.type(0)), store)}
    return _coded(array, store)


def _is_hash_table(array: Array) -> bool:
    """Most keys of such a table stand in the slot that some of their bits name, so those need not be stored."""
    if array.dtype != np.int64 or array.ndim != 1 or len(array) & (len(array) - 1):
        return False
    slots = np.flatnonzero(array)
    return bool(4 * ((array[slots] >> SLOT_SHIFT) & (len(array) - 1) == slots).sum() > len(slots))


def _coded(array: Array, store: Store) -> Any:
    bits = array.view(f"<u{array.itemsize}")  # So that -0.0 and NaN come back as they were.
    values = np.unique(bits)
    if len(values) > min(_MOST_VALUES, array.size // _USES_PER_VALUE):
        return _planes(array, store)
    codes = values.searchsorted(bits)
    stored = store(codes.astype(np.uint8)) if len(values) <= 256 else _planes(codes.astype("<u2"), store)
    return {"codes": stored, "values": store(values.view(array.dtype))}


def _planes(array: Array, store: Store) -> Any:
    planes = np.moveaxis(array[..., None].view(np.uint8), -1, 0)
    return {"planes": store(np.ascontiguousarray(planes)), "dtype": array.dtype.str}


def _unpack_slots(slots: Array, keys: Array) -> Array:
    taken = np.unpackbits(slots).view(bool).nonzero()[0]
    table = np.zeros(8 * len(slots), np.int64)
    table[taken] = keys ^ (taken << SLOT_SHIFT)
    return table


def _unpack_planes(planes: Array, dtype: str) -> Array:
    kind = np.dtype(dtype)
    if kind.kind not in "iuf" or kind.itemsize != len(planes):
        raise ValueError(f"an array has the type {dtype}")
    joined = np.empty((*planes.shape[1:], len(planes)), np.uint8)
    for place, plane in enumerate(planes):
        joined[..., place] = plane
    return joined.view(kind)[..., 0].astype(kind.newbyteorder("="), copy=False)


# By the name of each method: what makes its array again from the decoded values of its object.
UNPACK: dict[str, Callable[..., Array]] = {
    "slots": _unpack_slots,
    "columns": lambda columns: np.column_stack(columns),
    "steps": lambda steps: steps.cumsum(dtype=steps.dtype),
    "codes": lambda codes, values: values.take(codes),
    "planes": _unpack_planes,
}
