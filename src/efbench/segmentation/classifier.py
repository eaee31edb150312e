"""A linear model that decides on gaps where a rule cannot be trusted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints, offsets_of
from efbench.features.hashing import slots_of, table_of
from efbench.segmentation.questions import Question, plan_for
from efbench.taggers.kernels import greedy
from efbench.taggers.kernels.ranking import empty_ranking
from efbench.taggers.kernels.weights import Weights

ROWS_AT_ONCE = 50_000
FEWEST_STEPS = 2_000  # A tiny corpus needs more epochs.


class Settings(NamedTuple):
    """A rule is left alone on the kinds of place where it errs less often than `tolerance`."""

    templates: tuple[str, ...]
    tolerance: float
    epochs: int
    rate: float


class Examples(NamedTuple):
    """A question with its answers, which hold for the units that are `sure`."""

    question: Question
    answers: Bools
    sure: Bools


@dataclass(frozen=True, eq=False)
class Classifier:
    """Logistic regression, on the `doubtful` kinds of place alone.

    So a corpus that never shows a kind of place, however small it is, leaves the rule in charge of it.
    """

    templates: tuple[str, ...]
    doubtful: Ints
    weights: Weights

    @classmethod
    def fit(cls, examples: Sequence[Examples], settings: Settings, seed: int) -> Classifier:
        doubtful = _doubtful_kinds(examples, settings.tolerance)
        asked = [(own, np.flatnonzero(own.sure & among(own.question.kinds, doubtful))) for own in examples]
        answers = np.concatenate([own.answers[places] for own, places in asked]).astype(np.int32)
        plan = plan_for(settings.templates)
        features = np.concatenate([plan.features(own.question, places) for own, places in asked])
        runs = offsets_of(np.concatenate([np.diff(plan.runs(places)) for _, places in asked]))
        epochs = max(settings.epochs, FEWEST_STEPS // max(len(answers), 1))
        order = greedy.epoch_order(len(runs) - 1, epochs, seed)
        training = greedy.Training(greedy.LOGISTIC, settings.rate)
        weights = greedy.train(*plan.rows(runs, features), answers, 2, order, training)
        return cls(settings.templates, doubtful, weights)

    def probabilities(self, question: Question, temperature: float = 1.0) -> Floats:
        """Of the answer yes."""
        probabilities = question.rule.astype(np.float32)
        keys, is_doubtful = self._doubtful_table
        asked = is_doubtful[slots_of(keys, question.kinds)].nonzero()[0]
        for start in range(0, len(asked), ROWS_AT_ONCE):
            places = asked[start : start + ROWS_AT_ONCE]
            probabilities[places] = self._score(question, places, temperature)
        return probabilities

    def answers(self, question: Question) -> Bools:
        return self.probabilities(question) > 0.5

    @cached_property
    def _doubtful_table(self) -> tuple[Ints, Bools]:
        return table_of(self.doubtful, np.ones(len(self.doubtful), bool))

    def _score(self, question: Question, places: Ints, temperature: float) -> Floats:
        plan = plan_for(self.templates)
        rows = plan.rows(plan.runs(places), plan.features(question, places))
        ranking = empty_ranking(len(places), 1)
        answers = greedy.decode(*rows, self.weights, temperature, ranking)
        return np.where(answers, ranking.scores[:, 0], 1 - ranking.scores[:, 0])


def _doubtful_kinds(examples: Sequence[Examples], tolerance: float) -> Ints:
    kinds = np.concatenate([question.kinds[sure] for question, _, sure in examples])
    wrong = np.concatenate([(question.rule != answers)[sure] for question, answers, sure in examples])
    distinct, inverse, counts = np.unique(kinds, return_inverse=True, return_counts=True)
    return distinct[np.bincount(inverse, wrong, len(distinct)) > tolerance * counts]


def among(kinds: Ints, chosen: Ints) -> Bools:
    """Whether each of the kinds is one of the chosen."""
    keys, is_chosen = table_of(chosen, np.ones(len(chosen), bool))
    return is_chosen[slots_of(keys, kinds)]
