"""How often each word has each tag."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER
from efbench.features.sparse import count_pairs

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def count_tags(words: Ints, tags: Ints, shape: tuple[int, int]) -> csr_array:
    """A sparse matrix of words by tags. Tokens without a tag do not count."""
    annotated = tags != NO_ANSWER
    return count_pairs(words[annotated], tags[annotated], shape)


def tag_counts(corpus: Corpus) -> csr_array:
    """A matrix of how often each word has each tag."""
    words = corpus.text.words
    return count_tags(words.ids, corpus.gold.ids, (len(words.names), len(corpus.gold.names)))


def most_frequent_tags(corpus: Corpus) -> tuple[Ints, Ints]:
    """Each word's most frequent tag, and its count, in a corpus without blanks.

    A tie goes to the tag that the word had first.
    """
    n_tags = len(corpus.gold.names)
    keys = corpus.text.words.ids.astype(np.int64) * n_tags + corpus.gold.ids
    pairs, first, counts = np.unique(keys, return_index=True, return_counts=True)
    words, tags = np.divmod(pairs, n_tags)
    _, word_starts = np.unique(words, return_index=True)
    best = np.lexsort((first, -counts, words))[word_starts]
    return tags[best].astype(np.int32), counts[best]
