"""Near copies of sentences, whatever their tokens, spelling or Unicode form.

A sentence is a near copy of a passage if more than two thirds of its letters stand there in the same order.
So is a sentence that holds a near copy of a whole other one. Shared n-grams propose one place for each sentence,
and an alignment decides.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import ceil, log2
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.labels import NO_ANSWER
from efbench.corpus.letters import Letters
from efbench.corpus.text import Text
from efbench.runtime.compiled import inner_kernel, kernel

# Unrelated sentences share up to half of their letters, and short ones a few more.
LEAST_SHARE, MORE_LETTERS = 2 / 3, 1
SHORTEST_HELD = 20  # Letters. Any long sentence may hold "Thank you" by chance.
_FEWEST_WORDS = 3  # Of two words, one may be all that is shared.
_SPARE_BITS = 6  # An n-gram tells so much more than it takes to name a place.
_MOST_PLACES = 12  # Of each n-gram, the first ones.
_LETTERS_PER_VOTE = 25  # A place with fewer votes is not worth aligning.
_WIDEST_BAND = 40


class _Index(NamedTuple):
    """Where each n-gram stands in the originals: first at `first[ngram % len(first)]`, and then at `following`."""

    letters: Letters
    size: int
    ngrams: Ints
    first: Ints
    following: Ints

    @classmethod
    def of(cls, letters: Letters) -> _Index:
        size = _telling_size(letters.codes)
        ngrams = letters.ngrams(size)
        first = np.full(1 << len(ngrams).bit_length(), NO_ANSWER, np.int32)
        return cls(letters, size, ngrams, first, _chain(ngrams, first))


class _Votes(NamedTuple):
    """For each stretch of the originals: how many n-grams place a sentence there, and which sentence that is."""

    counts: Ints
    sentences: Ints


class Copies:
    """A search for the sentences of some texts in other texts."""

    def __init__(self, originals: Iterable[Text]) -> None:
        letters = Letters.of(Text.join(list(originals)))
        self._index = _Index.of(letters)
        self._sentences = set(letters.sentences())

    def found_in(self, text: Text, fewest_letters: int = 0) -> Bools:
        """For each sentence, whether it is a near copy of the originals. With fewer letters, it must equal one."""
        letters = Letters.of(text)
        equal = np.fromiter(map(self._sentences.__contains__, letters.sentences()), bool, text.n_sentences)
        near = _originals(self._index, letters, only_earlier=False) != NO_ANSWER
        return np.asarray(equal | (near & (np.diff(letters.offsets) >= fewest_letters)))

    def others(self, text: Text, fewest_letters: int = 0) -> Ints:
        """The numbers of the sentences that are no copies."""
        return np.flatnonzero(~self.found_in(text, fewest_letters))


def first_copies(text: Text) -> Ints:
    """For each sentence, the first one of its family of near copies, which may be itself."""
    letters = Letters.of(text)
    similar = _originals(_Index.of(letters), letters, only_earlier=True)
    seen: dict[bytes, int] = {}
    first = np.array([seen.setdefault(sentence, number) for number, sentence in enumerate(letters.sentences())], int)
    is_near = (first == np.arange(len(first))) & (similar != NO_ANSWER) & (text.lengths >= _FEWEST_WORDS)
    first = np.where(is_near, similar, first)
    while (first[first] != first).any():
        first = first[first]
    return first


def _originals(index: _Index, letters: Letters, only_earlier: bool) -> Ints:
    """For each sentence, the original one that it is a near copy of, or `NO_ANSWER`."""
    n_stretches = len(index.ngrams) + 2
    votes = _Votes(np.zeros(n_stretches, np.int32), np.full(n_stretches, NO_ANSWER, np.int32))
    places, shifts = _propose(index, letters.offsets, letters.ngrams(index.size), votes, only_earlier)
    originals = np.searchsorted(index.letters.offsets, places, side="right") - 1
    return _confirm(index.letters, letters, originals, shifts, only_earlier)


def _telling_size(codes: Ints) -> int:
    """So many letters seldom recur by chance: about five of an alphabet, and two or three of Chinese."""
    shares = np.unique(codes, return_counts=True)[1] / max(len(codes), 1)
    bits_per_letter = max(-float(shares @ np.log2(shares)), 1.0)
    return max(ceil((log2(len(codes) + 1) + _SPARE_BITS) / bits_per_letter), 2)


@kernel
def _chain(ngrams: Ints, first: Ints) -> Ints:
    following = np.empty(len(ngrams), np.int32)
    for place in range(len(ngrams) - 1, -1, -1):
        slot = ngrams[place] & (len(first) - 1)
        following[place] = first[slot]
        first[slot] = place
    return following


@kernel
def _propose(index: _Index, offsets: Ints, ngrams: Ints, votes: _Votes, only_earlier: bool) -> tuple[Ints, Ints]:
    """For each sentence, a place in the originals that most of its n-grams agree on, and how far away that lies."""
    places = np.full(len(offsets) - 1, NO_ANSWER, np.int64)
    shifts = np.zeros(len(places), np.int64)
    for sentence in range(len(places)):
        start, end = offsets[sentence], offsets[sentence + 1]
        limit = start if only_earlier else len(index.ngrams)
        most_votes = (end - start) // _LETTERS_PER_VOTE
        # A piece of a sentence may be too short for an n-gram of its own.
        lowest = max(min(start, end - index.size), 0)
        for own in range(lowest, end if end > start else 0):
            place = index.first[ngrams[own] & (len(index.first) - 1)]
            for _ in range(_MOST_PLACES):
                if place == NO_ANSWER or place >= limit:
                    break
                if index.ngrams[place] == ngrams[own]:
                    stretch = max(place - own + lowest, 0) // _band(end - start)
                    n_votes = _vote(votes, stretch, sentence)
                    if n_votes > most_votes:
                        most_votes = n_votes
                        places[sentence] = place
                        shifts[sentence] = place - own
                place = index.following[place]
    return places, shifts


@inner_kernel
def _vote(votes: _Votes, stretch: int, sentence: int) -> int:
    """Count a vote. Returns those of the stretch and its neighbours, since added letters shift the later n-grams."""
    if votes.sentences[stretch] != sentence:
        votes.sentences[stretch] = sentence
        votes.counts[stretch] = 0
    votes.counts[stretch] += 1
    total = 0
    for near in range(max(stretch - 1, 0), stretch + 2):
        if votes.sentences[near] == sentence:
            total += votes.counts[near]
    return total


@inner_kernel
def _band(n_letters: int) -> int:
    """How far the letters of a copy may stray from their places."""
    return min(2 + n_letters // 6, _WIDEST_BAND)


@kernel
def _confirm(known: Letters, letters: Letters, originals: Ints, shifts: Ints, only_earlier: bool) -> Ints:
    """The proposed originals, where an alignment bears them out."""
    confirmed = np.full(len(originals), NO_ANSWER, np.int64)
    row = np.empty(2 * _WIDEST_BAND + 2, np.int32)
    for sentence, original in enumerate(originals):
        if original == NO_ANSWER:
            continue
        start, end = letters.offsets[sentence], letters.offsets[sentence + 1]
        limit = start if only_earlier else len(known.codes)
        is_copy = _stands_in(letters.codes[start:end], known.codes[:limit], start + shifts[sentence], row)
        first, last = known.offsets[original], known.offsets[original + 1]
        if not is_copy and last - first >= SHORTEST_HELD:
            is_copy = _stands_in(
                known.codes[first:last], letters.codes[start:end], first - shifts[sentence] - start, row
            )
        if is_copy:
            confirmed[sentence] = original
    return confirmed


@inner_kernel
def _stands_in(part: Ints, whole: Ints, place: int, row: Ints) -> bool:
    """Whether the longest common subsequence of `part` and of `whole` near that place is long enough."""
    band = _band(len(part))
    needed = min(LEAST_SHARE * len(part) + MORE_LETTERS, len(part))
    for column in range(2 * band + 2):
        row[column] = 0
    for done in range(len(part)):
        longest = 0
        for column in range(2 * band + 1):
            other = place + done + column - band
            is_same = 0 <= other < len(whole) and whole[other] == part[done]
            longest = max(longest, row[column] + is_same, row[column + 1])
            row[column] = longest
        if longest + len(part) - done - 1 < needed:
            return False
    return True
