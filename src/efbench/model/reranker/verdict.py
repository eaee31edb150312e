"""From the scores of analyses to each word's value in each layer, its rivals, and the confidence in them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, lengths_of, offsets_of, spans
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.layer_names import LEMMA
from efbench.model.reranker.analyses import Analyses
from efbench.model.reranker.features import Scores
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import kernel

DOUBT = 0.25  # Confidence that is spread thinly over many tags counts for less than confidence in one rival.
GIVEN_BONUS = 200.0  # For each given value that an analysis has: more than all features together.
_ALL_COVERED = np.zeros(0)


def decide(
    analyses: Analyses, scores: Scores, layers: Sequence[str], n_best: int, given: Mapping[str, Labels] | None = None
) -> dict[str, Prediction]:
    """Each word gets the one analysis that is expected to be right in the most layers. The first wins a tie.

    A word has each of its lemmas under each of its options, so the two are chosen apart. Only the analyses that
    agree best with the `given` values can win.
    """
    n_lemmas = analyses.n_proposals
    lemma_offsets = offsets_of(n_lemmas)
    proposals = spans(analyses.proposal_offsets[analyses.text.words.ids], n_lemmas)
    of_options = scores.options.copy()
    of_lemmas = scores.proposals[proposals]
    for layer, labels in (given or {}).items():
        if layer == LEMMA:
            lemmas = analyses.proposals.lemmas
            of_lemmas += GIVEN_BONUS * (lemmas.ids[proposals] == labels.ids_in(lemmas.names).repeat(n_lemmas))
        else:
            values = analyses.values_of_options(layer)
            of_options += GIVEN_BONUS * (
                values.present() & (values.ids == labels.ids_in(values.names)[analyses.options.tokens])
            )
    room = np.empty(int((lengths_of(analyses.option_offsets) * n_lemmas).max(initial=0)))
    _to_marginals(
        analyses.option_offsets, of_options, lemma_offsets, of_lemmas, analyses.first_entries, scores.entries, room
    )

    predictions: dict[str, Prediction] = {}
    if tag_layers := [layer for layer in layers if layer != LEMMA]:
        tags = [analyses.memory.joint_tags.layers[layer] for layer in tag_layers]
        # A tag that no analysis has may be the right one, though that seldom changes the lemma.
        covered = analyses.covered() ** DOUBT if n_best else _ALL_COVERED
        ranked = _ranked(analyses.option_offsets, analyses.options.joint_tags, of_options, tags, covered, n_best)
        predictions |= zip(tag_layers, ranked, strict=True)
    if LEMMA in layers:
        lemmas = analyses.proposals.lemmas
        (predictions[LEMMA],) = _ranked(lemma_offsets, proposals, of_lemmas, [lemmas], _ALL_COVERED, n_best)
    return {layer: predictions[layer] for layer in layers}


def ranked_values(offsets: Ints, values: Labels, probabilities: Floats, n_best: int) -> Prediction:
    """Each word's likeliest values. It has the rows from its offset on, and those with the same value add up."""
    rows = np.arange(len(values))
    return _ranked(offsets, rows, probabilities.astype(float), [values], _ALL_COVERED, n_best)[0]


def _ranked(
    offsets: Ints, entry_of: Ints, probabilities: Floats, values: Sequence[Labels], covered: Floats, n_best: int
) -> list[Prediction]:
    ids = np.array([labels.ids for labels in values], np.int32)
    shape = (len(values), len(offsets) - 1)
    chosen = np.empty(shape, np.int32)
    best = np.full((*shape, n_best), NO_ANSWER, np.int32)
    scores = np.zeros((*shape, n_best), np.float32)
    sums = np.zeros(max(len(labels.names) for labels in values) + 1)  # The last is for `NO_ANSWER`.
    expected = np.zeros(int(lengths_of(offsets).max(initial=0)))
    rows = _Rows(offsets, entry_of.astype(np.int64, copy=False), probabilities)
    _decide(rows, ids, covered, sums, expected, _Verdict(chosen, best, scores))
    tags = [Labels(own, labels.names) for own, labels in zip(chosen, values, strict=True)]
    return list(map(Prediction, tags, best, scores)) if n_best else list(map(Prediction, tags))


class _Rows(NamedTuple):
    """Word i has the rows from `offsets[i]` on, each of which stands for a column of a table of values."""

    offsets: Ints
    columns: Ints
    probabilities: Floats


class _Verdict(NamedTuple):
    """Layers by words: the chosen value, and the best ones with their scores."""

    chosen: Ints
    best: Ints
    scores: Floats


@kernel
def _to_marginals(
    option_offsets: Ints,
    of_options: Floats,
    lemma_offsets: Ints,
    of_lemmas: Floats,
    first_entries: Ints,
    of_entries: Floats,
    room: Floats,
) -> None:
    """Turn the scores of each word's options and lemmas into their probabilities, by a softmax over all its pairs."""
    for word in range(len(option_offsets) - 1):
        first_option = option_offsets[word]
        first_lemma = lemma_offsets[word]
        n_options = option_offsets[word + 1] - first_option
        n_lemmas = lemma_offsets[word + 1] - first_lemma
        if n_options * n_lemmas == 1:
            of_options[first_option] = of_lemmas[first_lemma] = 1
            continue
        highest = -np.inf
        pair = 0
        for option in range(first_option, first_option + n_options):
            for lemma in range(n_lemmas):
                room[pair] = (
                    of_options[option] + of_lemmas[first_lemma + lemma] + of_entries[first_entries[option] + lemma]
                )
                highest = max(highest, room[pair])
                pair += 1
            of_options[option] = 0
        total = 0.0
        for pair in range(n_options * n_lemmas):
            room[pair] = math.exp(room[pair] - highest)
            total += room[pair]
        for lemma in range(n_lemmas):
            of_lemmas[first_lemma + lemma] = 0
            for option in range(n_options):
                probability = room[option * n_lemmas + lemma] / total
                of_options[first_option + option] += probability
                of_lemmas[first_lemma + lemma] += probability


@kernel
def _decide(rows: _Rows, values: Ints, covered: Floats, sums: Floats, expected: Floats, verdict: _Verdict) -> None:
    """`values` is layers by columns. `sums` is room for each value, and `expected` for each row of a word."""
    offsets, columns, probabilities = rows
    chosen, best, scores = verdict
    n_layers, n_words, n_best = best.shape
    for word in range(n_words):
        start = offsets[word]
        end = offsets[word + 1]
        winner = start
        if n_best or end - start > 1:
            for layer in range(n_layers):
                for row in range(start, end):
                    sums[values[layer, columns[row]]] += probabilities[row]
                for row in range(start, end):
                    expected[row - start] += sums[values[layer, columns[row]]]
                sums[NO_ANSWER] = 0
                for place in range(n_best):
                    value = values[layer, columns[start]]
                    for row in range(start + 1, end):
                        if sums[values[layer, columns[row]]] > sums[value]:
                            value = values[layer, columns[row]]
                    if sums[value] == 0:
                        break
                    best[layer, word, place] = value
                    scores[layer, word, place] = sums[value] * (covered[word] if len(covered) else 1)
                    sums[value] = 0
                for row in range(start, end):
                    sums[values[layer, columns[row]]] = 0
            most = 0.0
            for row in range(start, end):
                if expected[row - start] > most:
                    most = expected[row - start]
                    winner = row
                expected[row - start] = 0
        for layer in range(n_layers):
            chosen[layer, word] = values[layer, columns[winner]]
