"""Which changes suit one edge of a word, judged by the letters there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Ints, offsets_of
from efbench.features.hashing import EMPTY, FREE, code_points, hash_onto, hash_strings
from efbench.features.sparse import best_per_row, count_pairs, only_entries
from efbench.lemmas.edits import UNCHANGED, Change

LONGEST_AFFIX = 10  # A change of more letters holds for its own word only.
CHANGES_PER_AFFIX = 32
SMOOTHING = 3.0
SMALLEST_SHARE = 1e-4


@dataclass(frozen=True, eq=False)
class Changes:
    """Change c replaces `old[c]` with `new[c]`, at the end of a word or else at its beginning.

    `affixes` are sorted hashes, and `counts` is affixes by changes, over the distinct words of a corpus. `totals` has
    the number of words with each affix, and a last 0 for unknown affixes.
    """

    at_end: bool
    old: tuple[str, ...]
    new: tuple[str, ...]
    affixes: Ints
    counts: csr_array
    totals: Ints

    @classmethod
    def count(cls, forms: Sequence[str], changes: Sequence[Change], at_end: bool, context: int) -> Changes:
        """The affixes are those of up to `context` letters, and the longer ones that a change replaces."""
        index = {change: number for number, change in enumerate(dict.fromkeys([UNCHANGED, *changes]))}
        old = tuple(change.old for change in index)
        hashes = _affix_hashes(forms, at_end)
        replaced = _affix_hashes(old, at_end)[_lengths(old)[:, None] == np.arange(LONGEST_AFFIX + 1)]
        affixes = np.setdiff1d(np.append(hashes[:, : context + 1], replaced), [FREE])

        rows = _rows_of(hashes, affixes)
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
        rows = _rows_of(_affix_hashes(forms, self.at_end), self.affixes)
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


def _affix_hashes(forms: Sequence[str], at_end: bool) -> Ints:
    """Forms by lengths from 0: the hash of each form's affix of that length, or `FREE` if the form is shorter."""
    lengths = _lengths(forms)
    offsets = offsets_of(lengths)
    letters = code_points("".join(forms) + " ")
    columns = [np.full(len(forms), EMPTY)]
    for place in range(LONGEST_AFFIX):
        places = offsets[1:] - 1 - place if at_end else offsets[:-1] + place
        columns.append(hash_onto(columns[-1], letters.take(places, mode="clip")))
    return np.where(lengths[:, None] >= np.arange(LONGEST_AFFIX + 1), np.column_stack(columns), FREE)


def _rows_of(hashes: Ints, affixes: Ints) -> Ints:
    """Each hash's place among the sorted affixes, or -1."""
    places = np.searchsorted(affixes, hashes)
    return np.where(affixes.take(places, mode="clip") == hashes, places, -1)
