"""`efbench verify`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.errors import EfbenchError, require

if TYPE_CHECKING:
    from hydra._internal.hydra import Hydra

    from efbench.experiment.store import StoredRun


@click.command()
@click.argument("folder", type=Path, default=Path("results"), help="An experiment's folder, or the folder of all.")
@o.jobs
@o.config_dir
def verify(folder: Path, jobs: int, config_dir: Path | None) -> None:
    """Run the archived runs again, and list the figures that moved. The archives stay as they are."""
    from efbench.config.compose import explained, start_hydra
    from efbench.experiment.archive import changes
    from efbench.experiment.store import RunStore, experiment_folders, has_runs

    folders = [folder] if has_runs(folder) else experiment_folders(folder)
    archives = {experiment: runs for experiment in folders if (runs := RunStore(experiment).archived())}
    require(archives, f"There are no archived runs in {folder}. `efbench report --archive` makes them.")
    hydra = start_hydra(config_dir)
    unconfirmed = []
    for experiment, runs in archives.items():
        lines = []
        for run in sorted(runs, key=_command):
            try:
                with working(), explained(config_dir):
                    found = changes(run, _again(hydra, experiment.resolve(), run, jobs))
            except EfbenchError as error:
                found = [f"Cannot be run: {error}"]
            if found:
                lines += [f"  {_command(run)}", *(f"    {line}" for line in found)]
        verdict = "NOT the same" if lines else "the same figures"
        print("\n".join([f"{experiment.name}, {len(runs)} run{'s' * (len(runs) > 1)}: {verdict}", *lines]), flush=True)
        unconfirmed += [experiment.name] if lines else []
    if unconfirmed:
        advice = "To keep the new figures: efbench report --archive FOLDER"
        raise EfbenchError(f"Not confirmed: {', '.join(unconfirmed)}. {advice}")


def _command(run: "StoredRun") -> str:
    overrides = {**run.record["overrides"], "seed": run.record["config"]["seed"]}
    return " ".join(f"{key}={value}" for key, value in overrides.items())


def _again(hydra: "Hydra", folder: Path, run: "StoredRun", jobs: int) -> "StoredRun":
    from efbench.config.compose import as_hydra_reads, quoted
    from efbench.config.job import UNNAMED
    from efbench.config.launch import Launch
    from efbench.experiment.store import StoredRun

    record = run.record
    arguments = [] if folder.name == UNNAMED else [f"+experiment={folder.name}"]
    arguments += as_hydra_reads(record["arguments"], multirun=False)
    arguments += [f"seed={record['config']['seed']}", f"results_dir={quoted(str(folder.parent))}", f"jobs={jobs}"]
    finished = Launch(hydra, arguments).run_once(record["sweep"])
    return StoredRun.open(folder / "runs" / str(finished.run_id))
