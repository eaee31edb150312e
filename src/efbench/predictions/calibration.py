"""Turning scores into the probability of being right."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import inner_kernel, kernel

EDGES = (0.4, 0.6, 0.75, 0.9, 0.97, 0.995, 0.9995)
PRIOR_WEIGHT = 20


@dataclass(frozen=True, eq=False)
class Calibration:
    """How often the best value was right in cross-validation, by the probability that its score claimed.

    Row 0 is for words that training lacks, and row 1 for the others.
    """

    probabilities: Floats
    accuracy: Floats

    @classmethod
    def count(cls, probabilities: Floats, right: Bools, seen: Ints) -> Calibration:
        """From each held-out word's best score, whether its value was right, and whether training had the word."""
        from scipy.optimize import isotonic_regression  # Slow to import, and tagging does without.

        bounds = np.array([0, *EDGES, 1])
        middles = (bounds[:-1] + bounds[1:]) / 2
        bins = seen * len(middles) + np.searchsorted(EDGES, probabilities)
        sizes = np.bincount(bins, minlength=2 * len(middles)).reshape(2, -1) + PRIOR_WEIGHT

        def means(values: Floats, prior: Floats) -> Floats:
            return (np.bincount(bins, values, sizes.size).reshape(2, -1) + PRIOR_WEIGHT * prior) / sizes

        # A bin with few words leans on its claim, lowered by as much as its whole row claimed too much.
        n_right = np.bincount(seen, right, 2) + PRIOR_WEIGHT
        n_claimed = np.bincount(seen, probabilities, 2) + PRIOR_WEIGHT
        expected = middles * (n_right / n_claimed).clip(max=1)[:, None]
        rows = zip(means(right, expected), sizes, strict=True)
        rising = [isotonic_regression(row, weights=own).x for row, own in rows]
        from_zero = (0, 0), (1, 0)
        return cls(np.pad(means(probabilities, middles), from_zero), np.pad(rising, from_zero))

    def apply(self, prediction: Prediction, seen: Ints) -> Prediction:
        """The rivals keep their order, and the scores add up to 1 at most."""
        if prediction.best_scores is None:
            return prediction
        scores = _calibrated(prediction.best_scores, seen.astype(np.int64), self.probabilities, self.accuracy)
        return replace(prediction, best_scores=scores)


@kernel
def _calibrated(scores: Floats, seen: Ints, probabilities: Floats, accuracy: Floats) -> Floats:
    calibrated = np.empty(scores.shape, np.float32)
    for word in range(len(scores)):
        best = min(max(np.float64(scores[word, 0]), 1e-6), 1 - 1e-6)
        confidence = _interpolate(best, probabilities[seen[word]], accuracy[seen[word]])
        factor = min(confidence / best, (1 - confidence) / (1 - best), 1)
        calibrated[word, 0] = confidence
        for rival in range(1, scores.shape[1]):
            calibrated[word, rival] = scores[word, rival] * factor
    return calibrated


@inner_kernel
def _interpolate(x: float, xs: Floats, ys: Floats) -> float:
    """As `np.interp`, for an x above the first of the xs."""
    if x >= xs[-1]:
        return float(ys[-1])
    left = len(xs) - 2
    while xs[left] > x:
        left -= 1
    slope = (ys[left + 1] - ys[left]) / (xs[left + 1] - xs[left])
    return float(slope * (x - xs[left]) + ys[left])
