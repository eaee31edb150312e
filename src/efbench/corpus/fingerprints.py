"""Hashes by which a text's sentences can be recognised later, however they are cut, without keeping the text."""

from __future__ import annotations

import base64
import zlib
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of, spans
from efbench.corpus.letters import Letters
from efbench.corpus.text import Text

# Stored models hold fingerprints, so neither these sizes nor the hashes of `Letters` may change.
TILE = 16


class Fingerprints(NamedTuple):
    """Sorted hashes of the runs of `TILE` letters that tile each sentence, and of each sentence that is shorter."""

    hashes: Ints

    @classmethod
    def of(cls, text: Text) -> Fingerprints:
        """The fingerprints of these sentences."""
        letters = Letters.of(text)
        lengths = np.diff(letters.offsets)
        n_tiles = np.where(lengths < TILE, 0, -(-lengths // TILE))
        numbers = spans(np.zeros(len(lengths), np.int64), n_tiles)
        # The last tile ends with its sentence, and overlaps the one before.
        inside = np.minimum(numbers * TILE, np.repeat(lengths - TILE, n_tiles))
        tiles = letters.ngrams(TILE)[np.repeat(letters.offsets[:-1], n_tiles) + inside]
        return cls(np.union1d(tiles, _sentence_hashes(letters)[lengths < TILE]))

    @classmethod
    def decode(cls, encoded: str) -> Fingerprints:
        """The fingerprints that `encode` gave as a string."""
        return cls(np.frombuffer(base64.b64decode(encoded), "<u4"))

    def encode(self) -> str:
        """A string for a model's record."""
        return base64.b64encode(self.hashes.astype("<u4").tobytes()).decode()

    def found_in(self, text: Text) -> Bools:
        """For each sentence, whether it is a short one of the original text, or half covered by that text's tiles."""
        letters = Letters.of(text)
        tiles_before = offsets_of(self._has(letters.ngrams(TILE)))
        places = np.arange(1, len(tiles_before))
        covered = tiles_before[places] > tiles_before[np.maximum(places - TILE, 0)]
        n_covered = np.diff(offsets_of(covered)[letters.offsets])
        return (2 * n_covered > np.diff(letters.offsets)) | self._has(_sentence_hashes(letters))

    def _has(self, hashes: Ints) -> Bools:
        places = np.searchsorted(self.hashes, hashes)
        return np.asarray(np.append(self.hashes, 0)[places] == hashes) & (places < len(self.hashes))


def _sentence_hashes(letters: Letters) -> Ints:
    return np.fromiter(map(zlib.crc32, letters.sentences()), np.uint32)
