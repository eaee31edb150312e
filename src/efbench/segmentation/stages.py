"""The steps that every segmenter takes, and the guarantees that hold whatever it decides on the way."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, spans
from efbench.corpus.labels import Labels
from efbench.corpus.limits import LONGEST_SENTENCE, LONGEST_WORD
from efbench.corpus.surface import Segmented, Surface
from efbench.corpus.text import Text
from efbench.features.hashing import code_points
from efbench.segmentation.conventions import Spelling
from efbench.segmentation.emoji import handles_in, set_emoji_apart, visible_pieces
from efbench.segmentation.layout import layout_of
from efbench.segmentation.line_breaks import Mended, mend
from efbench.segmentation.pieces import LONGEST_PIECE, pieces_of
from efbench.segmentation.token_rules import bare_urls, keep_addresses, keep_whole
from efbench.segmentation.units import BREAK, Units, preceding


class Words(NamedTuple):
    """Token t stands for the words from `offsets[t]` up to `offsets[t + 1]`."""

    tokens: Units
    words: Labels
    offsets: Ints

    @classmethod
    def one_each(cls, tokens: Units) -> Words:
        return cls(tokens, tokens.forms, np.arange(len(tokens) + 1))


class Cut(NamedTuple):
    """A text's tokens, and those after which no sentence may end."""

    tokens: Units
    goes_on: Bools


class StagedSegmenter(ABC):
    """Cuts text into pieces, pieces into tokens, and tokens into sentences and into words.

    With `reads_layout`, it also heeds lists, headings, verse, emoji and hashtags, and leaves the words' spelling to
    the model's normaliser. Stored models that were trained without that go on cutting text as they did.
    """

    reads_layout: bool

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    @property
    @abstractmethod
    def spelling(self) -> Spelling: ...

    @cached_property
    def uncut_forms(self) -> Collection[str]:
        """In lower case, the tokens that spaces do not delimit: words with a space, and the usual multiword tokens."""
        return {word for word in self.spelling.known if " " in word}

    @abstractmethod
    def cut_tokens(self, pieces: Units) -> Bools:
        """Whether a token ends with each piece."""

    @abstractmethod
    def end_sentences(self, tokens: Units) -> Bools:
        """Whether a sentence ends with each token."""

    def respell(self, pieces: Units, verses: Ints) -> Units:
        """The pieces as the models should see them. `verses` are those that start a line of verse."""
        return pieces

    def mark_abbreviations(self, pieces: Units, cuts: Bools, goes_on: Bools) -> None:  # noqa: B027
        """Note the stops of abbreviations that the models do not know, after which the sentence goes on."""

    def split_tokens(self, tokens: Units, written: Units) -> Words:
        """The words of the tokens, in the characters that they were `written` in."""
        return Words.one_each(written)

    def segment(self, raw: str, by_line: bool = False) -> Segmented:
        """Cut running text into sentences, tokens and words. With `by_line`, each line is one sentence."""
        mended = Mended.unchanged(raw) if by_line else mend(raw, self.spelling.known)
        tokens, goes_on = (self._cut_with_layout if self.reads_layout else self._cut)(mended.text, by_line)
        ends = tokens.gaps == BREAK
        if not by_line:
            ends |= self.end_sentences(tokens) & ~goes_on
        sentence_ends = tokens.ends[ends]
        written = (
            tokens if tokens.text is mended.text else replace(tokens, text=mended.text, codes=code_points(mended.text))
        )
        split, words, offsets = self.split_tokens(tokens, written)
        if len(split) > len(tokens):
            ends = np.isin(split.ends, sentence_ends, kind="table")
        most_words = int(np.diff(offsets).max(initial=1))
        ends = _within_limit(ends, offsets[:-1], LONGEST_SENTENCE - most_words + 1)
        opening = split.attached & ~preceding(split.attached)
        respell = self.spelling.with_facing_quotes if self.reads_layout else self.spelling.seen
        return Segmented(
            Text(words, np.append(0, offsets[1:][ends])),
            Surface(split.forms, offsets, ~split.attached),
            mended.origins(split.starts),
            mended.origins(split.ends - 1) + 1,
            respell(words, np.repeat(opening, np.diff(offsets))),
        )

    def _cut(self, text: str, by_line: bool) -> Cut:
        pieces = pieces_of(text, by_line)
        cuts = self.cut_tokens(pieces) | (pieces.gaps == BREAK)
        keep_addresses(pieces, cuts)
        return _joined(pieces, cuts, np.zeros(len(pieces), bool))

    def _cut_with_layout(self, text: str, by_line: bool) -> Cut:
        pieces, markers, verses = layout_of(visible_pieces(text, by_line))
        pieces = self.respell(pieces, verses)
        cuts = self.cut_tokens(pieces) | (pieces.gaps == BREAK)
        goes_on = np.zeros(len(pieces), bool)
        self.mark_abbreviations(pieces, cuts, goes_on)
        keep_whole(pieces, cuts, handles_in(pieces.text) + bare_urls(pieces.text))
        keep_addresses(pieces, cuts)
        set_emoji_apart(pieces, cuts)
        if len(markers):
            goes_on[spans(markers[:, 0], markers[:, 1] - markers[:, 0])] = True
            cuts[markers[:, 1] - 1] = True
        return _joined(pieces, cuts, goes_on)


def _joined(pieces: Units, cuts: Bools, goes_on: Bools) -> Cut:
    cuts = _within_limit(cuts, pieces.starts, LONGEST_WORD - LONGEST_PIECE)
    return Cut(pieces.joined(cuts), goes_on[cuts])


def _within_limit(cuts: Bools, starts: Ints, limit: int) -> Bools:
    """With further cuts, so that no unit starts `limit` or more after the first of its stretch."""
    if not len(starts) or starts[-1] - starts[0] < limit:
        return cuts
    begins = np.append(True, cuts)[:-1]
    parts = (starts - np.maximum.accumulate(np.where(begins, starts, 0))) // limit
    return cuts | (np.diff(parts, append=0) > 0)
