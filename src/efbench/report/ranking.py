"""The systems of a run or a sweep in order of their scores."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from efbench.report.entries import Entry, Pair, PairTests, fair_means, have_unequal_seeds, is_constant
from efbench.report.groups import Group
from efbench.report.names import Names
from efbench.report.sweeps.sweep import Setting, Sweep, label
from efbench.report.verdicts import Verdict

ANY = "any"
BEST = "*"

# A system's entries by the values of the keys that choose no data, and then by dataset.
_Rows = dict[Setting, dict[str, list[Entry]]]


@dataclass(frozen=True, eq=False)
class Contender:
    """A system under one setting, with its entries on each dataset.

    A key that does not change its scores has the value `ANY`, and the entries of all that key's values.
    """

    system: str
    setting: Mapping[str, str]
    entries: Mapping[str, Sequence[Entry]]

    @property
    def label(self) -> Setting:
        """Its row in a table."""
        return (self.system, *self.setting.values())

    @property
    def role(self) -> str:
        """`tagger`, `combiner`, or `system` in a study."""
        results = next(iter(self.entries.values()))[0].group.results
        if self.system in results.taggers:
            return "tagger"
        return "combiner" if self.system in results.combiners else "system"

    def on(self, dataset: str) -> Entry:
        """Of its entries on a dataset, the one with the most seeds."""
        return max(self.entries[dataset], key=lambda entry: len(entry.by_seed))

    def against(self, other: Contender, dataset: str) -> Pair:
        """An entry of each to test, from the same runs where they have any in common."""
        together = ((a, b) for a in self.entries[dataset] for b in other.entries[dataset] if a.group is b.group)
        return next(together, (self.on(dataset), other.on(dataset)))

    def is_called(self, words: str) -> bool:
        """Whether it fits a system's id, or `*`, followed by settings such as `protocol=held_out`."""
        system = " ".join(word for word in words.split() if "=" not in word)
        wanted = (word.partition("=") for word in words.split() if "=" in word)
        return system in (BEST, self.system) and all(self.setting.get(k) in (value, ANY) for k, _, value in wanted)


class Ranking:
    """The contenders of a group or a sweep. Over several datasets, they are ranked by their mean.

    `compared` names the two whose difference answers the experiment's question; see `Question`.
    """

    def __init__(self, subject: Group | Sweep, compared: Sequence[str] = ()) -> None:
        self.sweep = subject if isinstance(subject, Sweep) else Sweep((), {}, {(): subject}, [])
        self.keys = [key for key in self.sweep.keys if key not in self.sweep.data_keys]
        self.contenders = _contenders(self.sweep, self.keys)
        self.datasets = list(max(self.contenders, key=lambda contender: len(contender.entries)).entries)
        complete = [contender for contender in self.contenders if contender.entries.keys() >= set(self.datasets)]
        means = [fair_means([contender.on(dataset) for contender in complete]) for dataset in self.datasets]
        self.scores = {
            c: float(np.mean([m[c.on(d)] for m, d in zip(means, self.datasets, strict=True)])) for c in complete
        }
        self.ranked = sorted(complete, key=lambda contender: -round(self.scores[contender], 9))
        self.has_unequal_seeds = any(map(have_unequal_seeds, means))
        self._compared = compared

    @property
    def names(self) -> Names:
        """How its systems are printed."""
        return self.sweep.names

    @property
    def winners(self) -> list[Contender]:
        """The first, and any with the same score."""
        best = self.scores[self.ranked[0]]
        return [contender for contender in self.ranked if math.isclose(self.scores[contender], best, rel_tol=1e-12)]

    def best_of(self, role: str) -> Contender | None:
        """The best tagger or combiner."""
        return next((contender for contender in self.ranked if contender.role == role), None)

    @cached_property
    def main_pair(self) -> tuple[Contender, Contender] | None:
        """The two that the experiment compares, or the best combiner and the best tagger, or the first two."""
        if len(self._compared) == 2:
            second = next((c for c in self.ranked if c.is_called(self._compared[1])), None)
            first = next((c for c in self.ranked if c is not second and c.is_called(self._compared[0])), None)
            if first and second:
                return first, second
        if (combiner := self.best_of("combiner")) and (tagger := self.best_of("tagger")):
            return combiner, tagger
        return (self.ranked[0], self.ranked[1]) if len(self.ranked) > 1 else None

    @cached_property
    def contests(self) -> list[Contest]:
        """The rivalries in a sweep's table: on each dataset among all, or else among each system's settings."""
        if self.sweep.data_keys:
            datasets = dict.fromkeys(dataset for contender in self.contenders for dataset in contender.entries)
            return [Contest.among([c for c in self.contenders if d in c.entries], d) for d in datasets]
        rows = (list(row.values()) for row in self.sweep.varying_entries.values())
        return [Contest.of(rivals) for rivals in rows if len(rivals) > 1]

    @cached_property
    def tests(self) -> PairTests:
        """All tests that the tables and the verdict on these runs show."""
        pairs = [(self.ranked[0], other) for other in self.ranked[1:]]
        pairs += [self.main_pair] if self.main_pair else []
        of_ranking = [first.against(second, dataset) for first, second in pairs for dataset in self.datasets]
        return PairTests([*of_ranking, *(pair for contest in self.contests for pair in contest.pairs.values())])

    def verdicts(self, first: Contender, second: Contender) -> list[Verdict]:
        """The verdict on a pair, for each dataset."""
        return [self.tests.on(*first.against(second, dataset)) for dataset in self.datasets]

    def n_significant_wins(self, first: Contender, second: Contender) -> int:
        """On how many datasets the first is significantly better."""
        pairs = (first.against(second, dataset) for dataset in self.datasets)
        return sum(self.tests.on(a, b).is_significant and a.mean > b.mean for a, b in pairs)


@dataclass(frozen=True)
class Contest:
    """The best of some rival entries, and for each other one the pair that tests it against the best."""

    best: set[Entry]
    pairs: dict[Entry, Pair]

    @classmethod
    def of(cls, rivals: Sequence[Entry]) -> Contest:
        """A lone entry is not the best of anything."""
        means = fair_means(rivals)
        winner = max(rivals, key=means.__getitem__)
        best = {entry for entry in rivals if math.isclose(means[entry], means[winner], rel_tol=1e-12)}
        return cls(
            best if len(rivals) > 1 else set(), {entry: (entry, winner) for entry in rivals if entry not in best}
        )

    @classmethod
    def among(cls, contenders: Sequence[Contender], dataset: str) -> Contest:
        """With the same pairs as the ranking tests."""
        of_entry = {contender.on(dataset): contender for contender in contenders}
        contest = cls.of(list(of_entry))
        pairs = {entry: of_entry[entry].against(of_entry[best], dataset) for entry, best in contest.pairs.values()}
        return cls(contest.best, pairs)


def _contenders(sweep: Sweep, keys: Sequence[str]) -> list[Contender]:
    """In the order of the systems, the taggers first."""
    rows: dict[str, _Rows] = {system: {} for system in sweep.systems}
    for setting, group in sweep.groups.items():
        values = dict(zip(sweep.keys, setting, strict=True))
        dataset = label(tuple(values[key] for key in sweep.data_keys))
        for system in group.results.systems:
            rows[system].setdefault(tuple(values[key] for key in keys), {})[dataset] = [Entry(group, system)]
    contenders = []
    for system, own in rows.items():
        for places in [range(len(keys)), *([place] for place in range(len(keys)))]:
            own = _merged(own, places)
        contenders += [Contender(system, dict(zip(keys, values, strict=True)), row) for values, row in own.items()]
    return contenders


def _merged(rows: _Rows, places: Iterable[int]) -> _Rows:
    """The rows with `ANY` for the keys in these places, if those keys are seen to change nothing."""
    places = {place for place in places if len({values[place] for values in rows}) > 1}
    merged: _Rows = {}
    for values, row in rows.items():
        together = merged.setdefault(tuple(ANY if p in places else value for p, value in enumerate(values)), {})
        for dataset, entries in row.items():
            together.setdefault(dataset, []).extend(entries)
    joined = [entries for row in merged.values() for entries in row.values() if len(entries) > 1]
    return merged if len(merged) < len(rows) and joined and all(map(is_constant, joined)) else rows
