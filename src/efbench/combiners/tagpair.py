"""Pairwise voting."""

from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Ints
from efbench.combiners.conditional import Conditional
from efbench.combiners.examples import Examples
from efbench.combiners.learned import FeatureSpace
from efbench.combiners.row_classifier import RowClassifier, RowModel
from efbench.features.sparse import normalise_rows, scale_rows


@dataclass(frozen=True, eq=False)
class TagPairModel(RowModel):
    """A trained `TagPair`."""

    singles: tuple[Conditional, ...]
    pairs: tuple[Conditional, ...]

    def probabilities(self, features: Ints) -> csr_array:
        fallbacks = np.full((len(self.singles), len(features)), 0.0 if self.pairs else 1.0)
        total = csr_array((len(features), self.singles[0].probabilities.shape[1]))
        for pair in self.pairs:
            given = pair.given(features)
            fallbacks[list(pair.columns)] += 0.5 * (np.diff(given.indptr) == 0)
            total += given
        for single, weights in zip(self.singles, fallbacks, strict=True):
            total += scale_rows(single.given(features), weights)
        return normalise_rows(total)


@dataclass(frozen=True)
class TagPair(RowClassifier):
    """van Halteren et al. 1998: the sum of P(tag | two systems' tags) over all pairs of systems.

    A pair of tags that training never saw gives the mean of P(tag | one of them) instead.
    """

    def fit_rows(self, examples: Examples, space: FeatureSpace, seed: int) -> TagPairModel:
        count = partial(Conditional.count, examples, len(space.tagset))
        columns = range(len(space.widths))
        singles = tuple(count((column,)) for column in columns)
        pairs = tuple(count(pair) for pair in combinations(columns, 2))
        return TagPairModel(singles, pairs)
