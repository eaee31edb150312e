"""Runs that differ in nothing but the seed: the only ones that are ever averaged."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from efbench.evaluation.scored import Record
from efbench.experiment.gaps import Gap
from efbench.experiment.store import StoredRun
from efbench.runtime.digest import digest

LONGEST_FOLDER_NAME = 80
_HEADLINE_COMBINERS = ("boosted_forest", "sogaard_best", "ensemble_forest")


class Results:
    """The counts of one or more seeds, as data frames with a `seed` column."""

    def __init__(self, counts: Mapping[int, Mapping[str, list[Record]]]) -> None:
        self._counts, self.seeds = counts, sorted(counts)
        roles = {row["system"]: row["role"] for row in counts[self.seeds[0]]["scores"] if row["accuracy"] is not None}
        self.systems = list(roles)
        self.taggers = [system for system, role in roles.items() if role == "tagger"]
        self.combiners = [system for system, role in roles.items() if role == "combiner"]

    def frame(self, name: str, **wanted: Any) -> pd.DataFrame:
        """The records of that name whose fields have the wanted values."""
        rows = [{**row, "seed": seed} for seed in self.seeds for row in self._counts[seed].get(name, [])]
        return pd.DataFrame([row for row in rows if wanted.items() <= row.items()])

    def percent(self, column: str = "accuracy", part: str = "test") -> pd.DataFrame:
        """A column of scores.csv as systems by seeds."""
        scores = self.frame("scores", part=part).pivot(index="system", columns="seed", values=column)
        return 100 * scores.loc[self.systems].astype(float).rename_axis("System")

    @property
    def headline(self) -> str:
        """The system that tables about a single one show."""
        return next((name for name in _HEADLINE_COMBINERS if name in self.combiners), self.systems[-1])

    @property
    def main_systems(self) -> list[str]:
        """Few enough for a figure: up to six of the best taggers, and the headline system."""
        best = self.percent().loc[self.taggers].mean(axis=1).nlargest(6).index
        return list(dict.fromkeys([*(tagger for tagger in self.taggers if tagger in best), self.headline]))


@dataclass(frozen=True, eq=False)
class Group:
    """A group is `superseded` once the same overrides have been run with other code, data or config files."""

    runs: list[StoredRun]
    results: Results
    gaps: list[Gap]
    superseded: bool

    @property
    def record(self) -> dict[str, Any]:
        return self.runs[0].record

    @property
    def overrides(self) -> dict[str, str]:
        return self.record["overrides"]

    @property
    def folder(self) -> str:
        earlier = {"earlier": self.record["group"]} if self.superseded else {}
        return folder_name({**self.overrides, **earlier})

    @property
    def heading(self) -> str:
        return heading(self.overrides) + (f" (earlier code or data, {self.record['group']})" * self.superseded)

    @property
    def seeds(self) -> str:
        seeds = self.results.seeds
        return f"seed {seeds[0]}" if len(seeds) == 1 else f"mean of seeds {', '.join(map(str, seeds))}"

    @property
    def about(self) -> str:
        title = self.record["data"]["title"]
        return f"Data: {title}; protocol {protocol_name(self.record)}; {self.seeds}.{gap_note(self.gaps)}"


def group_runs(runs: Iterable[StoredRun], gaps: Iterable[Gap] = ()) -> list[Group]:
    """The experiment's own group first, and superseded ones last."""
    members: dict[str, list[StoredRun]] = {}
    for run in runs:
        members.setdefault(run.record["group"], []).append(run)
    groups: list[Group] = []
    for together in sorted(members.values(), key=lambda runs: max(run.record["time"] for run in runs), reverse=True):
        # Two spellings of the same overrides make one group, named after the shorter.
        together.sort(key=lambda run: (len(run.record["overrides"]), run.record["config"]["seed"]))
        results = Results({run.record["config"]["seed"]: run.counts for run in together})
        overrides = together[0].record["overrides"]
        superseded = any(group.overrides == overrides for group in groups)
        missing = [gap for gap in gaps if gap.overrides == overrides and gap.seed not in results.seeds]
        groups.append(Group(together, results, [] if superseded else missing, superseded))
    return sorted(groups, key=lambda group: (group.superseded, _in_natural_order(group.folder)))


def protocol_name(record: Mapping[str, Any]) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", record["config"]["protocol"]["_target_"].rpartition(".")[2]).lower()


def heading(overrides: Mapping[str, str]) -> str:
    return " ".join(f"{key}={value}" for key, value in overrides.items()) or "The experiment's own settings"


def folder_name(overrides: Mapping[str, str]) -> str:
    """Readable, safe on any file system, and different for different overrides."""
    name = ",".join(f"{key}={value.strip('[]').replace(',', '+')}" for key, value in overrides.items())
    safe = re.sub(r"[^A-Za-z0-9_=,.+-]+", "_", name)[:LONGEST_FOLDER_NAME]
    return safe if safe == name == name.lower() else f"{safe}-{digest(dict(overrides))[:6]}"


def gap_note(gaps: Iterable[Gap]) -> str:
    missing = [f"{heading({**gap.overrides, 'seed': str(gap.seed)})} ({gap.cause.rstrip('.')})" for gap in gaps]
    return f" INCOMPLETE, missing: {'; '.join(missing)}." if missing else ""


def _in_natural_order(text: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(12), text)
