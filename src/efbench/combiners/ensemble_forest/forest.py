"""Training the level-1 generalisers, and the level-2 vote among them (Steding 2017, 4.3)."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from efbench.arrays import Bools, Floats, Ints, distinct_rows
from efbench.combiners.contract import CombinerModel
from efbench.combiners.ensemble_forest.changer import Changer
from efbench.combiners.ensemble_forest.level1 import level1_columns, level1_features
from efbench.combiners.ensemble_forest.validators import ERROR_MEASURES, Validators
from efbench.combiners.examples import Examples
from efbench.combiners.learned import FeatureSpace, LearnedCombiner
from efbench.corpus.split import units_of
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.predictions.voting import elect

TRUST_STEPS = 5


def _judge(validators: tuple[Validators, ...], features: Ints) -> tuple[Floats, Floats]:
    trust, errors = zip(*(system.judge(features) for system in validators), strict=True)
    return np.column_stack(trust), np.column_stack(errors)


def _with_trust(features: Ints, trust: Floats) -> Ints:
    """The changer's questions are about equality, so trust comes in steps: each system's, then the highest."""
    steps = (trust * TRUST_STEPS).astype(np.int32)
    return np.column_stack([features, steps, steps.max(axis=1)])


@dataclass(frozen=True, eq=False)
class EnsembleForestModel(CombinerModel):
    """A trained `EnsembleForest`."""

    space: FeatureSpace
    positions: int
    validators: tuple[Validators, ...]
    changer: Changer
    changer_sees_trust: bool

    def _predict(self, table: PredictionTable, n_best: int) -> Prediction:
        own, tagset = self.space.encode(table)
        features = level1_features(table.text, own, self.space.n_votes, self.positions)
        first, inverse = distinct_rows(features)
        features = features[first]
        votes = own[first, : self.space.n_votes]
        trust, errors = _judge(self.validators, features)
        tag, own_trust = self.changer.suggest(_with_trust(features, trust) if self.changer_sees_trust else features)
        candidates = np.column_stack([votes, tag])
        errors = np.column_stack([errors, np.zeros(len(tag))])
        elected = elect(candidates, np.column_stack([trust, own_trust]), tagset, n_best, errors)
        if n_best:
            elected = replace(elected, member_tags=votes, member_trust=trust.astype(np.float32))
        return elected.take(inverse)

    def explain(self, table: PredictionTable) -> list[list[str]]:
        table = table.only(self.systems)
        own, tagset = self.space.encode(table)
        columns = level1_columns(self.space.columns(table, tagset), self.space.n_votes, self.positions)
        features = level1_features(table.text, own, self.space.n_votes, self.positions)
        lines: list[list[str]] = [[] for _ in features]
        for system in self.validators:
            for token, row in enumerate(features):
                lines[token] += system.explain(row, columns)
        return lines


@dataclass(frozen=True)
class EnsembleForest(LearnedCombiner):
    """A tree per (system, tag) estimates how far to trust that tag; the most trusted tag wins.

    The defaults are the thesis's (5.3.2). `max_depth=1` grows stumps; `positions` is the n of PF-n.
    `error` is `avg_error`, `avg_error_improved` or `none`; unless it is `none`, `error_share` of the
    sentences are kept from all trees to measure it. `changer_sees_trust` is the future work of 7.1.

    Equal trust goes to the lower expected error (the changer's is 0), then to the earlier system. A tag
    that a system never gave in training has trust 0.5. A tree that the error-detection part never reaches
    has expected error 1. A tag's score in the n-best list is its highest trust.

    Two departures from the thesis: information gain weighs each child by its size (4.2.1 adds the children's
    entropies unweighted), and equal trust in the n-best list is ordered by expected error, as in the vote
    (6.3 keeps the order of appearance).
    """

    min_node_size: int = 10
    max_depth: int | None = None
    error: str = "avg_error"
    error_share: float = 0.1
    positions: int = 0
    changer_sees_trust: bool = False

    def __post_init__(self) -> None:
        require(self.min_node_size > 0, "min_node_size must be at least 1.")
        require(self.max_depth is None or self.max_depth > 0, "max_depth must be at least 1, or null.")
        require(self.error in (*ERROR_MEASURES, "none"), f"error is one of {', '.join(ERROR_MEASURES)}, none.")
        require(0 < self.error_share < 1, "error_share is a share between 0 and 1.")
        require(self.positions >= 0, "positions cannot be negative.")

    def _learn(self, examples: GoldTable, space: FeatureSpace, seed: int) -> EnsembleForestModel:
        gold = examples.gold.ids
        n_systems = space.n_votes
        n_tags = len(space.tagset)
        features = level1_features(examples.text, space.encode(examples.inputs)[0], n_systems, self.positions)
        held_out = self._error_detection_tokens(examples.text, seed)
        train = Examples.of(features[~held_out], gold[~held_out])
        grow = partial(Validators.grow, min_size=self.min_node_size, max_depth=self.max_depth)
        validators = tuple(grow(system, train, n_tags) for system in range(n_systems))
        if self.error != "none":
            detection = Examples.of(features[held_out], gold[held_out])
            validators = tuple(system.with_errors(detection, self.error) for system in validators)
        if self.changer_sees_trust:
            trust, _ = _judge(validators, train.features)
            train = replace(train, features=_with_trust(train.features, trust))
        changer = Changer.grow(train, n_systems, n_tags, self.min_node_size)
        return EnsembleForestModel(
            examples.inputs.systems, space, self.positions, validators, changer, self.changer_sees_trust
        )

    def _error_detection_tokens(self, text: Text, seed: int) -> Bools:
        if self.error == "none":
            return np.zeros(text.n_tokens, bool)
        units = units_of(text, at_least=1 / self.error_share)
        n_units = units.max() + 1
        held_out = np.random.default_rng(seed).permutation(n_units) < int(n_units * self.error_share)
        return held_out[units].repeat(text.lengths)
