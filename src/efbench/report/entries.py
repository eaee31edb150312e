"""A system's scores under one setting, and the verdicts on pairs of such entries."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from efbench.report.groups import Group
from efbench.report.verdicts import Evidence, Verdict, Verdicts


@dataclass(frozen=True)
class Entry:
    """One system in one group of runs."""

    group: Group
    system: str

    @property
    def evidence(self) -> Evidence:
        """What it brings to a paired test."""
        return self.group.results.evidence[self.system]

    @property
    def by_seed(self) -> pd.Series:
        """Its score under each seed, in percent."""
        return self.evidence.scores

    @cached_property
    def mean(self) -> float:
        """The mean over the seeds."""
        return float(self.by_seed.mean())

    @cached_property
    def spread(self) -> float:
        """The standard deviation over the seeds."""
        return float(self.by_seed.std())


Pair = tuple[Entry, Entry]


class PairTests:
    """The verdicts on some pairs of entries.

    Two systems of one group get that group's verdict, so a page never has two for them. The pairs from different
    groups are one further family of tests.
    """

    def __init__(self, pairs: Iterable[Pair]) -> None:
        across = [(first, second) for first, second in pairs if first.group is not second.group]
        self._across = Verdicts.of(across, {entry: entry.evidence for pair in across for entry in pair})

    def on(self, first: Entry, second: Entry) -> Verdict:
        """The verdict on a pair."""
        if first.group is second.group:
            return first.group.results.verdicts.on(first.system, second.system)
        return self._across.on(first, second)


def fair_means(rivals: Sequence[Entry]) -> dict[Entry, float]:
    """Their means on the seeds that they share, if any: a setting must not win because its seeds drew easier tests."""
    shared = set.intersection(*({*entry.group.results.seeds} for entry in rivals))
    return {
        entry: entry.mean if len(shared) in (0, len(entry.by_seed)) else float(entry.by_seed[sorted(shared)].mean())
        for entry in rivals
    }


def have_unequal_seeds(entries: Iterable[Entry]) -> bool:
    """Whether some were run with other seeds than the rest."""
    return len({tuple(entry.group.results.seeds) for entry in entries}) > 1


def is_constant(entries: Sequence[Entry]) -> bool:
    """Whether several entries have the same scores, on the seeds that they have in common."""
    by_seed: dict[int, list[float]] = {}
    for entry in entries:
        for seed, score in entry.by_seed.items():
            by_seed.setdefault(seed, []).append(score)
    return max(map(len, by_seed.values())) > 1 and all(len(set(scores)) == 1 for scores in by_seed.values())
