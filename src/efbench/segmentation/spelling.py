"""How a tagger should see a word: as its corpus spells it, whatever the typography of the text."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from efbench.arrays import Bools
from efbench.corpus.labels import Labels
from efbench.segmentation.characters import fold
from efbench.segmentation.units import Strings

_DOUBLE_QUOTES = ('"', "“", "”", "„", "«", "»", "``", "''")
_OPENING_QUOTES = ('"', "``", "“", "«", "„")
_CLOSING_QUOTES = ('"', "''", "”", "»", "“")
_ALIKE = (("...", "…"), ("—", "–", "--", "-"))
_STAND_INS = {member: group for group in _ALIKE for member in group}


class Spelling:
    def __init__(self, vocabulary: Collection[str]) -> None:
        self._vocabulary = vocabulary

    @cached_property
    def _by_folded(self) -> dict[str, str]:
        words = [word for word in self._vocabulary if "\n" not in word]
        return dict(zip(fold("\n".join(words)).split("\n"), words, strict=False))

    @cached_property
    def known(self) -> frozenset[str]:
        """The vocabulary, folded and in lower case."""
        return frozenset(map(str.lower, self._by_folded))

    def seen(self, words: Labels, opening: Bools) -> Labels | None:
        """None if all words stay as they are. `opening` tells for each word whether it clings to the next only."""
        folded = Strings(fold("\n".join([*words.names, ""]))).list()
        names = [
            word if word in self._vocabulary else self._by_folded.get(plain) or self._stand_in(plain) or word
            for word, plain in zip(words.names, folded, strict=True)
        ]
        ids = words.ids
        for quote in set(_DOUBLE_QUOTES).intersection(names):
            if quote not in self._vocabulary:
                facing = np.where(opening, np.int32(len(names)), np.int32(len(names) + 1))
                ids = np.where(ids == names.index(quote), facing, ids)
                names += [self._first_known(_OPENING_QUOTES) or quote, self._first_known(_CLOSING_QUOTES) or quote]
        if tuple(names) == words.names:
            return None
        distinct = Labels.of(names)
        return Labels(distinct.ids[ids], distinct.names)

    def _stand_in(self, word: str) -> str:
        return self._first_known(_STAND_INS[word]) or word if word in _STAND_INS else word

    def _first_known(self, words: tuple[str, ...]) -> str | None:
        return next((word for word in words if word in self._vocabulary), None)
