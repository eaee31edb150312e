"""Remembering each word's possible lemmas from batch to batch, since most words of a batch were in an earlier one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from threading import Lock

import numpy as np

from efbench.arrays import Ints, offsets_of, spans
from efbench.corpus.labels import Labels, look_up
from efbench.features.hashing import number_keys
from efbench.lemmas.lemmatiser import Proposals
from efbench.model.reranker.memory import LEMMA_KEYS, Candidates

MOST_PROPOSALS = 400_000  # The cache of lemmas starts afresh when it is full.


class CandidateCache:
    """It has a fixed size and changes no result. Threads may share it, and a copy for another process starts empty."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._clear(0)

    def __reduce__(self) -> tuple[type[CandidateCache], tuple[()]]:
        return CandidateCache, ()

    def candidates(self, words: Sequence[str], find: Callable[[Sequence[str]], Candidates]) -> Candidates:
        """What `find` gives for these distinct words. It is asked only about those that are new."""
        with self._lock:
            numbers = look_up(words, self._index)
            new = (numbers < 0).nonzero()[0].tolist()
            if new:
                new_words = [words[place] for place in new]
                found = find(new_words)
                if self._offsets[len(self._index)] + len(found.proposals.words) > len(self._shares):
                    found = found if len(new) == len(words) else find(words)
                    self._clear(max(MOST_PROPOSALS, len(found.proposals.words)))
                    return self._gather(self._add(words, found))
                numbers[new] = self._add(new_words, found)
            return self._gather(numbers)

    def _clear(self, room: int) -> None:
        self._index: dict[str, int] = {}
        self._offsets = np.zeros(room + 1, np.int64)
        self._lemmas: list[str] = []
        self._columns = np.empty((room, 3 + len(LEMMA_KEYS)), np.int64)
        self._shares = np.empty(room)

    def _add(self, words: Sequence[str], found: Candidates) -> Ints:
        proposals = found.proposals
        numbers = range(len(self._index), len(self._index) + len(words))
        first = self._offsets[numbers.start]
        rows = slice(first, first + len(proposals.words))
        self._columns[rows].T[:] = proposals.casings, proposals.heads, proposals.tails, *found.keys.values()
        self._shares[rows] = proposals.shares
        self._lemmas += map(proposals.lemmas.names.__getitem__, proposals.lemmas.ids.tolist())
        self._offsets[numbers.start : numbers.stop + 1] = first + offsets_of(np.bincount(proposals.words))
        self._index.update(zip(words, numbers, strict=True))
        return np.arange(numbers.start, numbers.stop)

    def _gather(self, numbers: Ints) -> Candidates:
        starts = self._offsets[numbers]
        sizes = self._offsets[numbers + 1] - starts
        rows = spans(starts, sizes)
        casings, heads, tails, *keys = self._columns.take(rows, axis=0).T.copy()
        lemma_keys = dict(zip(LEMMA_KEYS, keys, strict=True))
        examples, ids = number_keys(lemma_keys["lemma"])
        lemmas = Labels(ids, tuple(map(self._lemmas.__getitem__, rows[examples].tolist())))
        proposals = Proposals(np.arange(len(numbers)).repeat(sizes), lemmas, casings, heads, tails, self._shares[rows])
        return Candidates(proposals, lemma_keys)
