"""Candidates that need not come from any member: tags that were usually right in like cases."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints
from efbench.combiners.conditional import Conditional
from efbench.combiners.examples import Examples
from efbench.corpus.labels import NO_ANSWER
from efbench.features.hashing import hash_rows, slots_of, table_of
from efbench.features.sparse import top_entries
from efbench.features.tally import FOLDS
from efbench.predictions.voting import majority

MIN_SUGGESTED_SHARE = 0.15


class Suggester(NamedTuple):
    """A hash table from a case to its usual tag. Tags count from 1 here, since any other case gets 0."""

    keys: Ints
    tags: Ints

    @classmethod
    def of(cls, counted: Conditional) -> Suggester:
        tags, shares = top_entries(counted.probabilities[:-1], 1)
        suggested = np.where(shares[:, 0] >= MIN_SUGGESTED_SHARE, tags[:, 0], NO_ANSWER)
        return cls(*table_of(hash_rows(counted.cases[:, 0]), suggested + 1))

    def suggest(self, cases: Ints) -> Ints:
        return self.tags[slots_of(self.keys, hash_rows(cases))] - 1


def suggestion_keys(votes: Ints, words: Ints, others: Ints) -> list[Ints]:
    """The word; the members' answer; and that answer with each further feature."""
    vote = majority(votes)
    # Shortened, since `distinct_rows` packs its columns into 62 bits.
    pairs = [hash_rows(vote, column) >> 24 for column in others.T]
    return [words >> 24, vote, *pairs]


def count_suggestions(keys: Ints, gold: Ints, n_tags: int) -> Conditional:
    """How often each tag was right for each key."""
    annotated = gold != NO_ANSWER
    return Conditional.count(Examples.of(keys[annotated, None], gold[annotated]), n_tags, (0,), min_count=2)


def suggest_out_of_fold(keys: Ints, gold: Ints, folds: Ints, n_tags: int) -> Ints:
    """For each token, the tag that was usually right for its key in the other folds."""
    tags = np.empty(len(gold), np.int32)
    for fold in range(FOLDS):
        own = folds == fold
        counted = count_suggestions(keys[~own], gold[~own], n_tags)
        tags[own] = Suggester.of(counted).suggest(keys[own])
    return tags
