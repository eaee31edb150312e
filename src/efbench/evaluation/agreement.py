"""How the taggers agree with each other and with the gold."""

from itertools import combinations

import numpy as np

from efbench.arrays import Ints
from efbench.evaluation.scored import Record, Scored
from efbench.predictions.voting import support

PATTERNS = ("all_right", "majority_right", "tied", "minority_right", "all_wrong", "all_wrong_alike")


def pattern_of_tokens(votes: Ints, gold: Ints) -> Ints:
    """Indices into `PATTERNS` (van Halteren et al. 1998). No answer is one more wrong answer.

    A majority means strictly more votes than any other answer has.
    """
    right = votes == gold[:, None]
    n_voters = votes.shape[1]
    for_gold = right.sum(axis=1)
    for_rival = np.where(right, 0, support(votes)).max(axis=1)
    tests = [for_gold == n_voters, for_gold > for_rival, for_gold == for_rival, for_gold > 0, for_rival < n_voters]
    return np.select(tests, range(len(tests)), len(tests))


def by_pattern(scored: Scored) -> list[Record]:
    """The words in each agreement pattern, and how many of them each system has right."""
    patterns = pattern_of_tokens(scored.votes[:, : scored.n_taggers], scored.gold)
    records = []
    for number, name in enumerate(PATTERNS):
        tokens = patterns == number
        records += scored.per_system(pattern=name, tokens=tokens.sum(), correct=scored.right[tokens].sum(axis=0))
    return records


def tagger_pairs(scored: Scored) -> list[Record]:
    """For each pair of taggers: how often they differ, and who is right."""
    votes = scored.votes.T
    right = scored.right.T
    return [
        {
            "first": scored.systems[a],
            "second": scored.systems[b],
            "tokens": len(scored.gold),
            "differ": int(np.sum(votes[a] != votes[b])),
            "only_first": int(np.sum(right[a] & ~right[b])),
            "only_second": int(np.sum(right[b] & ~right[a])),
            "neither": int(np.sum(~right[a] & ~right[b])),
        }
        for a, b in combinations(range(scored.n_taggers), 2)
    ]
