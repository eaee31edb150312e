"""How a corpus treats the same word, the same word in the same role, and the same phrase elsewhere."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, distinct_rows, offsets_of
from efbench.auditing.annotation_features import RELATION
from efbench.corpus.block import Block
from efbench.corpus.labels import OUTSIDE, Labels

# How far a phrase reaches to the left and to the right of its word, the most telling first.
PHRASES = ((2, 2), (1, 1), (1, 0), (0, 1))


class Usage(NamedTuple):
    """A value, how many words have it, and the first and last of them."""

    value: int
    n_words: int
    example: int
    last: int


@dataclass(frozen=True, eq=False)
class Likeness:
    """A grouping of words by their form, their neighbours or their role. Like words share a number in `kinds`."""

    kinds: Ints
    left: int = 0
    right: int = 0
    by_role: bool = False


class Usages:
    """The values that each kind of word has in one layer. Examples come from the `trusted` words if possible."""

    def __init__(self, likeness: Likeness, layer: Labels, trusted: Bools) -> None:
        self.likeness = likeness
        words = np.flatnonzero(layer.present())
        words = words[np.argsort(~trusted[words], kind="stable")]
        first, inverse = distinct_rows(np.column_stack([likeness.kinds[words], layer.ids[words]]))
        examples = words[first]
        last = np.zeros_like(first)
        np.maximum.at(last, inverse, np.arange(len(words)))
        self._rows = np.column_stack([layer.ids[examples], np.bincount(inverse), examples, words[last]])
        self._offsets = offsets_of(np.bincount(likeness.kinds[examples], minlength=len(layer)))

    def like(self, word: int) -> list[Usage]:
        """The values of the words that are like this one, the commonest first. The word itself is counted."""
        kind = self.likeness.kinds[word]
        rows = self._rows[self._offsets[kind] : self._offsets[kind + 1]]
        return sorted(map(Usage._make, rows.tolist()), key=lambda usage: -usage.n_words)


class Likenesses(NamedTuple):
    """The ways for words to be alike: by the word itself, and by the phrase around it."""

    of_word: list[Likeness]
    of_phrase: list[Likeness]


def likenesses(block: Block) -> Likenesses:
    """All ways in which the block's words can be alike. Case and Unicode form make no difference."""
    forms = block.text.words.normalised().mapped(str.lower).ids
    of_word = [Likeness(forms)]
    roles = block.layer(RELATION)
    if roles.present().any():
        of_word.append(Likeness(distinct_rows(np.column_stack([forms, roles.ids]))[1], by_role=True))
    of_phrase = []
    for left, right in PHRASES:
        window = [block.text.neighbours(forms, distance, OUTSIDE) for distance in range(-left, right + 1)]
        of_phrase.append(Likeness(distinct_rows(np.column_stack(window))[1], left, right))
    return Likenesses(of_word, of_phrase)
