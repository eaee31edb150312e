"""Weighted probability distribution voting."""

from dataclasses import dataclass
from itertools import combinations
from math import comb, factorial

from scipy.sparse import csr_array

from efbench.arrays import Ints
from efbench.combiners.conditional import Conditional
from efbench.combiners.examples import Examples
from efbench.combiners.learned import FeatureSpace
from efbench.combiners.row_classifier import RowClassifier, RowModel
from efbench.features.sparse import normalise_rows

MOST_SUBSETS = 1024


@dataclass(frozen=True, eq=False)
class WpdvModel(RowModel):
    """A trained `Wpdv`."""

    subsets: tuple[Conditional, ...]

    def probabilities(self, features: Ints) -> csr_array:
        total = csr_array((len(features), self.subsets[0].probabilities.shape[1]))
        for subset in self.subsets:
            total += factorial(len(subset.columns)) * subset.given(features)
        return normalise_rows(total)


@dataclass(frozen=True)
class Wpdv(RowClassifier):
    """van Halteren et al. 2001: the sum of P(tag | subset) over all subsets of the features, n features weighing n!.

    A subset counts where its values were seen `min_count` times. Past ten features, the largest subsets are
    left out, so that at most 1,024 remain.
    """

    min_count: int = 5

    def fit_rows(self, examples: Examples, space: FeatureSpace, seed: int) -> WpdvModel:
        n = len(space.widths)
        subsets = list(combinations(range(n), 1))
        for size in range(2, n + 1):
            if len(subsets) + comb(n, size) > MOST_SUBSETS:
                break
            subsets += combinations(range(n), size)
        return WpdvModel(tuple(Conditional.count(examples, len(space.tagset), s, self.min_count) for s in subsets))
