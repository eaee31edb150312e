"""Keeping an experiment's runs in one file, and finding which of their figures have moved since."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from efbench.experiment.store import RunStore, StoredRun, current_runs

_NOT_FIGURES = ("system", "role", "part", "fit_seconds", "predict_seconds")
# Counts of trust are rounded sums of floats, whose last digit may differ between machines.
_TOLERANCE = 1e-4


class Moved(NamedTuple):
    """A score that differs. It is None where the run lacks it."""

    system: str
    part: str
    score: str
    before: float | None
    after: float | None


def moved_scores(before: StoredRun, after: StoredRun) -> list[Moved]:
    old = _scores(before)
    new = _scores(after)
    return [
        Moved(*place, old.get(place), new.get(place))
        for place in old | new
        if not _alike(old.get(place), new.get(place), 1e-12)
    ]


def moved_counts(before: StoredRun, after: StoredRun) -> list[str]:
    """The names of the other tables of counts that differ. One that is new has not moved."""
    names = [name for name in before.columns if name != "scores"]
    return [name for name in names if not _alike(before.columns[name], after.columns.get(name), _TOLERANCE)]


def update_archive(folder: Path) -> list[StoredRun]:
    """Archive the current runs. One whose figures have not moved stays as it was, with its date and its timings."""
    store = RunStore(folder)
    archived = {run.record["id"]: run for run in store.archived()}
    runs = []
    for run in current_runs(store.runs()):
        earlier = archived.get(run.record["id"])
        runs.append(earlier if earlier and _says_the_same(earlier, run) else run)
    store.write_archive(runs)
    return runs


def _says_the_same(earlier: StoredRun, run: StoredRun) -> bool:
    in_same_sweep = run.record["sweep"].keys() <= earlier.record["sweep"].keys()
    same_tables = earlier.columns.keys() == run.columns.keys()
    return in_same_sweep and same_tables and not moved_scores(earlier, run) and not moved_counts(earlier, run)


def _scores(run: StoredRun) -> dict[tuple[str, str, str], float]:
    return {
        (row["system"], row["part"], name): value
        for row in run.scores
        for name, value in row.items()
        if name not in _NOT_FIGURES and value is not None
    }


def _alike(old: Any, new: Any, tolerance: float) -> bool:
    if old == new:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_alike(value, new.get(name), tolerance) for name, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(_alike(a, b, tolerance) for a, b in zip(old, new, strict=True))
    return isinstance(old, float) and isinstance(new, float) and math.isclose(old, new, rel_tol=tolerance)
