"""Several end classifiers, weighted by their accuracy."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.combiners.examples import Examples
from efbench.combiners.learned import FeatureSpace
from efbench.combiners.row_classifier import RowClassifier, RowModel
from efbench.errors import require
from efbench.features.sparse import normalise_rows

HELD_OUT = 0.2


def check_members(members: tuple[RowClassifier, ...]) -> None:
    """Refuse members that cannot be part of a mixture."""
    require(all(isinstance(member, RowClassifier) for member in members), "members must be end classifiers.")
    require(not any(m.features or m.inputs for m in members), "Give features and inputs to the whole, not to a member.")


@dataclass(frozen=True, eq=False)
class MixtureModel(RowModel):
    """A trained `Mixture`."""

    models: tuple[RowModel, ...]
    weights: Floats

    def probabilities(self, features: Ints) -> csr_array:
        total = self.weights[0] * self.models[0].probabilities(features)
        for weight, model in zip(self.weights[1:], self.models[1:], strict=True):
            total += weight * model.probabilities(features)
        return normalise_rows(total)


@dataclass(frozen=True)
class Mixture(RowClassifier):
    """Søgaard 2009, 3.1: the members' distributions, each weighing its accuracy on a held-out fifth of the tokens."""

    members: tuple[RowClassifier, ...]

    def __post_init__(self) -> None:
        require(self.members, "members cannot be empty.")
        check_members(self.members)

    def fit_rows(self, examples: Examples, space: FeatureSpace, seed: int) -> MixtureModel:
        held_out = np.random.default_rng(seed).binomial(examples.counts, HELD_OUT)
        rest = examples.recounted(examples.counts - held_out)
        check = examples.recounted(held_out)
        hits = np.ones(len(self.members))
        if len(rest.gold) and len(check.gold):
            for number, member in enumerate(self.members):
                guesses = member.fit_rows(rest, space, seed).best(check.features)
                hits[number] += (guesses == check.gold) @ check.counts
        models = tuple(member.fit_rows(examples, space, seed) for member in self.members)
        return MixtureModel(models, hits / hits.sum())
