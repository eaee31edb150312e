"""A text as one run of letters, which is the same however the text is cut into words, cased or accented."""

from __future__ import annotations

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints, offsets_of, spans
from efbench.corpus.text import Text

_ACCENTS = range(0x300, 0x370)  # Other combining marks, such as Indic vowels, are letters in their own right.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Letters(NamedTuple):
    """The code points of a text's letters, digits and symbols, in lower case and without accents.

    Sentence s has those from `offsets[s]` up to `offsets[s + 1]`.
    """

    codes: Ints
    offsets: Ints

    @classmethod
    def of(cls, text: Text) -> Letters:
        """The letters of these sentences."""
        spelt = ["".join(map(_plain, word)) for word in text.words.names]
        codes = np.frombuffer("".join(spelt).encode("utf-32-le"), np.uint32)
        bounds = offsets_of(np.fromiter(map(len, spelt), np.int64, len(spelt)))
        lengths = np.diff(bounds)[text.words.ids]
        return cls(codes[spans(bounds[text.words.ids], lengths)], offsets_of(lengths)[text.offsets])

    def ngrams(self, size: int) -> Ints:
        """For each place, a hash of 32 bits of the `size` letters that start there. They may run past a sentence."""
        padded = np.append(self.codes, np.zeros(size, np.uint32))
        hashes = np.zeros(len(self.codes), np.uint64)
        for distance in range(size):
            hashes += padded[distance : distance + len(hashes)]
            hashes *= _MULTIPLIER
        return (hashes >> np.uint64(32)).astype(np.uint32)

    def sentences(self) -> list[bytes]:
        """Each sentence's letters as one value."""
        joined = self.codes.astype("<u4").tobytes()
        bounds = (self.offsets * self.codes.itemsize).tolist()
        return list(map(joined.__getitem__, map(slice, bounds, bounds[1:])))


@cache
def _plain(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(part for part in parts if unicodedata.category(part)[0] in "LMNS" and ord(part) not in _ACCENTS)
