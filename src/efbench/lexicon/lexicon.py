"""Words with their tags and lemmas: a user's word list, or that of the training corpus."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints, distinct_rows, offsets_of, spans
from efbench.corpus.labels import Labels, index_of, look_up
from efbench.features.hashing import hash_strings, slots_of, table_of


class Found(NamedTuple):
    """The lines that a lexicon has for some words.

    Word `words[i]` has the line `lines[i]`: for itself if `exact[i]`, or else for its lower-case form.
    """

    words: Ints
    lines: Ints
    exact: Bools


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A list of words with their tags and lemmas.

    Word w has the lines from `offsets[w]` up to `offsets[w + 1]`. A line may lack its tag or its lemma.
    """

    vocabulary: dict[str, int]
    offsets: Ints
    tags: Labels
    lemmas: Labels
    counts: Ints

    @classmethod
    def of(cls, words: Labels, tags: Labels, lemmas: Labels) -> Lexicon:
        """A lexicon with a line for each distinct row."""
        rows, line_of_row = distinct_rows(np.column_stack([words.ids, tags.ids, lemmas.ids]))
        headwords = words.take(rows)  # The rows come sorted by word.
        offsets = offsets_of(np.bincount(headwords.ids))
        counts = np.bincount(line_of_row).astype(np.int32)
        return cls(index_of(headwords.names), offsets, tags.take(rows), lemmas.take(rows), counts)

    @classmethod
    def empty(cls) -> Lexicon:
        """A lexicon without lines."""
        return cls.of(Labels.missing(0), Labels.missing(0), Labels.missing(0))

    @classmethod
    def read(cls, path: str | Path) -> Lexicon:
        """The lexicon in a file with lines of word TAB tag, perhaps with TAB lemma, or in any such table."""
        from efbench.formats.lexicon import read_lexicon  # Late, so that tagging starts quickly.

        return cls.of(*read_lexicon(path))

    @cached_property
    def words(self) -> Labels:
        """Each line's word."""
        numbers = np.arange(len(self.vocabulary), dtype=np.int32)
        return Labels(np.repeat(numbers, np.diff(self.offsets)), tuple(self.vocabulary))

    def joined(self, other: Lexicon) -> Lexicon:
        """The lines of both lexicons."""
        if not self.vocabulary:
            return other
        words = Labels.join([self.words, other.words])
        return Lexicon.of(words, Labels.join([self.tags, other.tags]), Labels.join([self.lemmas, other.lemmas]))

    def without(self, words: Iterable[str]) -> Lexicon:
        """The lexicon without the lines of these words, in any letter case. Its tags keep their numbers."""
        unwanted = set(map(str.lower, words))
        kept = np.fromiter((word.lower() not in unwanted for word in self.vocabulary), bool, len(self.vocabulary))
        lines = np.flatnonzero(kept[self.words.ids])
        vocabulary = index_of(compress(self.vocabulary, kept))
        tags = Labels(self.tags.ids[lines], self.tags.names)
        offsets = offsets_of(np.diff(self.offsets)[kept])
        return Lexicon(vocabulary, offsets, tags, self.lemmas.take(lines), self.counts[lines])

    def find(self, words: Sequence[str]) -> Found:
        """All lines of each word and of its lower-case form, in the order of the words."""
        own = look_up(words, self.vocabulary)
        lower = look_up(map(str.lower, words), self.vocabulary)
        headwords = np.column_stack([own, np.where(lower == own, -1, lower)])
        listed, variants = np.nonzero(headwords >= 0)
        starts = self.offsets[headwords[listed, variants]]
        sizes = self.offsets[headwords[listed, variants] + 1] - starts
        return Found(np.repeat(listed, sizes), spans(starts, sizes), np.repeat(variants == 0, sizes))

    @cached_property
    def _lemma_table(self) -> tuple[Ints, Ints]:
        return table_of(hash_strings(self.lemmas.names), np.ones(len(self.lemmas.names), np.int8))

    def has_lemmas(self, hashes: Ints) -> Bools:
        """For each hash of a string, whether that is the lemma of any line."""
        keys, present = self._lemma_table
        return np.asarray(present[slots_of(keys, hashes)], bool)
