"""Tokens as a text shows them, and how they relate to the words that get tags."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from efbench.arrays import Bools, Ints, offsets_of
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text


@dataclass(frozen=True, eq=False)
class Surface:
    """The tokens of a text.

    Token t is spelt `forms[t]`, and stands for the words from `offsets[t]` up to `offsets[t + 1]`.
    `space_after` is None if the source does not tell how its tokens were spaced.
    """

    forms: Labels
    offsets: Ints
    space_after: Bools | None = None

    @classmethod
    def of_words(cls, words: Labels, space_after: Bools | None = None) -> Surface:
        """A token for each word."""
        return cls(words, np.arange(len(words) + 1), space_after)

    @classmethod
    def join(cls, pieces: Sequence[Surface]) -> Surface:
        """End to end. Beside pieces that tell their spacing, the others count as spaced throughout."""
        forms = Labels.join([piece.forms for piece in pieces])
        offsets = offsets_of(np.concatenate([piece.lengths for piece in pieces]))
        if all(piece.space_after is None for piece in pieces):
            return cls(forms, offsets)
        return cls(forms, offsets, np.concatenate([piece.spaced() for piece in pieces]))

    @property
    def lengths(self) -> Ints:
        """Each token's number of words."""
        return np.diff(self.offsets)

    def take(self, tokens: Ints) -> Surface:
        """Some of the tokens."""
        space_after = None if self.space_after is None else self.space_after[tokens]
        lengths = self.offsets[tokens + 1] - self.offsets[tokens]
        return Surface(self.forms.take(tokens), offsets_of(lengths), space_after)

    def spaced(self) -> Bools:
        """Whether a space follows each token, as it does where the source does not tell."""
        return np.ones(len(self.forms), bool) if self.space_after is None else self.space_after

    def sentence_offsets(self, text: Text) -> Ints:
        """The text's sentence offsets, counted in tokens."""
        return np.searchsorted(self.offsets, text.offsets)


class Segmented(NamedTuple):
    """Running text as a segmenter has cut it.

    Token t is `raw[starts[t]:ends[t]]`; a word that was hyphenated at a line's end is spelt without the break.
    `text` keeps the input's characters. `seen` has the words as a tagger should see them, if that differs.
    """

    text: Text
    surface: Surface
    starts: Ints
    ends: Ints
    seen: Labels | None = None


class Segmenter(Protocol):
    """What cuts running text into words."""

    @property
    def uncut_forms(self) -> Collection[str]:
        """In lower case, the tokens that spaces do not delimit: words with a space, and the usual multiword tokens."""

    def segment(self, raw: str, by_line: bool = False) -> Segmented:
        """Cut running text into sentences, tokens and words. With `by_line`, each line is one sentence."""
