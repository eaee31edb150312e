"""Keeping Python's garbage collector from slowing work that makes many lasting objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 500_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """By default, the collector goes through all objects again and again, which can take most of the time."""
    before = gc.get_threshold()
    if not 0 < before[0] < OBJECTS_BETWEEN_COLLECTIONS:  # It is off or seldom already, perhaps for another thread.
        yield
        return
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)
