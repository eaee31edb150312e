"""The one p-value that a report gives for each pair of systems."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from scipy.special import stdtr

from efbench.evaluation.paired import SentenceErrors, permutation_p_value, pooled_differences
from efbench.evaluation.significance import holm

SIGNIFICANT = 0.05
BY_SENTENCE = "an exact paired permutation test on the test sentences (Zmigrod, Vieira and Cotterell 2022)"
BY_SEED = "a paired t-test over the seeds"
BY_BOOTSTRAP = "a paired bootstrap test against the best tagger (Berg-Kirkpatrick, Burkett and Klein 2012)"

Name = TypeVar("Name")


class Evidence(NamedTuple):
    """A system's score by seed, and its errors per sentence for the seeds that stored them."""

    scores: pd.Series
    errors: Mapping[int, SentenceErrors]


class Verdict(NamedTuple):
    """A two-sided p-value and the test that gave it. A pair that could not be tested has neither."""

    p: float = math.nan
    method: str = ""

    @property
    def is_significant(self) -> bool:
        """False for a pair without a test."""
        return self.p < SIGNIFICANT


@dataclass(frozen=True)
class Verdicts(Generic[Name]):
    """A family of tests, whose p-values have Holm's correction for their number."""

    of_pairs: Mapping[frozenset[Name], Verdict]

    @classmethod
    def of(cls, pairs: Iterable[tuple[Name, Name]], evidence: Mapping[Name, Evidence]) -> Verdicts[Name]:
        """Test each pair once, in whichever order and however often it is named."""
        distinct = {frozenset(pair): pair for pair in pairs}
        raw = {key: paired_test(evidence[first], evidence[second]) for key, (first, second) in distinct.items()}
        tested = {key: verdict for key, verdict in raw.items() if verdict.method}
        corrected = holm(np.array([verdict.p for verdict in tested.values()])).tolist()
        return cls({key: tested[key]._replace(p=p) for key, p in zip(tested, corrected, strict=True)})

    def on(self, first: Name, second: Name) -> Verdict:
        """The verdict on a pair."""
        return self.of_pairs.get(frozenset([first, second]), Verdict())


def paired_test(first: Evidence, second: Evidence) -> Verdict:
    """On the seeds that both have. Without the same test sentences it takes two seeds, or there is no test."""
    seeds = sorted({*first.scores.index} & {*second.scores.index})
    if seeds and all(seed in first.errors and seed in second.errors for seed in seeds):
        ours = [first.errors[seed] for seed in seeds]
        theirs = [second.errors[seed] for seed in seeds]
        if all(np.array_equal(one.keys, other.keys) for one, other in zip(ours, theirs, strict=True)):
            return Verdict(permutation_p_value(pooled_differences(ours, theirs)), BY_SENTENCE)
    if len(seeds) < 2:
        return Verdict()
    differences = first.scores[seeds] - second.scores[seeds]
    if not differences.std() > 0:
        return Verdict()
    t = differences.mean() / differences.sem()
    return Verdict(2 * float(stdtr(len(seeds) - 1, -abs(t))), BY_SEED)


def citation(verdicts: Sequence[Verdict], against: str) -> str:
    """The sentence that says which test gave these p-values, and so which to cite."""
    methods = [method for method in (BY_SENTENCE, BY_BOOTSTRAP, BY_SEED) if any(v.method == method for v in verdicts)]
    if not methods:
        return ""
    tests = ", or where that is not possible, ".join(methods)
    return f"Tests are two-sided, against {against}, with Holm's correction. The test to cite is {tests}."
