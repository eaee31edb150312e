"""How a corpus uses letter case."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, distinct_rows
from efbench.corpus.text import Text
from efbench.normalising.choice import AT_START
from efbench.normalising.letters import DOTLESS_I, DOTTED_CAPITAL_I, lower
from efbench.normalising.shapes import CAPITALISED, CASELESS, LOWER, N_CASES, UPPER, Shapes

_FIRST_LETTER = re.compile(r"[^\W\d_]")
_FIRST_LETTERS = re.compile(r"(?:^[\W\d_]*|[ -])[^\W\d_]")


@dataclass(frozen=True)
class CaseHabits:
    """The shares of a corpus's sentences that start in lower case, and that have no word in lower case.

    `dots_capital_i` is for a corpus with both kinds of i, whose capitals are İ and I.
    """

    first_lower: float
    headings: float
    dots_capital_i: bool

    @property
    def capitalises_first(self) -> bool:
        """Whether sentences mostly start with a capital."""
        return self.first_lower < 0.5

    def in_case(self, word: str, case: int) -> str:
        """The word in this case. Each part of a `CAPITALISED` word gets a capital, as a name's do."""
        word = lower(word)
        if case == UPPER:
            return self._upper(word)
        if case == CAPITALISED:
            return _FIRST_LETTERS.sub(lambda match: self._upper(match[0]), word)
        if case == AT_START:
            return _FIRST_LETTER.sub(lambda match: self._upper(match[0]), word, count=1)
        return word

    def _upper(self, letters: str) -> str:
        return (letters.replace("i", DOTTED_CAPITAL_I) if self.dots_capital_i else letters).upper()


class CorpusCases(NamedTuple):
    """A corpus's habits, and the case that each of its words would have in the middle of an ordinary sentence."""

    habits: CaseHabits
    cases: Ints

    @classmethod
    def of(cls, text: Text, shapes: Shapes, tags: Ints) -> CorpusCases:
        """First words and those of headings get the case that their word and tag, or else their tag, has elsewhere."""
        cases = shapes.cases[text.words.ids]
        sentences = text.sentence_of_token()
        is_cased = cases != CASELESS
        cased = np.flatnonzero(is_cased)
        firsts = cased[np.unique(sentences[cased], return_index=True)[1]]
        n_cased = np.bincount(sentences, is_cased)
        n_lower = np.bincount(sentences, cases == LOWER)
        is_heading = (n_lower == 0) & (n_cased > 1)

        characters = set("".join(text.words.names))
        habits = CaseHabits(
            first_lower=float((cases[firsts] == LOWER).sum() + 1) / (len(firsts) + 2),
            headings=float(is_heading.mean()),
            dots_capital_i={DOTLESS_I, DOTTED_CAPITAL_I} <= characters,
        )
        is_careless = (n_lower == n_cased) & habits.capitalises_first
        is_unsure = (is_heading | is_careless)[sentences]
        is_unsure[firsts] |= cases[firsts] == CAPITALISED
        words_with_tags = distinct_rows(
            np.column_stack([np.unique(shapes.keys, return_inverse=True)[1][text.words.ids], tags])
        )[1]
        natural = cases.copy()
        for groups in (tags, words_with_tags):
            _fill_in(natural, is_unsure & is_cased, ~is_unsure & is_cased, groups)
        return cls(habits, natural)


def _fill_in(cases: Ints, is_unsure: Bools, is_sure: Bools, groups: Ints) -> None:
    """Give each unsure word the commonest case among the sure words of its group, if it has any."""
    cells = groups[is_sure] * N_CASES + cases[is_sure]
    counts = np.bincount(cells, minlength=(groups.max() + 1) * N_CASES).reshape(-1, N_CASES)
    is_told = is_unsure & (counts.sum(axis=1) > 0)[groups]
    cases[is_told] = counts.argmax(axis=1)[groups[is_told]]
