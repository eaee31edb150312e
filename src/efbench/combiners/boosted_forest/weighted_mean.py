"""The estimate that needs next to no learning, and that the trees fall back on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.combiners.boosted_forest.evidence import Cases
from efbench.corpus.labels import NO_ANSWER
from efbench.predictions.calibration import Calibration

SHARPNESS = 6  # Members that err about as often count about alike, and one that errs half again as often a tenth.
PRIOR_ERRORS = 10  # Added to each member's, since a few errors tell little.


@dataclass(frozen=True, eq=False)
class WeightedMean:
    """A mean of the members' scores, in which those with fewer errors count more.

    A mean of `claims[i]` was right with the probability `accuracy[i]`, since members are mostly too sure.
    """

    weights: Floats
    claims: Floats
    accuracy: Floats

    @classmethod
    def learn(cls, cases: Cases, gold: Ints) -> WeightedMean:
        """From the members' held-out output, and each token's right tag."""
        annotated = gold != NO_ANSWER
        errors = (cases.poll.ballot.votes[annotated] != gold[annotated, None]).sum(axis=0) + PRIOR_ERRORS
        weights = (errors.min() / errors) ** SHARPNESS
        weights /= weights.sum()
        means = _means(cases, weights)
        calibration = Calibration.count(means, cases.tags == gold[cases.tokens], np.zeros(len(means), int))
        return cls(weights, calibration.probabilities[0], calibration.accuracy[0])

    def probabilities(self, cases: Cases) -> Floats:
        """That each row's candidate is right."""
        return np.interp(_means(cases, self.weights), self.claims, self.accuracy)


def _means(cases: Cases, weights: Floats) -> Floats:
    scores, _ = cases.opinions
    return (scores * weights).sum(axis=1)
