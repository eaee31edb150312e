"""Guessing an unknown word's tag from its ending (Schmid 1994, 1995)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import Labels, index_of, look_up
from efbench.features.sparse import (
    best_per_row,
    count_pairs,
    normalise_rows,
    only_entries,
    row_of_entry,
    scale_rows,
)

RARE = 10
MAX_GUESSES = 12
MIN_PROBABILITY = 1e-3
KINDS = LOWER, UPPER, NUMBER = "aA0"


def _spelling(word: str) -> str:
    """The word backwards after a mark for its kind, so that a node of the tree is a prefix of this."""
    first = word[:1]
    return (UPPER if first.isupper() else NUMBER if first.isdigit() else LOWER) + word[::-1]


def _entropy(distributions: csr_array) -> Floats:
    bits = -distributions.data * np.log2(distributions.data)
    return np.bincount(row_of_entry(distributions), bits, distributions.shape[0])


@dataclass(frozen=True, eq=False)
class SuffixTree:
    """Tag probabilities by word ending, kept apart for capitalised words, numbers and the rest."""

    nodes: dict[str, int]
    probabilities: csr_array
    max_length: int

    @classmethod
    def of_rare_words(
        cls, words: Sequence[str], counts: csr_array, max_length: int, min_gain: float, smoothing: float
    ) -> SuffixTree:
        """Rare words stand in for the open classes, each counting once for each of its tags."""
        frequency = counts.sum(axis=1)
        rare = np.flatnonzero(frequency <= max(RARE, frequency.min()))
        return cls.grow([words[word] for word in rare.tolist()], counts[rare].sign(), max_length, min_gain, smoothing)

    @classmethod
    def grow(
        cls, words: Sequence[str], counts: csr_array, max_length: int, min_gain: float, smoothing: float
    ) -> SuffixTree:
        """Learn from words of the open classes and their tag counts, smoothing each node towards its parent.

        A leaf is cut off if its frequency times the entropy it saves over its parent is below `min_gain`.
        """
        spellings = [_spelling(word) for word in words]
        node_of_word = look_up((spelling[0] for spelling in spellings), index_of(KINDS))
        overall = normalise_rows(csr_array(counts.sum(axis=0)[None]))
        node_counts = count_pairs(node_of_word, np.arange(len(words)), (len(KINDS), len(words))) @ counts
        levels = [normalise_rows(node_counts + overall[np.zeros(len(KINDS), int)])]
        entropy = _entropy(levels[0])
        all_names = list(KINDS)
        parents = list[Ints]()
        useful = [np.ones(len(KINDS), bool)]
        for length in range(1, max_length + 1):
            endings = Labels.of(s[: length + 1] if len(s) > length else None for s in spellings)
            long_enough = np.flatnonzero(endings.ids >= 0)
            if not len(long_enough):
                break
            nodes = endings.ids[long_enough]
            parent = np.zeros(len(endings.names), np.int64)
            parent[nodes] = node_of_word[long_enough]
            node_counts = count_pairs(nodes, long_enough, (len(parent), len(words))) @ counts
            parent_entropy = entropy[parent]
            entropy = _entropy(normalise_rows(node_counts))
            useful.append(node_counts.sum(axis=1) * (parent_entropy - entropy) >= min_gain)
            prior = scale_rows(levels[-1][parent], smoothing * np.diff(node_counts.indptr))
            levels.append(_likely(normalise_rows(node_counts + prior), 2 * MAX_GUESSES))
            parents.append(parent)
            all_names += endings.names
            node_of_word = endings.ids
        for depth in range(len(parents), 0, -1):
            useful[depth - 1][parents[depth - 1][useful[depth]]] = True
        kept = np.flatnonzero(np.concatenate(useful))
        probabilities = _likely(vstack(levels, format="csr")[kept], MAX_GUESSES)
        return cls({all_names[node]: row for row, node in enumerate(kept)}, probabilities, max_length)

    def row_of(self, word: str) -> int:
        """The node of the word's longest known ending."""
        ending = _spelling(word)[: self.max_length + 1]
        while ending not in self.nodes:
            ending = ending[:-1]
        return self.nodes[ending]


def _likely(probabilities: csr_array, n: int) -> csr_array:
    best = normalise_rows(best_per_row(probabilities, n))
    return only_entries(best, best.data >= MIN_PROBABILITY)
