"""From the scores of analyses to each word's value in each layer, its rivals, and the confidence in them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.layer_names import LEMMA
from efbench.model.reranker.analyses import Analyses
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import inner_kernel, kernel

DOUBT = 0.25  # Confidence that is spread thinly over many tags counts for less than confidence in one rival.


def decide(analyses: Analyses, scores: Floats, layers: Sequence[str], n_best: int) -> dict[str, Prediction]:
    """Each word gets the one analysis that is expected to be right in the most layers. The first wins a tie."""
    values = [analyses.values_of_entries(layer) for layer in layers]
    # A tag that no analysis has may be the right one, though that seldom changes the lemma.
    covered = analyses.covered() ** DOUBT if n_best else np.zeros(0)
    is_tag = np.array([layer != LEMMA for layer in layers])
    probabilities = _softmax(analyses.offsets, scores)
    predictions = _ranked(analyses.offsets, analyses.entry_of, probabilities, values, covered, is_tag, n_best)
    return dict(zip(layers, predictions, strict=True))


def ranked_values(offsets: Ints, values: Labels, probabilities: Floats, n_best: int) -> Prediction:
    """Each word's likeliest values. It has the rows from its offset on, and those with the same value add up."""
    rows = np.arange(len(values))
    return _ranked(offsets, rows, probabilities.astype(float), [values], np.zeros(0), np.zeros(1, bool), n_best)[0]


def _ranked(
    offsets: Ints,
    entry_of: Ints,
    probabilities: Floats,
    values: Sequence[Labels],
    covered: Floats,
    is_tag: Ints,
    n_best: int,
) -> list[Prediction]:
    ids = np.array([labels.ids for labels in values], np.int32)
    n_values = max(len(labels.names) for labels in values)
    chosen, best, scores = _decide(offsets, entry_of, probabilities, ids, n_values, covered, is_tag, n_best)
    tags = [Labels(own, labels.names) for own, labels in zip(chosen, values, strict=True)]
    return list(map(Prediction, tags, best, scores)) if n_best else list(map(Prediction, tags))


@kernel
def _softmax(offsets: Ints, scores: Floats) -> Floats:
    probabilities = np.ones(len(scores))
    for word in range(len(offsets) - 1):
        rows = range(offsets[word], offsets[word + 1])
        if len(rows) > 1:
            highest = -np.inf
            for row in rows:
                highest = max(highest, scores[row])
            total = 0.0
            for row in rows:
                probabilities[row] = np.exp(scores[row] - highest)
                total += probabilities[row]
            for row in rows:
                probabilities[row] /= total
    return probabilities


@kernel
def _decide(
    offsets: Ints,
    entry_of: Ints,
    probabilities: Floats,
    values: Ints,
    n_values: int,
    covered: Floats,
    is_tag: Ints,
    n_best: int,
) -> tuple[Ints, Ints, Floats]:
    """`values` is layers by entries. The results are layers by words: the chosen value, and the best ones."""
    n_layers = len(values)
    n_words = len(offsets) - 1
    chosen = np.empty((n_layers, n_words), np.int32)
    best = np.full((n_layers, n_words, n_best), NO_ANSWER, np.int32)
    best_scores = np.zeros((n_layers, n_words, n_best), np.float32)
    sums = np.zeros(n_values + 1)  # The last is for `NO_ANSWER`.
    expected = np.zeros(len(probabilities))
    for word in range(n_words):
        start = offsets[word]
        end = offsets[word + 1]
        for layer in range(n_layers if n_best or end - start > 1 else 0):
            for row in range(start, end):
                sums[values[layer, entry_of[row]]] += probabilities[row]
            for row in range(start, end):
                expected[row] += sums[values[layer, entry_of[row]]]
            sums[NO_ANSWER] = 0
            for place in range(n_best):
                value = _likeliest(values, layer, entry_of, start, end, sums)
                if sums[value] == 0:
                    break
                best[layer, word, place] = value
                best_scores[layer, word, place] = sums[value] * (covered[word] if is_tag[layer] else 1)
                sums[value] = 0
            for row in range(start, end):
                sums[values[layer, entry_of[row]]] = 0
        winner = start
        for row in range(start + 1, end):
            if expected[row] > expected[winner]:
                winner = row
        for layer in range(n_layers):
            chosen[layer, word] = values[layer, entry_of[winner]]
    return chosen, best, best_scores


@inner_kernel
def _likeliest(values: Ints, layer: int, entry_of: Ints, start: int, end: int, sums: Floats) -> int:
    likeliest = values[layer, entry_of[start]]
    for row in range(start + 1, end):
        if sums[values[layer, entry_of[row]]] > sums[likeliest]:
            likeliest = values[layer, entry_of[row]]
    return int(likeliest)
