"""The words of a corpus, found by their base letters: `Più`, `più` and `PIÙ` are the variants of `piu`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, distinct_rows, offsets_of
from efbench.corpus.labels import Labels, index_of
from efbench.features.hashing import table_of
from efbench.features.tally import Tally
from efbench.normalising.letters import lower, plain
from efbench.normalising.shapes import ACCENTED, CASELESS, N_CASES, Shapes

NEW_WORD = 0.3  # A spelling that the corpus lacks counts as if it had been seen this often.


class VariantTable(NamedTuple):
    """`Variants` for kernels. The lines for a key start at `firsts[slot]` and end before `ends[slot]`.

    For a word that the corpus lacks, `new_cases` has the probability of each case, and `new_unaccented` that of having
    no accent. `by_ending` counts the distinct words with each ending, and those of them that have no accent.
    """

    keys: Ints
    firsts: Ints
    ends: Ints
    words: Ints
    forms: Ints
    tags: Ints
    cases: Ints
    counts: Floats
    shapes: Shapes
    new_cases: Floats
    new_unaccented: float
    ending_keys: Ints
    by_ending: Floats


@dataclass(frozen=True, eq=False)
class Variants:
    """A line for each word, tag and case that the corpus has together, with their count.

    The case is the one that the word has in the middle of an ordinary sentence. Words that differ only in case or
    typography share a number in `forms`. Lines with the same base letters stand together, the most frequent first.
    """

    vocabulary: dict[str, int]
    words: Ints
    forms: Ints
    tags: Ints
    cases: Ints
    counts: Ints

    @classmethod
    def count(cls, words: Labels, shapes: Shapes, tags: Ints, cases: Ints) -> Variants:
        """From a corpus's words, with the tag and the case of each."""
        examples, line_of_word = distinct_rows(np.column_stack([words.ids, tags, cases]))
        counts = np.bincount(line_of_word)
        order = np.lexsort((-counts, shapes.keys[words.ids[examples]]))
        lines = examples[order]
        forms = Labels.of(plain(lower(word)) for word in words.names).ids[words.ids[lines]]
        columns = words.ids[lines], forms, tags[lines], cases[lines], counts[order]
        return cls(index_of(words.names), *(column.astype(np.int32) for column in columns))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The corpus's words, by their numbers."""
        return tuple(self.vocabulary)

    @cached_property
    def word_counts(self) -> Ints:
        """How often the corpus has each word."""
        return np.bincount(self.words, self.counts, len(self.vocabulary))

    @cached_property
    def table(self) -> VariantTable:
        """The same, as kernels read it."""
        shapes = Shapes.of(self.names)
        line_keys = shapes.keys[self.words]
        distinct, sizes = np.unique(line_keys, return_counts=True)
        bounds = offsets_of(sizes)
        keys, places = table_of(distinct, np.column_stack([bounds[:-1], bounds[1:]]))
        firsts, ends = places.T.copy()

        # New words are like those that the corpus has only once.
        is_rare = (np.bincount(self.forms, self.counts)[self.forms] == 1).astype(float)
        by_case = np.bincount(self.cases, is_rare, N_CASES) + 1
        new_cases = by_case / by_case[:CASELESS].sum()
        is_unaccented = shapes.flags & ACCENTED == 0
        new_unaccented = (is_rare @ is_unaccented[self.words] + 1) / (is_rare.sum() + 1)
        endings = Tally.count(shapes.endings, is_unaccented)
        lines = self.words, self.forms, self.tags, self.cases, self.counts
        return VariantTable(keys, firsts, ends, *lines, shapes, new_cases, new_unaccented, endings.keys, endings.sums)
