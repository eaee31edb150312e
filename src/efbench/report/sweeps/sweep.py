"""Finding the sweeps among an experiment's runs."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from efbench.experiment.gaps import Gap
from efbench.experiment.settings import value_of, without
from efbench.report.groups import Group, natural_order

Setting = tuple[str, ...]  # A value for each swept key.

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
        return tuple(key for key in self.keys if key.partition(".")[0] == "dataset")

    @property
    def measure(self) -> str:
        return next(iter(self.groups.values())).results.measure

    @property
    def is_the_experiment_s_own(self) -> bool:
        return any(set(group.latest["swept"]) == set(self.keys) for group in self.groups.values())

    def covers(self, other: Sweep) -> bool:
        return set(other.keys) <= set(self.keys) and set(other.groups.values()) <= set(self.groups.values())


def find_sweeps(groups: Sequence[Group], gaps: Sequence[Gap] = ()) -> list[Sweep]:
    """A sweep that lies within another is not listed."""
    groups = [group for group in groups if not group.superseded]
    starts = {(tuple(run.record["sweep"]), group) for group in groups for run in group.runs if run.record["sweep"]}
    sweeps: list[Sweep] = []
    for keys, first in sorted(starts, key=lambda start: (-len(start[0]), start[0], start[1].folder)):
        if any(first in sweep.groups.values() and set(keys) == set(sweep.keys) for sweep in sweeps):
            continue
        sweep = _around(first, keys, groups, gaps)
        if len(sweep.groups) > 1 and not any(larger.covers(sweep) for larger in sweeps):
            sweeps.append(sweep)
    return sweeps


def as_number(value: str) -> float | None:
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
