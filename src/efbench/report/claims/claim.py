"""A claim, the runs that test it, and the verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from efbench.report.groups import Group
from efbench.report.results import Results
from efbench.report.verdicts import SIGNIFICANT as SIGNIFICANT

NEARLY = 0.8  # A published gain holds if ours is this share of it or more.


class Verdict(StrEnum):
    """How far our runs bear a claim out."""

    HOLDS = "holds"
    PARTLY = "partly"
    FAILS = "does not hold"
    OPEN = "open"
    UNTESTED = "not run"


class Finding(NamedTuple):
    """Our figures for a claim, and the verdict that follows from them."""

    ours: str
    verdict: Verdict

    @classmethod
    def of(cls, ours: str, *conditions: bool) -> "Finding":
        """A claim holds if all its conditions do, and partly if some do."""
        if all(conditions):
            return cls(ours, Verdict.HOLDS)
        return cls(ours, Verdict.PARTLY if any(conditions) else Verdict.FAILS)


class Study:
    """One experiment's current runs. Like any missing system or count, missing settings raise KeyError."""

    def __init__(self, groups: Sequence[Group]) -> None:
        current = [group for group in groups if not group.superseded]
        self._results = {frozenset(group.overrides.items()): group.results for group in current}

    @property
    def own(self) -> Results:
        """The runs with the experiment's own settings."""
        return self._results[frozenset()]

    def at(self, key: str, value: object) -> Results:
        """The runs that override this key alone."""
        return self._results[frozenset({(key, str(value))})]


Check = Callable[[Study], Finding]


class Claim(NamedTuple):
    """A paper's claim with its place and its published figure, and the check that tests it on an experiment."""

    text: str
    where: str
    published: str
    experiment: str
    check: Check

    def judge(self, study: Study) -> Finding:
        """The finding from an experiment's runs."""
        try:
            return self.check(study)
        except KeyError:
            return Finding("", Verdict.UNTESTED)


@dataclass(frozen=True)
class Paper:
    """A paper and its claims. `caveat` says how our set-up differs."""

    title: str
    caveat: str
    claims: list[Claim] = field(default_factory=list)

    def claim(self, text: str, where: str, published: str, experiment: str) -> Callable[[Check], Check]:
        """Add a claim, which the decorated function tests on that experiment."""

        def add(check: Check) -> Check:
            self.claims.append(Claim(text, where, published, experiment, check))
            return check

        return add


def p_value(results: Results, system: str) -> float:
    """Against the best tagger, as the experiment's own tables give it."""
    return results.verdicts.on(system, results.best_tagger).p
