"""A linear model that decides on gaps where a rule cannot be trusted."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Bools, Floats, Ints, offsets_of
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.features.hashing import slots_of, table_of
from efbench.segmentation.units import Units
from efbench.taggers.kernels import greedy
from efbench.taggers.kernels.ranking import empty_ranking
from efbench.taggers.kernels.scoring import Candidates, candidates_of
from efbench.taggers.kernels.templates import Tokens, tokens_of
from efbench.taggers.kernels.weights import Weights

ROWS_AT_ONCE = 50_000
FEWEST_STEPS = 2_000  # A tiny corpus needs more epochs.
_PART = re.compile(r"(\w+)([+-]\d)?")


class Settings(NamedTuple):
    """A rule is left alone on the kinds of place where it errs less often than `tolerance`."""

    templates: tuple[str, ...]
    tolerance: float
    epochs: int
    rate: float


class Question(NamedTuple):
    """Yes or no, for each unit. `rule` is the rule's answer, and `given` has the features that units lack."""

    units: Units
    kinds: Ints
    rule: Bools
    given: Mapping[str, Ints]

    def token_feature(self, part: str, places: Ints) -> Ints:
        """A part of a template, such as `lower+1`, for some units. It sees nothing beyond a break."""
        name, offset = _PART.fullmatch(part).groups("0")  # type: ignore[union-attr]
        others = (places + int(offset)).clip(0, len(self.units) - 1)
        values = self.given[name][others] if name in self.given else self.units.token_feature(name, others)
        if offset == "0":
            return values
        paragraphs = self.units.paragraphs
        return np.where((others == places + int(offset)) & (paragraphs[others] == paragraphs[places]), values, -1)


class Lesson(NamedTuple):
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
    def fit(cls, lessons: Sequence[Lesson], settings: Settings, seed: int) -> Classifier:
        doubtful = _doubtful_kinds(lessons, settings.tolerance)
        asked = [(lesson, np.flatnonzero(lesson.sure & among(lesson.question.kinds, doubtful))) for lesson in lessons]
        answers = np.concatenate([lesson.answers[places] for lesson, places in asked]).astype(np.int32)

        def token_feature(part: str) -> Ints:
            return np.concatenate([lesson.question.token_feature(part, places) for lesson, places in asked])

        runs = offsets_of(np.concatenate([np.diff(_runs(settings.templates, places)) for _, places in asked]))
        epochs = max(settings.epochs, FEWEST_STEPS // max(len(answers), 1))
        order = greedy.epoch_order(len(runs) - 1, epochs, seed)
        training = greedy.Training(greedy.LOGISTIC, settings.rate)
        weights = greedy.train(*_rows(settings.templates, runs, token_feature), answers, 2, order, training)
        return cls(settings.templates, doubtful, weights)

    def probabilities(self, question: Question, temperature: float = 1.0) -> Floats:
        """Of the answer yes."""
        probabilities = question.rule.astype(np.float32)
        asked = np.flatnonzero(among(question.kinds, self.doubtful))
        for start in range(0, len(asked), ROWS_AT_ONCE):
            places = asked[start : start + ROWS_AT_ONCE]
            probabilities[places] = self._score(question, places, temperature)
        return probabilities

    def answers(self, question: Question) -> Bools:
        return self.probabilities(question) > 0.5

    def _score(self, question: Question, places: Ints, temperature: float) -> Floats:
        rows = _rows(self.templates, _runs(self.templates, places), lambda part: question.token_feature(part, places))
        ranking = empty_ranking(len(places), 1)
        answers = greedy.decode(*rows, self.weights, temperature, ranking)
        return np.where(answers, ranking.scores[:, 0], 1 - ranking.scores[:, 0])


def _doubtful_kinds(lessons: Sequence[Lesson], tolerance: float) -> Ints:
    kinds = np.concatenate([question.kinds[sure] for question, _, sure in lessons])
    wrong = np.concatenate([(question.rule != answers)[sure] for question, answers, sure in lessons])
    distinct, inverse, counts = np.unique(kinds, return_inverse=True, return_counts=True)
    return distinct[np.bincount(inverse, wrong, len(distinct)) > tolerance * counts]


def among(kinds: Ints, chosen: Ints) -> Bools:
    keys, is_chosen = table_of(chosen, np.ones(len(chosen), bool))
    return is_chosen[slots_of(keys, kinds)]


def _runs(templates: Sequence[str], places: Ints) -> Ints:
    """The offsets of the runs of neighbouring places, if the templates read the answers before (`tag-1`)."""
    step = 1 if any("tag-" in template for template in templates) else 0
    return np.append(np.flatnonzero(np.diff(places, prepend=-2) != step), len(places))


def _rows(templates: Sequence[str], runs: Ints, token_feature: Callable[[str], Ints]) -> tuple[Tokens, Candidates]:
    """To the taggers' kernels, a run is a sentence, and a place has its neighbours' features as its own."""
    zeros = np.zeros(runs[-1], np.int32)
    text = Text(Labels(zeros, ("",)), runs)
    own = [re.sub("(?<!tag)-", "_before_", template).replace("+", "_after_") for template in templates]
    tokens = tokens_of(text, own, lambda name: token_feature(name.replace("_before_", "-").replace("_after_", "+")))
    return tokens, candidates_of(zeros, csr_array(np.ones((1, 2))))
