"""Questions about the gaps of a text, as the rows of features that the taggers' kernels read.

A template's part, such as `lower+1`, is a feature of a unit near the gap. To the kernels, a run of neighbouring gaps is
a sentence, and a gap has its neighbours' features as its own.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.runtime.compiled import kernel
from efbench.segmentation.forms import TYPE_FEATURES
from efbench.segmentation.units import Units
from efbench.taggers.kernels.scoring import Candidates
from efbench.taggers.kernels.templates import Tokens, token_feature_names, tokens_from

_PART = re.compile(r"(\w+?)(?:_(before|after)_(\d))?")
_BOTH_ANSWERS = np.array([0, 2], np.int32), np.array([0, 1], np.int32)


class Question(NamedTuple):
    """Yes or no, for each unit. `rule` is the rule's answer, and `given` has the features that units lack."""

    units: Units
    kinds: Ints
    rule: Bools
    given: Mapping[str, Ints]


class Plan(NamedTuple):
    """How to get the features that some templates read.

    `parts` has a row per feature: its row among the `TYPE_FEATURES`, followed by those that are `given`, and the
    distance of its unit. `distances` span them all. With `looks_back`, the templates read the answers before, as in
    `tag-1`.
    """

    templates: tuple[str, ...]
    given: tuple[str, ...]
    parts: Ints
    distances: Ints
    looks_back: bool

    def features(self, question: Question, places: Ints) -> Ints:
        """A row for each of these units, which are in order. It sees nothing beyond a break."""
        if not len(places):
            return np.empty((0, len(self.parts)), np.int64)
        units = question.units
        is_near = np.zeros(len(units), bool)
        is_near.put(places[:, None] + self.distances, True, mode="clip")
        near = is_near.nonzero()[0]
        ids = units.forms.ids[near]
        columns = [(units.gaps if name == "gap" else question.given[name])[near] for name in self.given]
        given = np.array(columns, np.int64).reshape(len(columns), len(ids))
        return _gather(units.types.table, ids, given, units.paragraphs[near], self.parts, near.searchsorted(places))

    def runs(self, places: Ints) -> Ints:
        """The offsets of the runs of neighbouring places, or else of single places."""
        if not self.looks_back or not len(places):
            return np.arange(len(places) + 1)
        return np.concatenate(([0], (places[1:] - places[:-1] != 1).nonzero()[0] + 1, [len(places)]))

    def rows(self, runs: Ints, features: Ints) -> tuple[Tokens, Candidates]:
        """What the kernels take."""
        zeros = np.zeros(len(features), np.int32)
        return tokens_from(self.templates, runs, zeros, features), Candidates(zeros, *_BOTH_ANSWERS)


@lru_cache(16)
def plan_for(templates: tuple[str, ...]) -> Plan:
    """The plan for these templates."""
    own = tuple(re.sub("(?<!tag)-", "_before_", template).replace("+", "_after_") for template in templates)
    parts = [_PART.fullmatch(name).groups("0") for name in token_feature_names(own)]  # type: ignore[union-attr]
    given = tuple(dict.fromkeys(name for name, _, _ in parts if name not in TYPE_FEATURES))
    names = TYPE_FEATURES + given
    rows = [(names.index(name), -int(steps) if side == "before" else int(steps)) for name, side, steps in parts]
    steps = [0, *(distance for _, distance in rows)]
    looks_back = any("tag-" in template for template in templates)
    return Plan(own, given, np.array(rows, np.int64), np.arange(min(steps), max(steps) + 1), looks_back)


@kernel
def _gather(of_types: Ints, ids: Ints, given: Ints, paragraphs: Ints, parts: Ints, places: Ints) -> Ints:
    features = np.empty((len(places), len(parts)), np.int64)
    for number, place in enumerate(places):
        for column in range(len(parts)):
            row = parts[column, 0]
            other = place + parts[column, 1]
            if other < 0 or other >= len(ids) or paragraphs[other] != paragraphs[place]:
                features[number, column] = -1
            elif row < len(of_types):
                features[number, column] = of_types[row, ids[other]]
            else:
                features[number, column] = given[row - len(of_types), other]
    return features
