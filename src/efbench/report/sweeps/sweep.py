"""Finding the sweeps among an experiment's runs."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from efbench.experiment.gaps import Gap
from efbench.experiment.settings import value_of, without
from efbench.report.entries import Entry, is_constant
from efbench.report.groups import Group, natural_order
from efbench.report.names import Names

Setting = tuple[str, ...]  # A value for each swept key.
Entries = dict[str, dict[Setting, Entry]]  # By system, and then by setting.

# Where the settings do not share their systems, those are compared under these names.
HEADLINE = "final system"
SWAPPED = "own system"

_LONG_FRACTION = re.compile(r"-?\d+\.\d{12,}(e-?\d+)?")
_PAPERS_SETTINGS = ("in_sample", "held_out", "thesis")  # They come first.


@dataclass(frozen=True, eq=False)
class Sweep:
    """Groups of runs that differ only in `keys`, whenever they were run. `shared` are their other overrides."""

    keys: tuple[str, ...]
    shared: dict[str, str]
    groups: dict[Setting, Group]
    gaps: list[Gap]

    @property
    def data_keys(self) -> tuple[str, ...]:
        """The keys that choose the dataset."""
        return tuple(key for key in self.keys if key.partition(".")[0] == "dataset")

    @property
    def measure(self) -> str:
        """The score that is compared."""
        return next(iter(self.groups.values())).results.measure

    @property
    def is_the_experiment_s_own(self) -> bool:
        """Whether the experiment's file names these keys."""
        return any(set(group.latest["swept"]) == set(self.keys) for group in self.groups.values())

    @cached_property
    def names(self) -> Names:
        """How its systems are printed."""
        return Names(frozenset(name for group in self.groups.values() for name in group.results.names.own))

    @property
    def systems(self) -> list[str]:
        """Those of any setting, the taggers first."""
        all_results = [group.results for group in self.groups.values()]
        taggers = [tagger for results in all_results for tagger in results.taggers]
        return list(dict.fromkeys([*taggers, *(system for results in all_results for system in results.systems)]))

    @cached_property
    def entries(self) -> Entries:
        """The rows of its comparison. Systems that take each other's place from setting to setting share a row."""
        entries: Entries = {system: {} for system in self.systems}
        for setting, group in self.groups.items():
            for system in group.results.systems:
                entries[system][setting] = Entry(group, system)
        headlines = {setting: Entry(group, group.results.headline) for setting, group in self.groups.items()}
        if all(len(entries[entry.system]) < len(self.groups) for entry in headlines.values()):
            entries = {name: row for name, row in entries.items() if not {*row.values()} <= {*headlines.values()}}
            entries[HEADLINE] = headlines

        partial = {name: row for name, row in entries.items() if len(row) < len(self.groups)}
        joined = {setting: entry for row in partial.values() for setting, entry in row.items()}
        if sum(map(len, partial.values())) == len(joined) == len(self.groups):
            entries = {name: row for name, row in entries.items() if name not in partial}
            entries[SWAPPED] = {setting: joined[setting] for setting in self.groups}
        return entries

    @cached_property
    def varying_entries(self) -> Entries:
        """The rows whose scores the settings change, or else that of the headline system."""
        changed = {name: row for name, row in self.entries.items() if not is_constant(list(row.values()))}
        return changed or {self.headline: self.entries[self.headline]}

    @property
    def headline(self) -> str:
        """The row of the main system, which all settings have."""
        candidates = [HEADLINE, *(group.results.headline for group in self.groups.values())]
        return next(name for name in candidates if len(self.entries.get(name, ())) == len(self.groups))

    def covers(self, other: Sweep) -> bool:
        """Whether the other sweep lies within this one."""
        return set(other.keys) <= set(self.keys) and set(other.groups.values()) <= set(self.groups.values())


def find_sweeps(groups: Sequence[Group], gaps: Sequence[Gap] = ()) -> list[Sweep]:
    """The sweeps among some groups. One that lies within another is not listed."""
    groups = [group for group in groups if not group.superseded]
    starts = {(tuple(run.record["sweep"]), group) for group in groups for run in group.runs if run.record["sweep"]}
    sweeps: list[Sweep] = []
    for keys, first in sorted(
        starts, key=lambda start: (-len(start[0]), start[0], natural_order(str(start[1].overrides)))
    ):
        if any(first in sweep.groups.values() and set(keys) == set(sweep.keys) for sweep in sweeps):
            continue
        sweep = _around(first, keys, groups, gaps)
        if len(sweep.groups) > 1 and not any(larger.covers(sweep) for larger in sweeps):
            sweeps.append(sweep)
    return sweeps


def label(setting: Setting) -> str:
    """A setting's values as one text."""
    return ", ".join(setting)


def as_number(value: str) -> float | None:
    """None for anything but a finite number."""
    try:
        number = float(value)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _around(first: Group, keys: tuple[str, ...], groups: Iterable[Group], gaps: Iterable[Gap]) -> Sweep:
    """A group belongs if all else is equal: either as it was typed, or as it was composed."""
    shared = _other_overrides(first.overrides, keys)
    fixed = _other_settings(first, keys)
    members = [
        group
        for group in groups
        if _other_settings(group, keys) == fixed
        or (group.latest["sweep"].keys() == set(keys) and _other_overrides(group.overrides, keys) == shared)
    ]
    if not any(key.startswith("dataset") for key in keys):
        checksum = first.record["data"]["corpus"]["checksum"]
        members = [group for group in members if group.record["data"]["corpus"]["checksum"] == checksum]
    members.sort(key=lambda group: group.latest["time"])
    by_setting = {tuple(_value(group, key) for key in keys): group for group in members}
    in_order = {setting: by_setting[setting] for setting in sorted(by_setting, key=_order)}
    missing = [gap for gap in gaps if _other_overrides(gap.overrides, keys) == shared]
    return Sweep(keys, shared, in_order, missing)


def _value(group: Group, key: str) -> str:
    """A dataset goes by its title, which also tells its settings apart. A search's draws lose their last digits."""
    if key == "dataset":
        return group.corpus
    value = value_of(group.latest, key)
    return f"{float(value):.6g}" if _LONG_FRACTION.fullmatch(value) else value


def _other_overrides(overrides: Mapping[str, str], keys: Sequence[str]) -> dict[str, str]:
    return {key: value for key, value in overrides.items() if key not in keys}


def _other_settings(group: Group, keys: Sequence[str]) -> Any:
    return repr(without(group.record["config"], [*keys, "seed"]))


def _order(setting: Setting) -> list[tuple[bool, float, str]]:
    order = []
    for value in setting:
        number = as_number(value)
        order.append((value not in _PAPERS_SETTINGS, math.inf if number is None else number, natural_order(value)))
    return order
