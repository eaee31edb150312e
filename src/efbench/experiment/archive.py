"""Keeping an experiment's runs in one file, and finding which of their figures have moved since."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from efbench.corpus.layer_names import LEMMA, layer_of
from efbench.evaluation.scored import Record
from efbench.experiment.store import COUNTS_BY_VALUE, Columns, RunStore, StoredRun, current_runs

_NOT_FIGURES = ("system", "role", "part", "fit_seconds", "predict_seconds")
# Counts of confidence are rounded sums of floats, whose last digit may differ between machines.
_TOLERANCE = 1e-4


def changes(before: StoredRun, after: StoredRun) -> list[str]:
    """A line for each system and part whose scores moved, and one for any other counts that did. Timings may."""
    lines = []
    if before.record["id"] != after.record["id"]:
        lines.append(f"Its settings or data have changed: run {before.record['id']} is now {after.record['id']}.")
    old = _scores(before)
    new = _scores(after)
    for system, part in old | new:
        if moved := _moved(old.get((system, part), {}), new.get((system, part), {})):
            lines.append(f"{system}, {part}: {', '.join(moved)}")
    # A kind of count that is new has not moved.
    kinds = [name for name in before.columns if name != "scores"]
    if moved := [name for name in kinds if not _alike(_counted(before.columns[name]), after.columns.get(name))]:
        lines.append(f"Other counts: {', '.join(moved)}")
    return lines


def update_archive(folder: Path) -> list[StoredRun]:
    """Archive the current runs. One whose figures have not moved stays as it was, with its date and its timings."""
    store = RunStore(folder)
    archived = {run.record["id"]: run for run in store.archived()}
    runs = []
    for run in map(_without_lemmas, current_runs(store.runs())):
        earlier = archived.get(run.record["id"])
        runs.append(earlier if earlier and _says_the_same(earlier, run) else run)
    store.write_archive(runs)
    return runs


def _without_lemmas(run: StoredRun) -> StoredRun:
    """Version 0.2 counted each lemma as it does a tag."""
    if layer_of(str(run.record["config"]["dataset"].get("column"))) != LEMMA:
        return run
    return replace(run, archived={name: table for name, table in run.columns.items() if name not in COUNTS_BY_VALUE})


def _counted(table: Columns) -> Columns:
    """A p-value is no count: it follows from the others, by the test that the archiving release used."""
    return {name: column for name, column in table.items() if name != "p"}


def _says_the_same(earlier: StoredRun, run: StoredRun) -> bool:
    in_same_sweep = run.record["sweep"].keys() <= earlier.record["sweep"].keys()
    same_tables = earlier.columns.keys() == run.columns.keys()
    return in_same_sweep and same_tables and not changes(earlier, run)


def _scores(run: StoredRun) -> dict[tuple[str, str], Record]:
    return {(row["system"], row["part"]): row for row in run.scores}


def _moved(old: Record, new: Record) -> list[str]:
    names = [name for name in old | new if name not in _NOT_FIGURES and old.get(name) != new.get(name)]
    return [f"{name} {_shown(old.get(name))} -> {_shown(new.get(name))}" for name in names]


def _shown(score: float | None) -> str:
    if score is None:
        return "none"
    return f"{100 * score:.3f}" if isinstance(score, float) else str(score)


def _alike(old: Any, new: Any) -> bool:
    if old == new:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_alike(value, new.get(name)) for name, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_alike, old, new))
    return isinstance(old, float) and isinstance(new, float) and math.isclose(old, new, rel_tol=_TOLERANCE)
