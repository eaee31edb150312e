"""Which changes suit one edge of a word, judged by the letters there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Ints
from efbench.corpus.labels import Labels, index_of, look_up
from efbench.features.hashing import hash_strings
from efbench.features.sparse import best_per_row, count_pairs, only_entries
from efbench.lemmas.edits import UNCHANGED, Change

LONGEST_AFFIX = 10  # A change of more letters holds for its own word only.
CHANGES_PER_AFFIX = 32
SMOOTHING = 3.0
SMALLEST_SHARE = 1e-4


@dataclass(frozen=True, eq=False)
class Changes:
    """Change c replaces `old[c]` with `new[c]`, at the end of a word or else at its beginning.

    `counts` is affixes by changes, over the distinct words of a corpus. `totals` has the number of words with each
    affix, and a last 0 for unknown affixes.
    """

    at_end: bool
    old: tuple[str, ...]
    new: tuple[str, ...]
    affixes: dict[str, int]
    counts: csr_array
    totals: Ints

    @classmethod
    def count(cls, forms: Sequence[str], changes: Sequence[Change], at_end: bool, context: int) -> Changes:
        """The affixes are those of up to `context` letters, and the longer ones that a change replaces."""
        index = {change: number for number, change in enumerate(dict.fromkeys([UNCHANGED, *changes]))}
        old = tuple(change.old for change in index)
        short = (affix for length in range(context + 1) for affix in _affixes(forms, length, at_end))
        affixes = index_of(Labels.of(["", *short, *old]).names)

        rows = _affix_rows(forms, affixes, at_end)
        words, lengths = np.nonzero(rows >= 0)
        found = rows[words, lengths]
        made = np.array([index[change] for change in changes], int)[words]
        within = _lengths(old)[made] <= lengths  # So the change fits every word with this affix.
        counts = count_pairs(found[within], made[within], (len(affixes), len(index)))
        totals = np.bincount(found, minlength=len(affixes) + 1)
        new = tuple(change.new for change in index)
        return cls(at_end, old, new, affixes, best_per_row(counts, CHANGES_PER_AFFIX), totals)

    @cached_property
    def old_lengths(self) -> Ints:
        return _lengths(self.old)

    @cached_property
    def keys(self) -> Ints:
        return change_keys(list(map(Change, self.old, self.new)))

    def shares(self, forms: Sequence[str]) -> csr_array:
        """Forms by changes: how likely each change is. A rare affix leans on the next shorter one."""
        rows = _affix_rows(forms, self.affixes, self.at_end)
        divisors = self.totals[rows] + SMOOTHING
        passed_on = SMOOTHING / divisors
        left_by_longer = np.cumprod(passed_on[:, ::-1], axis=1)[:, ::-1] / passed_on
        known = rows >= 0
        weights = (left_by_longer / divisors)[known]
        mixture = csr_array((weights, (np.nonzero(known)[0], rows[known])), (len(forms), len(self.affixes)))
        shares = mixture @ self.counts
        return only_entries(shares, shares.data >= SMALLEST_SHARE)


def change_keys(changes: Sequence[Change]) -> Ints:
    return hash_strings(map("\t".join, changes))


def _lengths(strings: Sequence[str]) -> Ints:
    return np.fromiter(map(len, strings), np.int64)


def _affixes(forms: Sequence[str], length: int, at_end: bool) -> list[str]:
    edge = slice(-length, None) if at_end and length else slice(length)
    return [form[edge] for form in forms]


def _affix_rows(forms: Sequence[str], affixes: dict[str, int], at_end: bool) -> Ints:
    """Forms by lengths: the number of each form's affix of that length, or -1."""
    lengths = range(LONGEST_AFFIX + 1)
    rows = np.column_stack([look_up(_affixes(forms, length, at_end), affixes) for length in lengths])
    return np.where(_lengths(forms)[:, None] >= lengths, rows, -1)
