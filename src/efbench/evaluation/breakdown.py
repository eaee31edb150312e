"""Kinds of word by which accuracy is broken down: known or unknown, frequency, ambiguity and sentence length."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, distinct_rows
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text

# Where each group starts.
_FREQUENCIES = (0, 1, 2, 5, 20, 100)
_AMBIGUITIES = (0, 1, 2, 3, 4)
_LENGTHS = (1, 6, 11, 21, 31, 51)


class Grouping(NamedTuple):
    """A way to part the words of a text. `groups` gives each word's group."""

    title: str
    groups: Labels


def by_knowledge(known: Bools) -> Grouping:
    """Words that training saw, and the others."""
    return Grouping("Known and unknown words", Labels((~known).astype(np.int32), ("known", "unknown")))


def by_frequency(words: Labels, counted: Labels, source: str) -> Grouping:
    """By how often each word occurs among the `counted` words."""
    counts = np.bincount(counted.ids, minlength=len(counted.names) + 1)
    return Grouping(f"Occurrences of the word in {source}", _ranges(counts[words.ids_in(counted.names)], _FREQUENCIES))


def by_ambiguity(words: Labels, counted: Labels, values: Labels, source: str) -> Grouping:
    """By how many different `values` each word has among the `counted` words."""
    pairs = np.column_stack([counted.ids, values.ids])[values.present()]
    counts = np.bincount(pairs[distinct_rows(pairs)[0], 0], minlength=len(counted.names) + 1)
    title = f"Different values of the word in {source}"
    return Grouping(title, _ranges(counts[words.ids_in(counted.names)], _AMBIGUITIES))


def by_length(text: Text) -> Grouping:
    """By the number of words in each word's sentence."""
    return Grouping("Words in the sentence", _ranges(np.repeat(text.lengths, text.lengths), _LENGTHS))


def _ranges(numbers: Ints, starts: Sequence[int]) -> Labels:
    names = [str(start) if end == start + 1 else f"{start} to {end - 1}" for start, end in pairwise(starts)]
    groups = np.searchsorted(starts, numbers, side="right") - 1
    return Labels(groups.astype(np.int32), (*names, f"{starts[-1]} or more"))
