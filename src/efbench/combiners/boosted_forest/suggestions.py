"""Candidates that need not come from any member: tags that were usually right in like cases."""

import numpy as np

from efbench.arrays import Ints, distinct_rows
from efbench.combiners.conditional import Conditional
from efbench.combiners.examples import Examples
from efbench.corpus.labels import NO_ANSWER
from efbench.features.hashing import hash_rows
from efbench.features.sparse import top_entries
from efbench.predictions.voting import majority

MIN_SUGGESTED_SHARE = 0.15


def suggestion_keys(votes: Ints, words: Ints, others: Ints) -> list[Ints]:
    """The word; the members' answer; and that answer with each further feature."""
    vote = majority(votes)
    # Shortened, since `distinct_rows` packs its columns into 62 bits.
    word, *pairs = (key >> 24 for key in (words, *(hash_rows(vote, column) for column in others.T)))
    return [key[:, None] for key in (word, vote, *pairs)]


def look_up_suggestions(tables: list[Conditional], keys: list[Ints]) -> Ints:
    suggestions = []
    for table, key in zip(tables, keys, strict=True):
        first, inverse = distinct_rows(key)
        tags, shares = top_entries(table.given(key[first]), 1)
        suggestions.append(np.where(shares >= MIN_SUGGESTED_SHARE, tags, NO_ANSWER)[inverse])
    return np.hstack(suggestions)


def count_suggestions(keys: list[Ints], gold: Ints, n_tags: int) -> list[Conditional]:
    return [Conditional.count(Examples.of(key, gold), n_tags, (0,), min_count=2) for key in keys]
