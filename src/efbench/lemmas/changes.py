"""Which changes suit one edge of a word, judged by the letters there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from efbench.arrays import Floats, Ints, offsets_of
from efbench.features.hashing import EMPTY, FREE, code_points, hash_strings, mix, slots_of, table_of
from efbench.features.sparse import Packed, SparseRows, best_per_row, count_pairs
from efbench.lemmas.edits import UNCHANGED, Change
from efbench.runtime.compiled import inner_kernel, kernel

LONGEST_AFFIX = 10  # A change of more letters holds for its own word only.
CHANGES_PER_AFFIX = 32
SMOOTHING = 3.0
SMALLEST_SHARE = 1e-4


@dataclass(frozen=True, eq=False)
class Changes:
    """The changes that lemmas make at one edge of a word, counted by the letters there.

    Change c replaces `old[c]` with `new[c]`, at the end of a word or else at its beginning.
    `affixes` are sorted hashes, and `counts` is affixes by changes, over the distinct words of a corpus. `totals` has
    the number of words with each affix, and a last 0 for unknown affixes.
    """

    at_end: bool
    old: tuple[str, ...]
    new: tuple[str, ...]
    affixes: Ints
    counts: Packed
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
        return cls(at_end, old, new, affixes, Packed.of(best_per_row(counts, CHANGES_PER_AFFIX)), totals)

    @cached_property
    def old_lengths(self) -> Ints:
        """How many letters each change removes."""
        return _lengths(self.old)

    @cached_property
    def keys(self) -> Ints:
        """The `change_key` of each change."""
        return hash_strings(map("\t".join, zip(self.old, self.new, strict=True)))

    @cached_property
    def _table(self) -> tuple[Ints, Ints]:
        """Each affix's row, plus 1, by its hash."""
        return table_of(self.affixes, np.arange(1, len(self.affixes) + 1))

    def shares(self, forms: Sequence[str]) -> SparseRows:
        """Forms by changes: how likely each change is. A rare affix leans on the next shorter one."""
        hashes = _affix_hashes(forms, self.at_end)
        keys, places = self._table
        rows = places[slots_of(keys, hashes.ravel())].reshape(hashes.shape) - 1
        counts = self.counts
        return SparseRows(*_mixed_counts(rows, self.totals, counts.indptr, counts.indices, counts.data, len(self.old)))


@lru_cache(1 << 14)
def change_key(change: Change) -> int:
    """A hash of the change."""
    return int(hash_strings(["\t".join(change)])[0])


def _lengths(strings: Sequence[str]) -> Ints:
    return np.fromiter(map(len, strings), np.int64)


def _affix_hashes(forms: Sequence[str], at_end: bool) -> Ints:
    """Forms by lengths from 0: the hash of each form's affix of that length, or `FREE` if the form is shorter."""
    return _hash_affixes(code_points("".join(forms)), offsets_of(_lengths(forms)), at_end)


def _rows_of(hashes: Ints, affixes: Ints) -> Ints:
    """Each hash's place among the sorted affixes, or -1."""
    places = affixes.searchsorted(hashes)
    return np.where(affixes.take(places, mode="clip") == hashes, places, -1)


@kernel
def _hash_affixes(letters: Ints, offsets: Ints, at_end: bool) -> Ints:
    hashes = np.full((len(offsets) - 1, LONGEST_AFFIX + 1), FREE, np.int64)
    for form in range(len(hashes)):
        hashes[form, 0] = EMPTY
        for length in range(min(LONGEST_AFFIX, offsets[form + 1] - offsets[form])):
            place = offsets[form + 1] - 1 - length if at_end else offsets[form] + length
            hashes[form, length + 1] = mix(hashes[form, length], letters[place])
    return hashes


@kernel
def _mixed_counts(
    rows: Ints, totals: Ints, starts: Ints, changes: Ints, counts: Floats, n_changes: int
) -> tuple[Ints, Ints, Floats]:
    """The entries of `Changes.shares`, from the `rows` of each form's affixes."""
    most_entries = 0
    for row in rows.ravel():
        most_entries += starts[row + 1] - starts[row] if row >= 0 else 0
    shares = np.empty(most_entries)
    columns = np.empty(most_entries, np.int32)
    offsets = np.zeros(len(rows) + 1, np.int64)
    sums = np.zeros(n_changes)
    for form in range(len(rows)):
        first = end = offsets[form]
        left = 1.0
        for row in rows[form, ::-1]:
            if row < 0:
                continue
            weight = left / (totals[row] + SMOOTHING)
            left = weight * SMOOTHING
            for cell in range(starts[row], starts[row + 1]):
                if sums[changes[cell]] == 0:
                    _insert_in_order(columns, first, end, changes[cell])
                    end += 1
                sums[changes[cell]] += weight * counts[cell]
        kept = first
        for place in range(first, end):
            change = columns[place]
            if sums[change] >= SMALLEST_SHARE:
                columns[kept] = change
                shares[kept] = sums[change]
                kept += 1
            sums[change] = 0
        offsets[form + 1] = kept
    return offsets, columns[: offsets[-1]], shares[: offsets[-1]]


@inner_kernel
def _insert_in_order(values: Ints, first: int, end: int, value: int) -> None:
    while end > first and values[end - 1] > value:
        values[end] = values[end - 1]
        end -= 1
    values[end] = value
