"""From the scores of analyses to a value, its rivals and their confidence in each layer."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.layer_names import LEMMA
from efbench.model.reranker.analyses import Analyses
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import kernel

DOUBT = 0.25  # Confidence that is spread thinly over many tags counts for less than confidence in one rival.


def decide(analyses: Analyses, scores: Floats, layers: Sequence[str], n_best: int) -> dict[str, Prediction]:
    """Each word gets the one analysis that is expected to be right in the most layers. The first wins a tie."""
    probabilities = _softmax(analyses.offsets, scores)
    values = {layer: analyses.values(layer) for layer in layers}
    pooled = {layer: pool(analyses.offsets, labels, probabilities) for layer, labels in values.items()}
    chosen = _highest(analyses.offsets, reduce(np.add, pooled.values()))
    if n_best:
        # A tag that no analysis has may be the right one, though that seldom changes the lemma.
        covered = (analyses.covered() ** DOUBT)[analyses.tokens]
        pooled |= {layer: pooled[layer] * covered for layer in layers if layer != LEMMA}
    return {layer: ranked_values(analyses.offsets, values[layer], pooled[layer], chosen, n_best) for layer in layers}


def pool(offsets: Ints, values: Labels, probabilities: Floats) -> Floats:
    """For each row, the summed probability of its word's rows with the same value."""
    return _pool(
        offsets, values.ids.astype(np.int32, copy=False), probabilities.astype(float, copy=False), len(values.names)
    )


def ranked_values(offsets: Ints, values: Labels, pooled: Floats, chosen: Ints, n_best: int) -> Prediction:
    tags = Labels(values.ids[chosen], values.names)
    if not n_best:
        return Prediction(tags)
    return Prediction(tags, *_rank(offsets, values.ids.astype(np.int32, copy=False), pooled, n_best))


@kernel
def _softmax(offsets: Ints, scores: Floats) -> Floats:
    probabilities = np.ones(len(scores))
    for word in range(len(offsets) - 1):
        start = offsets[word]
        end = offsets[word + 1]
        if end - start > 1:
            highest = scores[start:end].max()
            for row in range(start, end):
                probabilities[row] = np.exp(scores[row] - highest)
            probabilities[start:end] /= probabilities[start:end].sum()
    return probabilities


@kernel
def _pool(offsets: Ints, values: Ints, probabilities: Floats, n_values: int) -> Floats:
    pooled = np.empty(len(probabilities))
    sums = np.zeros(n_values + 1)  # The last is for `NO_ANSWER`.
    for word in range(len(offsets) - 1):
        rows = range(offsets[word], offsets[word + 1])
        for row in rows:
            sums[values[row]] += probabilities[row]
        for row in rows:
            pooled[row] = sums[values[row]]
        for row in rows:
            sums[values[row]] = 0
    return pooled


@kernel
def _highest(offsets: Ints, scores: Floats) -> Ints:
    best = offsets[:-1].copy()
    for word in range(len(best)):
        for row in range(offsets[word] + 1, offsets[word + 1]):
            if scores[row] > scores[best[word]]:
                best[word] = row
    return best


@kernel
def _rank(offsets: Ints, values: Ints, pooled: Floats, n_best: int) -> tuple[Ints, Floats]:
    """Each word's distinct values by falling probability."""
    best_values = np.full((len(offsets) - 1, n_best), NO_ANSWER, np.int32)
    best_scores = np.zeros(best_values.shape, np.float32)
    left = np.where(values == NO_ANSWER, 0.0, pooled)
    for word in range(len(best_values)):
        rows = range(offsets[word], offsets[word + 1])
        for place in range(n_best):
            best = offsets[word]
            for row in rows:
                if left[row] > left[best]:
                    best = row
            if left[best] == 0:
                break
            best_values[word, place] = values[best]
            best_scores[word, place] = left[best]
            for row in rows:
                if values[row] == values[best]:
                    left[row] = 0
    return best_values, best_scores
