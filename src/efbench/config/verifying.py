"""`verify`: running archived runs again, to see whether their figures still hold."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from efbench.config.compose import as_hydra_reads, explained, quoted, start_hydra
from efbench.config.hydra_internals import Hydra
from efbench.config.job import UNNAMED
from efbench.config.launch import Launch
from efbench.display import html_table
from efbench.errors import EfbenchError, require
from efbench.experiment.archive import changes
from efbench.experiment.store import RunStore, StoredRun, experiment_folders, has_runs
from efbench.runtime.progress import stage

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Verification:
    """What `verify` found.

    Attributes:
        n_runs: The number of archived runs of each experiment.
        moved: For each experiment and each of its runs that differs now, a line per difference.
    """

    n_runs: dict[str, int]
    moved: dict[str, dict[str, list[str]]]

    @property
    def unconfirmed(self) -> list[str]:
        """The experiments in which a figure has moved, or a run could not be repeated."""
        return [experiment for experiment, runs in self.moved.items() if runs]

    def __str__(self) -> str:
        lines = []
        for experiment, n_runs in self.n_runs.items():
            lines.append(f"{experiment}, {n_runs} run{'s' * (n_runs > 1)}: {self._verdict(experiment)}")
            for run, differences in self.moved[experiment].items():
                lines += [f"  {run}", *(f"    {line}" for line in differences)]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"Verification({len(self.n_runs) - len(self.unconfirmed)} of {len(self.n_runs)} experiments confirmed)"

    def _repr_html_(self) -> str:
        rows = [(experiment, n_runs, self._verdict(experiment)) for experiment, n_runs in self.n_runs.items()]
        return html_table("Archived runs, run again", rows, ["Experiment", "Runs", "Result"])

    def _verdict(self, experiment: str) -> str:
        return "NOT the same" if self.moved[experiment] else "the same figures"


def verify(
    folder: str | os.PathLike[str] = "results", *, jobs: int = -1, config_dir: str | os.PathLike[str] | None = None
) -> Verification:
    """Run the archived runs again and list the figures that moved, as `efbench verify` does. The archives stay.

    Args:
        folder: An experiment's folder, or the folder of all.
        jobs: The number of processes, or -1 for one per core.
        config_dir: A folder of your own options, which come before ours.
    """
    require(isinstance(folder, str | os.PathLike), f"folder must be a path, not {folder!r}.")
    root = Path(folder)
    own_configs = None if config_dir is None else Path(config_dir)
    folders = [root] if has_runs(root) else experiment_folders(root)
    archives = {experiment.resolve(): runs for experiment in folders if (runs := RunStore(experiment).archived())}
    require(archives, f"There are no archived runs in {root}. `efbench report --archive` makes them.")
    hydra = start_hydra(own_configs)
    moved: dict[str, dict[str, list[str]]] = {experiment.name: {} for experiment in archives}
    with stage("Verifying", sum(map(len, archives.values()))) as advance:
        for experiment, runs in archives.items():
            for run in sorted(runs, key=_command):
                log.debug("Verifying %s %s", experiment.name, _command(run))
                try:
                    with explained(own_configs):
                        found = changes(run, _again(hydra, experiment, run, jobs))
                except EfbenchError as error:
                    found = [f"Cannot be run: {error}"]
                if found:
                    moved[experiment.name][_command(run)] = found
                advance()
    return Verification({experiment.name: len(runs) for experiment, runs in archives.items()}, moved)


def _command(run: StoredRun) -> str:
    overrides = {**run.record["overrides"], "seed": run.record["config"]["seed"]}
    return " ".join(f"{key}={value}" for key, value in overrides.items())


def _again(hydra: Hydra, folder: Path, run: StoredRun, jobs: int) -> StoredRun:
    record = run.record
    arguments = [] if folder.name == UNNAMED else [f"+experiment={folder.name}"]
    arguments += as_hydra_reads(record["arguments"], multirun=False)
    arguments += [f"seed={record['config']['seed']}", f"results_dir={quoted(str(folder.parent))}", f"jobs={jobs}"]
    finished = Launch(hydra, arguments).run_once(record["sweep"])
    return StoredRun.open(folder / "runs" / str(finished.run_id))
