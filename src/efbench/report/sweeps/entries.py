"""A system's scores under one setting, and paired tests between such entries."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr

from efbench.evaluation.paired import permutation_p_value, pooled_differences
from efbench.evaluation.significance import holm
from efbench.report.groups import Group
from efbench.report.sweeps.sweep import Setting, Sweep

BY_SENTENCE = "an exact permutation test on the test sentences"
BY_SEED = "a t-test over the seeds"
# Where the settings do not share their headline system, those systems are compared under this name.
HEADLINE = "final system"
SWAPPED = "own system"


@dataclass(frozen=True, eq=False)
class Entry:
    group: Group
    system: str

    @cached_property
    def by_seed(self) -> pd.Series:
        return self.group.results.percent(self.group.results.measure).loc[self.system]

    @cached_property
    def mean(self) -> float:
        return float(self.by_seed.mean())

    @cached_property
    def spread(self) -> float:
        return float(self.by_seed.std())


Entries = dict[str, dict[Setting, Entry]]


class Test(NamedTuple):
    p: float = math.nan
    method: str = ""


@dataclass(frozen=True, eq=False)
class Contest:
    """The best entries of some sets of rivals, and every other entry's corrected p-value against its best rival."""

    best: set[Entry]
    p_values: dict[Entry, float]
    methods: list[str]
    has_unequal_seeds: bool

    @classmethod
    def of(cls, sets_of_rivals: Iterable[Sequence[Entry]]) -> Contest:
        best: set[Entry] = set()
        tests: dict[Entry, Test] = {}
        has_unequal_seeds = False
        for rivals in sets_of_rivals:
            if len(rivals) == 1:
                continue
            by_seed = pd.DataFrame([entry.by_seed for entry in rivals])
            has_unequal_seeds |= bool(by_seed.isna().any(axis=None))
            # A setting must not win because its seeds drew easier test parts.
            shared = by_seed.dropna(axis=1)
            means = dict(zip(rivals, (by_seed if shared.empty else shared).mean(axis=1), strict=True))
            winner = max(rivals, key=means.__getitem__)
            best |= {entry for entry in rivals if math.isclose(means[entry], means[winner], rel_tol=1e-12)}
            tests |= {entry: paired_test(entry, winner) for entry in rivals if entry not in best}
        tests = {entry: test for entry, test in tests.items() if test.method}
        corrected = holm(np.array([test.p for test in tests.values()]))
        methods = sorted({test.method for test in tests.values()}, reverse=True)
        return cls(best, dict(zip(tests, corrected.tolist(), strict=True)), methods, has_unequal_seeds)

    def note(self, against: str) -> str:
        if not self.p_values:
            return ""
        methods = ", or where those are not the same, ".join(self.methods)
        return f"p: paired and two-sided, against {against}, by {methods}; {holm_note(len(self.p_values))}"


def holm_note(n_tests: int) -> str:
    return "one test." if n_tests == 1 else f"with Holm's correction for {n_tests} tests."


def entries_of(sweep: Sweep) -> Entries:
    """By system, the taggers first, and then by setting."""
    all_results = [group.results for group in sweep.groups.values()]
    taggers = [tagger for results in all_results for tagger in results.taggers]
    systems = [system for results in all_results for system in results.systems]
    entries: Entries = {system: {} for system in [*taggers, *systems]}
    for setting, group in sweep.groups.items():
        for system in group.results.systems:
            entries[system][setting] = Entry(group, system)
    headlines = {results.headline for results in all_results}
    if all(len(entries[system]) < len(sweep.groups) for system in headlines):
        entries = {name: row for name, row in entries.items() if len(row) > 1 or name not in headlines}
        entries[HEADLINE] = {setting: Entry(group, group.results.headline) for setting, group in sweep.groups.items()}
    return _with_swapped_systems_joined(entries, sweep)


def _with_swapped_systems_joined(entries: Entries, sweep: Sweep) -> Entries:
    """If each setting brings one system that no other has, those are rivals too."""
    alone = {system: row for system, row in entries.items() if len(row) == 1}
    joined = {setting: entry for row in alone.values() for setting, entry in row.items()}
    if not len(alone) == len(joined) == len(sweep.groups):
        return entries
    return {system: row for system, row in entries.items() if system not in alone} | {SWAPPED: joined}


def paired_test(first: Entry, second: Entry) -> Test:
    """On the seeds that both have. Without the same test sentences it takes two seeds, or there is no test."""
    seeds = first.by_seed.index.intersection(second.by_seed.index)
    ours = first.group.results.sentence_errors
    theirs = second.group.results.sentence_errors
    if len(seeds) and all(seed in ours and seed in theirs for seed in seeds):
        a = [ours[seed][first.system] for seed in seeds]
        b = [theirs[seed][second.system] for seed in seeds]
        if all(np.array_equal(one.keys, other.keys) for one, other in zip(a, b, strict=True)):
            return Test(permutation_p_value(pooled_differences(a, b)), BY_SENTENCE)

    differences = first.by_seed[seeds] - second.by_seed[seeds]
    if len(seeds) < 2 or not differences.std():
        return Test()
    t = differences.mean() / differences.sem()
    return Test(2 * float(stdtr(len(seeds) - 1, -abs(t))), BY_SEED)
