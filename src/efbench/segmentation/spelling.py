"""How a tagger should see a word: as its corpus spells it, whatever the typography of the text."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from efbench.arrays import Bools
from efbench.corpus.labels import Labels
from efbench.segmentation.characters import fold

_DOUBLE_QUOTES = ('"', "“", "”", "„", "«", "»", "``", "''")
_OPENING_QUOTES = ('"', "``", "“", "«", "„")
_CLOSING_QUOTES = ('"', "''", "”", "»", "“")
_ALIKE = (("...", "…"), ("—", "–", "--", "-"))


class Spelling:
    def __init__(self, vocabulary: Collection[str]) -> None:
        self._vocabulary = vocabulary

    @cached_property
    def _folded(self) -> dict[str, str]:
        words = [word for word in self._vocabulary if "\n" not in word]
        return dict(zip(words, fold("\n".join(words)).split("\n"), strict=False))

    @cached_property
    def _variants(self) -> dict[str, str]:
        """Folded forms that the vocabulary has in another spelling only."""
        variants = {plain: word for word, plain in self._folded.items()}
        for group in _ALIKE:
            if stand_in := self._first_known(group):
                variants |= dict.fromkeys(group, stand_in)
        return {plain: word for plain, word in variants.items() if plain not in self._vocabulary}

    @cached_property
    def known(self) -> frozenset[str]:
        """The vocabulary, folded and in lower case."""
        return frozenset(map(str.lower, self._folded.values()))

    def seen(self, words: Labels, opening: Bools) -> Labels | None:
        """None if all words stay as they are. `opening` tells for each word whether it clings to the next only."""
        folded = fold("\n".join([*words.names, ""])).split("\n")[:-1]
        names = [
            self._spell(word, plain) if word != plain or plain in self._variants else word
            for word, plain in zip(words.names, folded, strict=True)
        ]
        ids = words.ids
        for quote in _DOUBLE_QUOTES:
            if quote not in self._vocabulary and quote in names:
                facing = np.where(opening, np.int32(len(names)), np.int32(len(names) + 1))
                ids = np.where(ids == names.index(quote), facing, ids)
                names += [self._first_known(_OPENING_QUOTES) or quote, self._first_known(_CLOSING_QUOTES) or quote]
        if tuple(names) == words.names:
            return None
        distinct = Labels.of(names)
        return Labels(distinct.ids[ids], distinct.names)

    def _spell(self, word: str, folded: str) -> str:
        return word if word in self._vocabulary else self._variants.get(folded, folded or word)

    def _first_known(self, words: tuple[str, ...]) -> str | None:
        return next((word for word in words if word in self._vocabulary), None)
