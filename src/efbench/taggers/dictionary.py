"""Which tags a word may take."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import index_of, look_up
from efbench.corpus.text import Text
from efbench.features.lexicon import most_frequent_tags, tag_counts
from efbench.features.sparse import Packed, count_pairs, normalise_rows, only_entries, row_of_entry, top_entries
from efbench.predictions.allowed import Allowed
from efbench.taggers.kernels.scoring import Candidates, candidates_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class TagDictionary:
    """`allowed` has a row per listed word, and a last row for all others."""

    words: dict[str, int]
    allowed: Packed

    @classmethod
    def of(cls, corpus: Corpus, listed: Ints, tags: csr_array, others: Ints) -> TagDictionary:
        from scipy.sparse import vstack

        last_row = count_pairs(np.zeros_like(others), others, (1, len(corpus.gold.names)))
        words = index_of(corpus.text.words.names[word] for word in listed)
        return cls(words, Packed.of(vstack([tags, last_row], "csr").sorted_indices()))

    @classmethod
    def empty(cls, n_tags: int) -> TagDictionary:
        """Every word may take any tag."""
        return cls({}, Packed(np.ones(n_tags), np.arange(n_tags), np.array([0, n_tags]), (1, n_tags)))

    @classmethod
    def settled(cls, corpus: Corpus, min_count: int, min_share: float) -> TagDictionary:
        """A frequent word that nearly always has one tag gets only that. Other words may take any."""
        tags, counts = most_frequent_tags(corpus)
        totals = np.bincount(corpus.text.words.ids)
        n_tags = len(corpus.gold.names)
        listed = np.flatnonzero((totals >= min_count) & (counts / totals >= min_share))
        only_tags = count_pairs(np.arange(len(listed)), tags[listed], (len(listed), n_tags))
        return cls.of(corpus, listed, only_tags, np.arange(n_tags))

    @classmethod
    def frequent(cls, corpus: Corpus, min_count: int, min_share: float) -> TagDictionary:
        """As `settled`, but the other frequent words take only the tags that they were seen with."""
        counts = tag_counts(corpus)
        listed = np.flatnonzero(counts.sum(axis=1) >= min_count)
        shares = normalise_rows(counts[listed])
        settled = top_entries(shares, 1)[1][row_of_entry(shares), 0] >= min_share
        tags = only_entries(shares, ~settled | (shares.data >= min_share))
        return cls.of(corpus, listed, tags, np.arange(counts.shape[1]))

    @classmethod
    def seen(cls, corpus: Corpus, min_count: int) -> TagDictionary:
        """A word seen this often takes the tags that it was seen with. Others take those of the rarest words."""
        counts = tag_counts(corpus)
        totals = counts.sum(axis=1)
        listed = np.flatnonzero(totals >= min_count)
        rare = np.flatnonzero(totals <= max(min_count, totals.min()))
        return cls.of(corpus, listed, counts[listed], np.unique(counts[rare].indices))

    def candidates(self, text: Text, within: Allowed | None = None, tagset: tuple[str, ...] = ()) -> Candidates:
        """Keeping them `within` some allowed tags needs the names of the `tagset`."""
        row_of_word = look_up(text.words.names, self.words)
        row_of_word[row_of_word < 0] = len(self.words)
        rows = row_of_word.take(text.words.ids)
        if within is None:
            return candidates_of(rows, self.allowed)
        return candidates_of(*within.narrow(rows, self.allowed.matrix, tagset, most=len(tagset)))

    def lists(self, text: Text) -> Bools:
        """For each token, whether its word has a row of its own."""
        return (look_up(text.words.names, self.words) >= 0)[text.words.ids]
