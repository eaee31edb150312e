"""A sequence of words or tags, held as integers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, repeat
from typing import Any

import numpy as np

from efbench.arrays import Ints
from efbench.digest import digest

NO_ANSWER = -1
OUTSIDE = -2  # What a feature holds for a neighbour past the end of the sentence.


@dataclass(frozen=True, eq=False, repr=False)
class Labels:
    """`names[ids[i]]` is the label of token i; `NO_ANSWER` stands where there is none."""

    ids: Ints
    names: tuple[str, ...]

    @classmethod
    def of(cls, strings: Iterable[str | None]) -> Labels:
        """Number the strings in order of first occurrence."""
        index: dict[Any, int] = defaultdict(count().__next__, {None: NO_ANSWER})
        return cls(np.fromiter(map(index.__getitem__, strings), np.int32), tuple(index)[1:])

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"Labels({len(self)} tokens, {len(self.names)} names)"

    def strings(self) -> list[str | None]:
        return np.array([*self.names, None], object)[self.ids].tolist()

    def ids_in(self, names: Sequence[str]) -> Ints:
        """The same labels as indices into other names; `NO_ANSWER` for those that are not among them."""
        return look_up([*self.names, None], index_of(names))[self.ids]

    def take(self, tokens: Ints) -> Labels:
        """Some tokens' labels, numbered afresh, so that nothing of the other tokens shows in the result."""
        ids = self.ids[tokens]
        used, first = np.unique(ids[ids != NO_ANSWER], return_index=True)
        names = tuple(self.names[i] for i in used[np.argsort(first)])
        return Labels(Labels(ids, self.names).ids_in(names), names)

    def checksum(self) -> str:
        return digest(self.names, self.ids.astype("<i4").tobytes())


def index_of(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def look_up(strings: Iterable[str | None], index: dict[str, int]) -> Ints:
    """Each string's number in the index, or -1."""
    return np.fromiter(map(index.get, strings, repeat(-1)), np.int32)  # type: ignore[arg-type]


def merge_names(*names: Iterable[str]) -> tuple[str, ...]:
    """Each name once. The first argument's names keep their numbers."""
    return tuple(dict.fromkeys(chain(*names)))
