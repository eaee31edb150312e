"""All scores of an experiment in one tidy table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from efbench.errors import require
from efbench.experiment.settings import value_of
from efbench.experiment.store import SCORE_COLUMNS, RunStore, StoredRun, current_runs
from efbench.paths import checked_path


def load_scores(folder: str | Path) -> pd.DataFrame:
    """All scores of an experiment: a row per run, system and part, and a column for each key that varies.

    Scores are fractions. If some runs come from an archive and others do not, the column `committed` tells which.
    Runs whose name has since been given to other settings or data are left out.
    """
    runs = RunStore(checked_path(folder, "an experiment's folder")).runs()
    require(runs, f"There are no stored runs in {folder}.")
    return tidy_scores(runs)


def tidy_scores(runs: Sequence[StoredRun]) -> pd.DataFrame:
    """As `load_scores`, for these runs."""
    runs = current_runs(runs)
    keys = sorted({key for run in runs for key in [*run.record["overrides"], *run.record["sweep"]]})
    values = {key: [value_of(run.record, key) for run in runs] for key in keys}
    settings = pd.DataFrame({key: _typed(column) for key, column in values.items() if len(set(column)) > 1})
    differing = list(settings)
    settings.insert(0, "run", [run.record["id"] for run in runs])
    settings["seed"] = [run.record["config"]["seed"] for run in runs]
    is_committed = [run.archived is not None for run in runs]
    if len(set(is_committed)) > 1:
        settings["committed"] = is_committed

    scores = pd.DataFrame([row for run in runs for row in _rows(run)])
    scores = scores.dropna(axis=1, how="all")
    scores = scores.astype({name: "Int64" for name in scores if SCORE_COLUMNS.get(name) is int})
    return settings.sort_values([*differing, "seed"]).merge(scores, on="run")


def _typed(column: list[str]) -> pd.Series:
    texts = pd.Series(column)
    numbers = pd.to_numeric(texts, errors="coerce")
    return numbers if numbers.notna().all() else texts


def _rows(run: StoredRun) -> list[dict[str, Any]]:
    scored_part = "development" if run.on_development else "test"
    return [
        {"run": run.record["id"], **row, "part": scored_part if row["part"] == "test" else row["part"]}
        for row in run.scores
    ]
