"""The steps that every segmenter takes, and the guarantees that hold whatever it decides on the way."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.labels import Labels
from efbench.corpus.limits import LONGEST_SENTENCE, LONGEST_WORD
from efbench.corpus.surface import Segmented, Surface
from efbench.corpus.text import Text
from efbench.segmentation.conventions import Spelling
from efbench.segmentation.line_breaks import Mended, mend
from efbench.segmentation.pieces import LONGEST_PIECE, pieces_of
from efbench.segmentation.token_rules import keep_addresses
from efbench.segmentation.units import BREAK, Units, preceding


class Words(NamedTuple):
    """Token t stands for the words from `offsets[t]` up to `offsets[t + 1]`."""

    tokens: Units
    words: Labels
    offsets: Ints

    @classmethod
    def one_each(cls, tokens: Units) -> Words:
        return cls(tokens, tokens.forms, np.arange(len(tokens) + 1))


class StagedSegmenter(ABC):
    """Text into pieces, pieces into tokens, tokens into sentences and into words."""

    @property
    @abstractmethod
    def spelling(self) -> Spelling: ...

    @abstractmethod
    def cut_tokens(self, pieces: Units) -> Bools:
        """Whether a token ends with each piece."""

    @abstractmethod
    def end_sentences(self, tokens: Units) -> Bools:
        """Whether a sentence ends with each token."""

    def split_tokens(self, tokens: Units) -> Words:
        return Words.one_each(tokens)

    def segment(self, raw: str, by_line: bool = False) -> Segmented:
        """Cut running text into sentences, tokens and words. With `by_line`, each line is one sentence."""
        mended = Mended.unchanged(raw) if by_line else mend(raw, self.spelling.known)
        tokens = self._tokens(pieces_of(mended.text, by_line))
        ends = tokens.gaps == BREAK
        if not by_line:
            ends |= self.end_sentences(tokens)
        sentence_ends = tokens.ends[ends]
        tokens, words, offsets = self.split_tokens(tokens)
        ends = np.isin(tokens.ends, sentence_ends, kind="table")
        most_words = int(np.diff(offsets).max(initial=1))
        ends = _within_limit(ends, offsets[:-1], LONGEST_SENTENCE - most_words + 1)
        opening = tokens.attached & ~preceding(tokens.attached)
        return Segmented(
            Text(words, np.append(0, offsets[1:][ends])),
            Surface(tokens.forms, offsets, ~tokens.attached),
            mended.origins(tokens.starts),
            mended.origins(tokens.ends - 1) + 1,
            self.spelling.seen(words, np.repeat(opening, np.diff(offsets))),
        )

    def _tokens(self, pieces: Units) -> Units:
        cuts = self.cut_tokens(pieces) | (pieces.gaps == BREAK)
        keep_addresses(pieces, cuts)
        return pieces.joined(_within_limit(cuts, pieces.starts, LONGEST_WORD - LONGEST_PIECE))


def _within_limit(cuts: Bools, starts: Ints, limit: int) -> Bools:
    """With further cuts, so that no unit starts `limit` or more after the first of its stretch."""
    begins = np.append(True, cuts)[:-1]
    parts = (starts - np.maximum.accumulate(np.where(begins, starts, 0))) // limit
    return cuts | (np.diff(parts, append=0) > 0)
