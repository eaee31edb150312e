"""Learning the features' weights: a log-linear model over each word's analyses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from efbench.arrays import Bools, Floats, Ints, offsets_of
from efbench.features.tally import Tally
from efbench.model.reranker.analyses import Analyses
from efbench.model.reranker.features import EntryFeatures, OptionFeatures, ProposalFeatures
from efbench.model.reranker.scoring import Feature
from efbench.runtime.compiled import kernel

RATE = 0.04
SMALLEST_GRADIENT = 0.003
SMALLEST_WEIGHT = 1e-3


class TrainingSet(NamedTuple):
    """Some words' analyses, of which the `right` ones agree best with the gold.

    An analysis's score is the sum of three rows, its `terms`. A row's is its prior plus its weighted `features`.
    Column c of those is for `keys[c]`. `parts` tells which of the joined sets each word is from.
    """

    keys: Ints
    features: csr_array
    priors: Floats
    terms: Ints
    offsets: Ints
    right: Bools
    parts: Ints

    @classmethod
    def of(cls, analyses: Analyses, agreement: Ints) -> TrainingSet:
        """`agreement` tells in how many layers each analysis has the gold's value."""
        first_proposal = len(analyses.options.tokens)
        first_entry = first_proposal + len(analyses.proposals.words)
        features = [
            *OptionFeatures(analyses).of(analyses.contested_options),
            *_moved(ProposalFeatures(analyses, analyses.contested_proposals()), first_proposal),
            *_moved(EntryFeatures(analyses, analyses.contested_entries()), first_entry),
        ]
        keys, matrix, priors = _tabulate(features, first_entry + len(analyses.entries.words))
        rows = analyses.rows
        terms = np.column_stack([rows.options, first_proposal + rows.proposals, first_entry + rows.entries])
        most = np.maximum.reduceat(agreement, rows.offsets[:-1])
        return cls(keys, matrix, priors, terms, rows.offsets, agreement == most[rows.tokens], np.zeros(len(most), int))

    @classmethod
    def join(cls, sets: Sequence[TrainingSet]) -> TrainingSet:
        """End to end, over the keys of them all."""
        keys = np.unique(np.concatenate([own.keys for own in sets]))
        first_rows = offsets_of(np.array([len(own.priors) for own in sets]))
        return cls(
            keys,
            vstack([own._features_over(keys) for own in sets], "csr"),
            np.concatenate([own.priors for own in sets]),
            np.concatenate([own.terms + first for own, first in zip(sets, first_rows, strict=False)]),
            offsets_of(np.concatenate([np.diff(own.offsets) for own in sets])),
            np.concatenate([own.right for own in sets]),
            np.repeat(np.arange(len(sets)), [len(own.parts) for own in sets]),
        )

    def _features_over(self, keys: Ints) -> csr_array:
        columns = np.searchsorted(keys, self.keys).astype(np.int32)[self.features.indices]
        return csr_array((self.features.data, columns, self.features.indptr), (len(self.priors), len(keys)))

    def learn(self, words: Bools, seed: int) -> Tally:
        """AdaGrad on the likelihood of these words' right analyses. It starts from the priors and stops early."""
        instructive = np.flatnonzero(words & ~np.logical_and.reduceat(self.right, self.offsets[:-1]))
        epochs = int(np.clip(round(8 * (20_000 / (len(instructive) + 1)) ** 0.5), 2, 10))
        random = np.random.default_rng(seed)
        order = np.concatenate([random.permutation(instructive) for _ in range(epochs)])
        starts = self.features.indptr.astype(np.int64)
        rows = _Rows(starts, self.features.indices.astype(np.uint32), self.features.data, self.priors)
        weights = np.zeros(len(self.keys), np.float32)
        _descend(rows, self.terms, self.offsets, self.right, order, weights)
        kept = np.abs(weights) >= SMALLEST_WEIGHT
        return Tally.count(self.keys[kept], weights[kept])


def _moved(features: Iterable[Feature], first_row: int) -> list[Feature]:
    return [feature._replace(rows=first_row + feature.rows) for feature in features]


def _tabulate(features: Iterable[Feature], n_rows: int) -> tuple[Ints, csr_array, Floats]:
    priors = np.zeros(n_rows)
    cells = []
    for feature in features:
        values = np.ones(len(feature.rows), np.float32) if feature.values is None else feature.values.astype(np.float32)
        priors += np.bincount(feature.rows, values * feature.prior, n_rows)
        cells.append((feature.rows.astype(np.int32), feature.keys(), values))
    rows, keys, values = map(np.concatenate, zip(*cells, strict=True))
    keys, columns = np.unique(keys, return_inverse=True)
    return keys, csr_array((values, (rows, columns.astype(np.int32))), (n_rows, len(keys))), priors


class _Rows(NamedTuple):
    starts: Ints
    columns: Ints
    values: Floats
    priors: Floats


@kernel
def _descend(rows: _Rows, terms: Ints, offsets: Ints, right: Bools, order: Ints, weights: Floats) -> None:
    starts, columns, values, priors = rows
    squares = np.ones(len(weights), np.float32)
    gradient = np.zeros(len(weights), np.float32)
    for word in order:
        own = terms[offsets[word] : offsets[word + 1]]
        scores = np.zeros(len(own))
        for analysis in range(len(own)):
            for row in own[analysis]:
                score = priors[row]
                for cell in range(starts[row], starts[row + 1]):
                    score += weights[columns[cell]] * values[cell]
                scores[analysis] += score
        probabilities = np.exp(scores - scores.max()) + 1e-30
        targets = probabilities * right[offsets[word] : offsets[word + 1]]
        errors = targets / targets.sum() - probabilities / probabilities.sum()

        misjudged = np.flatnonzero(np.abs(errors) > SMALLEST_GRADIENT)
        for wrong in misjudged:
            for row in own[wrong]:
                for cell in range(starts[row], starts[row + 1]):
                    gradient[columns[cell]] += errors[wrong] * values[cell]
        for wrong in misjudged:
            for row in own[wrong]:
                for column in columns[starts[row] : starts[row + 1]]:
                    squares[column] += gradient[column] ** 2
                    weights[column] += RATE * gradient[column] / np.sqrt(squares[column])
                    gradient[column] = 0
