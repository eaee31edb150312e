"""`run`: from overrides to stored runs and their report."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from efbench.config.compose import CONFIG_NAME, explained
from efbench.config.job import Finished
from efbench.config.launch import Launch
from efbench.display import html_table
from efbench.errors import EfbenchError, InputError, require
from efbench.experiment.store import RunStore, StoredRun
from efbench.runtime.processes import warm_up
from efbench.runtime.progress import stage

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class RunResult:
    """What `run` gives: the runs of one call, and where their report is.

    Attributes:
        folder: The experiment's folder, which holds `tables/`, `figures/` and `scores.csv`.
        report: The page `report.html`; None if no job got as far as making the folder.
        runs: The stored runs of this call.
        summary: The tables and the verdict that the command prints.
        jobs: How each job ended.
    """

    folder: Path
    report: Path | None
    runs: list[StoredRun]
    summary: str
    jobs: list[Finished]

    def to_frame(self) -> pd.DataFrame:
        """The scores of this call, with a row per run, system and part. They are fractions."""
        from efbench.experiment.scores import tidy_scores

        require(self.runs, "No job has finished, so there are no scores.")
        return tidy_scores(self.runs)

    def check(self) -> None:
        """Raise an error if any job failed."""
        if failed := [job for job in self.jobs if job.error]:
            kind = InputError if all(job.bad_input for job in self.jobs) else EfbenchError
            raise kind(f"{len(failed)} of {len(self.jobs)} jobs failed. {failed[0].error}")

    def __repr__(self) -> str:
        return f"RunResult({len(self.runs)} run{'s' * (len(self.runs) != 1)} in {self.folder})"

    def _repr_html_(self) -> str:
        systems = list(dict.fromkeys(system for run in self.runs for system in run.accuracies()))
        rows = []
        for run in self.runs:
            settings = {**run.record["sweep"], "seed": run.record["config"]["seed"]}
            scores = {system: f"{100 * score:.2f}" for system, score in run.accuracies().items()}
            name = " ".join(f"{key}={value}" for key, value in settings.items())
            rows.append([name, *(scores.get(system, "") for system in systems)])
        return html_table(f"Scores in percent. The report is {self.report}.", rows, ["Run", *systems])


def run(
    *overrides: str,
    multirun: bool = False,
    config_dir: str | os.PathLike[str] | None = None,
    config_name: str = CONFIG_NAME,
    check: bool = True,
) -> RunResult:
    """Run an experiment or a sweep, store its runs, and write its report, as `efbench run` does.

    Args:
        overrides: Hydra overrides, such as `"+experiment=sample"` or `"taggers=[hmm,perceptron]"`.
        multirun: Whether to sweep over values that are parted by commas.
        config_dir: A folder of your own options and configs, which come before ours.
        config_name: The config to start from.
        check: Whether to raise an error if a job of a sweep failed. The other jobs finish in any case.
    """
    own_configs = None if config_dir is None else Path(config_dir)
    with explained(own_configs), stage("Running"):
        launch = Launch.of(overrides, multirun, own_configs, config_name)
        jobs = launch.run_sweep() if launch.is_sweep else [launch.run_once()]
        result = _reported(jobs, own_configs, launch.is_search)
    if check:
        result.check()
    return result


def _reported(jobs: list[Finished], config_dir: Path | None, is_search: bool) -> RunResult:
    require(jobs, "The sweep has no jobs.")
    folder = Path(jobs[0].folder)
    if not folder.is_dir():
        return RunResult(folder, None, [], "", jobs)
    # A worker loads the report's libraries while this process does.
    warm_up(jobs[0].processes, "efbench.report.writer", "matplotlib.figure")
    from efbench.report.contents import Contents
    from efbench.report.summary import summarise
    from efbench.report.writer import write_contents

    run_ids = dict.fromkeys(job.run_id for job in jobs if job.run_id)
    runs = [StoredRun.open(folder / "runs" / run_id) for run_id in run_ids]
    contents = Contents.read(folder, config_dir, run_ids)
    page = write_contents(contents, folder, jobs=jobs[0].processes)
    summary = summarise(contents)
    summary += f"\nTables: {folder / 'tables'}\nScores: {folder / 'scores.csv'}\nReport: {page}\n"
    if is_search and runs:
        summary += _best_trial(runs[0], RunStore(folder))
    return RunResult(folder, page, runs, summary, jobs)


def _best_trial(trial: StoredRun, store: RunStore) -> str:
    """Of all trials of this search, also those from before it was resumed."""

    def search_of(run: StoredRun) -> object:
        searched = run.record["sweep"].keys()
        others = {key: value for key, value in run.record["overrides"].items() if key not in searched}
        return set(searched), others, run.record["config"]["seed"], run.record["data"]["test"]["checksum"]

    trials = [run for run in store.runs() if search_of(run) == search_of(trial)]
    best = max(trials, key=lambda run: list(run.accuracies().values())[-1])
    system, score = list(best.accuracies().items())[-1]
    chosen = shlex.join(f"{key}={value}" for key, value in best.record["sweep"].items())
    return (
        f"\nBest on the development part, with {100 * score:.2f} for {system}: {chosen}\n"
        "To score it on the test part, run it once without the sweeper.\n"
    )
