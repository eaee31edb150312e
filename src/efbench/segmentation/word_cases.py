"""How a corpus spells each of its words, and how often with a capital."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.labels import index_of, look_up
from efbench.normalising.letters import skeleton
from efbench.segmentation.characters import DIGIT, LOWER, UPPER, is_letter
from efbench.segmentation.passages import Passage
from efbench.segmentation.units import Units, following

SMALL, CAPITAL, FIRST = range(3)  # The columns of the counts.


@dataclass(frozen=True, eq=False)
class WordCases:
    """The runs of letters in a corpus, by their skeleton: without case, accents and typography.

    A row of `counts` says how often the word has a small letter or a capital within a sentence, and how often it
    is a sentence's first. The last row stands for unknown words, and sums up those that occur once. `spellings` has
    each word's commonest spelling within a sentence. `openings` are the shares of sentences that start with a
    capital, a small letter and a digit. `chaining` is the factor by which a capital raises the odds of another in the
    next word, as in names.
    """

    rows: dict[str, int]
    spellings: dict[str, int]
    counts: Floats
    openings: tuple[float, float, float]
    chaining: float

    @classmethod
    def of(cls, passages: Sequence[Passage]) -> WordCases:
        within: Counter[str] = Counter()
        first: Counter[str] = Counter()
        opening_symbols = []
        pairs = np.ones((2, 2))
        for passage in passages:
            pieces = passage.pieces
            openers = _openers(passage)
            opening_symbols.append(pieces.first[openers])
            is_opener = np.zeros(len(pieces), bool)
            is_opener[openers] = True
            pairs += _pairs_of_capitals(pieces, is_opener)
            for counter, chosen in ((first, is_opener), (within, ~is_opener)):
                ids = pieces.forms.ids[chosen & is_letter(pieces.first)]
                counts = zip(pieces.types.folded.list(), np.bincount(ids).tolist(), strict=False)
                for word, count in counts:
                    counter[word] += count
        after_small, after_capital = pairs[:, 1] / pairs[:, 0]
        return cls._from_counts(+within, +first, np.concatenate(opening_symbols), float(after_capital / after_small))

    @classmethod
    def _from_counts(
        cls, within: Counter[str], first: Counter[str], opening_symbols: Ints, chaining: float
    ) -> WordCases:
        spellings = {skeleton(word): word.lower() for word, _ in reversed(first.most_common())}
        spellings |= {skeleton(word): word for word, _ in reversed(within.most_common())}
        rows = index_of(spellings)
        counts = np.zeros((len(rows) + 1, 3), np.float32)
        for word, count in within.items():
            counts[rows[skeleton(word)], CAPITAL if word[0].istitle() else SMALL] += count
        for word, count in first.items():
            counts[rows[skeleton(word)], FIRST] += count
        counts[-1] = counts[counts.sum(axis=1) == 1].sum(axis=0) + 1
        capital, small, digit = (
            (np.count_nonzero(opening_symbols == symbol) + 0.5) / (len(opening_symbols) + 1.5)
            for symbol in (UPPER, LOWER, DIGIT)
        )
        return cls(rows, index_of(spellings.values()), counts, (capital, small, digit), chaining)

    def rows_of(self, words: Sequence[str]) -> Ints:
        """Each word's row, which is -1 for an unknown one."""
        return look_up(skeleton("\n".join(words)).split("\n") if words else [], self.rows)

    @cached_property
    def usual(self) -> tuple[str, ...]:
        """Each row's commonest spelling."""
        return tuple(self.spellings)

    @property
    def starts_with_capitals(self) -> bool:
        """Whether the corpus starts its sentences with a capital."""
        capital, small, _ = self.openings
        return capital > small

    @cached_property
    def capital_shares(self) -> Floats:
        """For each row, the probability of a capital within a sentence."""
        within = self.counts[:, SMALL] + self.counts[:, CAPITAL]
        of_new_words = self.counts[-1, CAPITAL] / within[-1]
        return (self.counts[:, CAPITAL] + 0.5 * of_new_words) / (within + 0.5)


def _pairs_of_capitals(pieces: Units, is_opener: Bools) -> Ints:
    """Counts of neighbouring words within sentences, by whether the first has a capital and whether the second has."""
    is_inner_word = is_letter(pieces.first) & ~is_opener
    has_capital = pieces.first == UPPER
    kinds = (2 * has_capital + following(has_capital))[is_inner_word & following(is_inner_word)]
    return np.bincount(kinds, minlength=4).reshape(2, 2)


def _openers(passage: Passage) -> Ints:
    """The first piece of letters or digits in each sentence."""
    pieces = passage.pieces
    sentences = np.searchsorted(passage.tokens.ends[passage.ends], pieces.ends)
    wordlike = np.flatnonzero(is_letter(pieces.first) | (pieces.first == DIGIT))
    return wordlike[np.diff(sentences[wordlike], prepend=-1) > 0]
