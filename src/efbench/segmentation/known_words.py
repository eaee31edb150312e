"""Finding known words in a row of units, such as pieces or letters, and what they say about each gap."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints, offsets_of
from efbench.features.hashing import FREE, mix, slot_of, table_of
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.segmentation.pieces import pieces_of
from efbench.segmentation.units import BREAK, SPACED, Units

LONGEST_ENTRY = 40  # Units.
RARE = 2
UNKNOWN_UNIT = 0.1  # A unit that is in no known word counts as a word seen this often.


class Matches(NamedTuple):
    """Match m covers the units from `firsts[m]` to `lasts[m]`, both included. They are sorted in that order.

    `entries` are the words' hashes.
    """

    firsts: Ints
    lasts: Ints
    counts: Floats
    entries: Ints

    def select(self, kept: Bools) -> Matches:
        places = kept.nonzero()[0]
        return Matches(*(array.take(places) for array in self))


class KnownWords(NamedTuple):
    """A hash table of the entries with their counts, and of their beginnings with the count 0."""

    keys: Ints
    counts: Floats
    total: float

    @classmethod
    def of(cls, units: Ints, gaps: Ints, counts: Floats) -> KnownWords:
        """Each entry's last unit has a `BREAK` after it."""
        keys, slots = np.unique(_beginnings(units, gaps), return_inverse=True)
        summed = np.bincount(slots[gaps == BREAK], counts, len(keys))
        return cls(*table_of(keys, summed.astype(np.float64)), float(np.sum(counts)))

    @classmethod
    def of_pieces(cls, words: Sequence[str], counts: Floats) -> KnownWords:
        """Case does not matter."""
        pieces = pieces_of("\n\n".join(words))
        offsets = offsets_of(np.fromiter(map(len, words), np.int64) + 2)
        entries = np.searchsorted(offsets, pieces.starts[pieces.gaps == BREAK], side="right") - 1
        return cls.of(pieces.feature("lower"), pieces.gaps, counts[entries])

    def find(self, units: Ints, gaps: Ints) -> Matches:
        room = 2 * len(units) + LONGEST_ENTRY
        while (n_found := _find(self.keys, self.counts, units, gaps, found := np.empty((3, room), np.int32))) < 0:
            room *= 2
        firsts, lasts, slots = found[:, :n_found]
        return Matches(firsts, lasts, self.counts.take(slots), self.keys.take(slots))

    def find_in(self, pieces: Units) -> Matches:
        return self.find(pieces.feature("lower"), pieces.gaps)

    def evidence(self, matches: Matches, n_units: int) -> dict[str, Ints]:
        """Features of the gap after each unit.

        `left`, `right` and `across` are the longest known words that end at it, start at it and cross it, and
        `ending`, `starting` and `crossing` are their lengths. `odds` are those of a cut under a unigram model
        of words, and `sign` is a coarser step of them. `known` tells whether the unit is a rare or common word.
        """
        lengths = np.zeros((3, n_units), np.int8)
        entries = np.zeros((3, n_units), np.int64)
        known = np.zeros(n_units, np.int8)
        _longest(matches, lengths, entries, known)
        odds = _odds_of_cuts(matches, n_units, self.total + 1)
        return {
            **dict(zip(("left", "right", "across"), entries, strict=True)),
            **dict(zip(("ending", "starting", "crossing"), np.minimum(lengths, 6), strict=True)),
            "odds": np.floor(odds.clip(-12, 12) / 1.5).astype(np.int8),
            "sign": (odds >= -4).view(np.int8) + (odds >= 0) + (odds >= 4) + (odds >= 20),
            "known": known,
        }


@inner_kernel
def _extend(key: int, unit: int, gap_before: int) -> int:
    return mix(mix(key, SPACED) if gap_before == SPACED else key, unit)


@kernel
def _beginnings(units: Ints, gaps: Ints) -> Ints:
    keys = np.empty(len(units), np.int64)
    for i in range(len(units)):
        is_first = i == 0 or gaps[i - 1] == BREAK
        keys[i] = mix(1, units[i]) if is_first else _extend(keys[i - 1], units[i], gaps[i - 1])
    return keys


@kernel
def _find(keys: Ints, counts: Floats, units: Ints, gaps: Ints, found: Ints) -> int:
    """Write a column per match: its first unit, its last, and its slot. Returns their number, or -1 if full."""
    n_found = 0
    for first in range(len(units)):
        if n_found + LONGEST_ENTRY > found.shape[1]:
            return -1
        key = mix(1, units[first])
        for last in range(first, first + LONGEST_ENTRY):
            slot = slot_of(keys, key)
            found[0, n_found] = first
            found[1, n_found] = last
            found[2, n_found] = slot
            n_found += counts[slot] != 0
            if keys[slot] == FREE or gaps[last] == BREAK:
                break
            key = _extend(key, units[last + 1], gaps[last])
    return n_found


@kernel
def _longest(matches: Matches, lengths: Ints, entries: Ints, known: Ints) -> None:
    """Fill in the longest matches that end at each gap, start at it and cross it, and which units are words."""
    for m in range(len(matches.firsts)):
        first = matches.firsts[m]
        last = matches.lasts[m]
        if first == last:
            known[first] = 1 + (matches.counts[m] > RARE)
        for gap in range(max(first - 1, 0), last + 1):
            row = 0 if gap == last else 1 if gap < first else 2
            if last - first >= lengths[row, gap]:
                lengths[row, gap] = last - first + 1
                entries[row, gap] = matches.entries[m]


def _odds_of_cuts(matches: Matches, n_units: int, total: float) -> Floats:
    """By how much the best path with a cut after each unit beats the best one without, in nats."""
    before, after, uncut = np.full((3, n_units + 1), -np.inf)
    _best_paths(
        matches._replace(counts=np.log(matches.counts / total)), np.log(UNKNOWN_UNIT / total), before, after, uncut
    )
    return np.round(before[1:] + after[1:] - uncut[:-1], 4)


@kernel
def _best_paths(matches: Matches, unknown: float, before: Floats, after: Floats, uncut: Floats) -> None:
    """Fill in the scores of the best paths up to each gap, on from it and over it. The counts are logarithms."""
    firsts, lasts, scores, _ = matches
    n_units = len(before) - 1
    before[0] = after[n_units] = 0
    m = 0
    for unit in range(n_units):
        before[unit + 1] = max(before[unit + 1], before[unit] + unknown)
        while m < len(firsts) and firsts[m] == unit:
            before[lasts[m] + 1] = max(before[lasts[m] + 1], before[unit] + scores[m])
            m += 1
    for unit in range(n_units - 1, -1, -1):
        after[unit] = after[unit + 1] + unknown
        while m and firsts[m - 1] == unit:
            m -= 1
            onward = scores[m] + after[lasts[m] + 1]
            after[unit] = max(after[unit], onward)
            for gap in range(unit, lasts[m]):
                uncut[gap] = max(uncut[gap], before[unit] + onward)


def longest_first(matches: Matches) -> Bools:
    """From left to right, take the longest match that overlaps none before it."""
    taken = np.zeros(len(matches.firsts), bool)
    _take_longest(matches.firsts, matches.lasts, taken)
    return taken


@kernel
def _take_longest(firsts: Ints, lasts: Ints, taken: Bools) -> None:
    reached = -1
    for m in range(len(firsts)):
        is_longest = m + 1 == len(firsts) or firsts[m + 1] != firsts[m]
        if is_longest and firsts[m] > reached:
            taken[m] = True
            reached = lasts[m]
