"""How often each word has each tag."""

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.features.sparse import count_pairs


def tag_counts(corpus: Corpus) -> csr_array:
    """A sparse matrix of words by tags."""
    words, tags = corpus.text.words, corpus.gold
    return count_pairs(words.ids, tags.ids, (len(words.names), len(tags.names)))


def most_frequent_tags(corpus: Corpus) -> tuple[Ints, Ints]:
    """Each word's most frequent tag, and its count. A tie goes to the tag that the word had first."""
    n_tags = len(corpus.gold.names)
    keys = corpus.text.words.ids.astype(np.int64) * n_tags + corpus.gold.ids
    pairs, first, counts = np.unique(keys, return_index=True, return_counts=True)
    words, tags = np.divmod(pairs, n_tags)
    best = np.lexsort((first, -counts, words))[np.unique(words, return_index=True)[1]]
    return tags[best].astype(np.int32), counts[best]
