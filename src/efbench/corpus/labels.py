"""A sequence of words or tags, held as integers."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, repeat
from typing import Any, Literal

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.runtime.digest import digest

NO_ANSWER = -1
OUTSIDE = -2  # What a feature holds for a neighbour past the end of the sentence.

NormalForm = Literal["NFC", "NFD"]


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

    @classmethod
    def missing(cls, n_tokens: int) -> Labels:
        return cls(np.full(n_tokens, NO_ANSWER, np.int32), ())

    @classmethod
    def join(cls, pieces: Sequence[Labels]) -> Labels:
        """End to end."""
        if len(pieces) == 1:
            return pieces[0]
        names = merge_names(*(piece.names for piece in pieces))
        index = index_of(names)
        return cls(np.concatenate([look_up([*piece.names, None], index)[piece.ids] for piece in pieces]), names)

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"Labels({len(self)} tokens, {len(self.names)} names)"

    def strings(self) -> list[str | None]:
        return np.array([*self.names, None], object)[self.ids].tolist()

    def present(self) -> Bools:
        return self.ids != NO_ANSWER

    def counts(self) -> dict[str, int]:
        counts = np.bincount(self.ids[self.present()], minlength=len(self.names))
        return dict(zip(self.names, counts.tolist(), strict=True))

    def where(self, kept: Bools) -> Labels:
        """The same labels for these tokens, and none for the others."""
        return Labels(np.where(kept, self.ids, np.int32(NO_ANSWER)), self.names)

    def otherwise(self, others: Labels) -> Labels:
        """These labels, and the others' where there is none."""
        names = merge_names(self.names, others.names)
        return Labels(np.where(self.present(), self.ids, others.ids_in(names)), names)

    def filled(self, name: str) -> Labels:
        """With this label where there is none."""
        return self if self.present().all() else self.otherwise(Labels(np.zeros(len(self), np.int32), (name,)))

    def satisfy(self, test: Callable[[str], object]) -> Bools:
        """For each token, whether it has a label that passes the test."""
        return np.fromiter(chain(map(test, self.names), [False]), bool, len(self.names) + 1)[self.ids]

    def mapped(self, rename: Callable[[str], str | None]) -> Labels:
        """Each label under a new name, or removed where that is None. Labels that get the same name become one."""
        names = tuple(map(rename, self.names))
        if names == self.names:
            return self
        renamed = Labels.of([*names, None])
        return Labels(renamed.ids[self.ids], renamed.names)

    def normalised(self, form: NormalForm = "NFC") -> Labels:
        if unicodedata.is_normalized(form, "\n".join(self.names)):
            return self
        return self.mapped(lambda name: unicodedata.normalize(form, name))

    def ids_in(self, names: Sequence[str]) -> Ints:
        """The same labels as indices into other names; `NO_ANSWER` for those that are not among them."""
        return look_up([*self.names, None], index_of(names))[self.ids]

    def take(self, tokens: Ints) -> Labels:
        """Some tokens' labels, numbered afresh, so that nothing of the other tokens shows in the result."""
        ids = self.ids[tokens]
        first = np.full(len(self.names) + 1, len(ids))
        np.minimum.at(first, ids, np.arange(len(ids)))
        used = np.flatnonzero(first[:-1] < len(ids))
        used = used[np.argsort(first[used])]
        numbers = np.full(len(first), NO_ANSWER, np.int32)
        numbers[used] = np.arange(len(used))
        return Labels(numbers[ids], tuple(map(self.names.__getitem__, used.tolist())))

    def checksum(self) -> str:
        return digest(self.names, self.ids.astype("<i4").tobytes())


def index_of(names: Iterable[str]) -> dict[str, int]:
    """Each name's number, in order."""
    return {name: number for number, name in enumerate(names)}


def look_up(strings: Iterable[str | None], index: dict[str, int]) -> Ints:
    """Each string's number in the index, or -1."""
    return np.fromiter(map(index.get, strings, repeat(-1)), np.int32)  # type: ignore[arg-type]


def merge_names(*names: Iterable[str]) -> tuple[str, ...]:
    """Each name once. The first argument's names keep their numbers."""
    return tuple(dict.fromkeys(chain(*names)))
