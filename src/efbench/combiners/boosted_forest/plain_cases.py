"""Confidence for the tokens that need no trees: familiar words with a single candidate."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Floats

EDGES = (0.99, 0.997, 0.999, 0.9999, 0.99999)
PRIOR_WEIGHT = 100


@dataclass(frozen=True, eq=False)
class PlainCases:
    """How often such tokens were right, in bins of the members' mean score."""

    edges: Floats
    confidence: Floats

    @classmethod
    def count(cls, means: Floats, right: Bools) -> PlainCases:
        edges = np.array(EDGES)
        bins = np.searchsorted(edges, means)
        hits = np.bincount(bins, right, len(edges) + 1)
        sizes = np.bincount(bins, minlength=len(edges) + 1)
        overall = (right.sum() + 1) / (len(right) + 2)
        return cls(edges, (hits + PRIOR_WEIGHT * overall) / (sizes + PRIOR_WEIGHT))

    def confidence_at(self, means: Floats) -> Floats:
        return self.confidence[np.searchsorted(self.edges, means)]
