"""Test sentences that also occur in the training part, and how many of them chance explains."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from efbench.arrays import Bools
from efbench.corpus.text import Text
from efbench.experiment.pooling import join_texts

# Short sentences ("Thank you.") recur at the rate that the training part shows. Long ones hardly do.
SHORTEST_LONG_SENTENCE = 8
CHANCE_OF_LONG_SENTENCE = 0.005
SIGNIFICANCE = 0.05


class Overlap(NamedTuple):
    """Which test sentences also occur in the training part, and how many of them chance would give."""

    shared: Bools
    expected: float

    @classmethod
    def of(cls, train: Text, test: Text) -> "Overlap":
        """The overlap of a test text with a training text."""
        first_equal = join_texts([train, test]).first_equal()
        in_train = first_equal[: train.n_sentences]
        shared = first_equal[train.n_sentences :] < train.n_sentences

        recurs = np.bincount(in_train)[in_train] > 1
        short_recurs = recurs[train.lengths < SHORTEST_LONG_SENTENCE]
        chance_of_short = (short_recurs.sum() + 1) / (len(short_recurs) + 2)
        probabilities = np.where(test.lengths < SHORTEST_LONG_SENTENCE, chance_of_short, CHANCE_OF_LONG_SENTENCE)
        return cls(shared, float(probabilities.sum()))

    @property
    def n_shared(self) -> int:
        """The number of test sentences that occur in training."""
        return int(self.shared.sum())

    @property
    def beyond_chance(self) -> bool:
        """A one-sided binomial test."""
        n_sentences = len(self.shared)
        return bool(bdtrc(self.n_shared - 1, n_sentences, self.expected / n_sentences) < SIGNIFICANCE)
