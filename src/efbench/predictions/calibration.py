"""Turning scores into the chance of being right."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.predictions.prediction import Prediction

EDGES = (0.4, 0.6, 0.75, 0.9, 0.97, 0.995, 0.9995)
PRIOR_WEIGHT = 20


@dataclass(frozen=True, eq=False)
class Calibration:
    """How often the best value was right in cross-validation, by the chance that its score claimed.

    Row 0 is for words that training lacks, and row 1 for the others.
    """

    probabilities: Floats
    accuracy: Floats

    @classmethod
    def count(cls, probabilities: Floats, right: Bools, seen: Ints) -> Calibration:
        from scipy.optimize import isotonic_regression  # Slow to import, and tagging does without.

        bounds = np.array([0, *EDGES, 1])
        middles = (bounds[:-1] + bounds[1:]) / 2
        bins = seen * len(middles) + np.searchsorted(EDGES, probabilities)
        sizes = np.bincount(bins, minlength=2 * len(middles)).reshape(2, -1) + PRIOR_WEIGHT

        def means(values: Floats) -> Floats:
            return (np.bincount(bins, values, sizes.size).reshape(2, -1) + PRIOR_WEIGHT * middles) / sizes

        rising = [isotonic_regression(row, weights=own).x for row, own in zip(means(right), sizes, strict=True)]
        from_zero = (0, 0), (1, 0)
        return cls(np.pad(means(probabilities), from_zero), np.pad(rising, from_zero))

    def apply(self, prediction: Prediction, seen: Ints) -> Prediction:
        """The rivals keep their order, and the scores add up to 1 at most."""
        if prediction.best_scores is None:
            return prediction
        best = prediction.best_scores[:, 0].astype(float).clip(1e-6, 1 - 1e-6)
        trust = np.choose(
            seen, [np.interp(best, *curve) for curve in zip(self.probabilities, self.accuracy, strict=True)]
        )
        scores = prediction.best_scores * np.minimum(trust / best, (1 - trust) / (1 - best)).clip(max=1)[:, None]
        scores[:, 0] = trust
        return replace(prediction, best_scores=scores.astype(np.float32))
