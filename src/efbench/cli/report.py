"""`efbench report`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from efbench.cli.config.catalogue import questions
from efbench.cli.console import working
from efbench.cli.options import ConfigDir
from efbench.errors import require


def report(
    folder: Annotated[Path, typer.Argument(help="An experiment's folder, or the folder of all.")] = Path("results"),
    archive: Annotated[
        bool, typer.Option("--archive", help="Also pack the runs into one file, with a Markdown page, to be committed.")
    ] = False,
    config_dir: ConfigDir = None,
) -> None:
    """Write tables, figures, scores.csv and report.html from stored runs. Trains nothing."""
    from efbench.experiment.store import experiment_folders, has_runs
    from efbench.report.overview import write_archive, write_overview
    from efbench.report.writer import write_report

    is_one_experiment = has_runs(folder)
    folders = [folder] if is_one_experiment else experiment_folders(folder)
    require(folders, f"There are no stored runs in {folder}.")
    asked = questions(config_dir)
    steps = [partial(write_report, experiment, redraw=True) for experiment in folders]
    if archive:
        steps += [partial(write_archive, experiment, asked) for experiment in folders]
    if archive or not is_one_experiment:
        steps.append(partial(write_overview, folder.resolve().parent if is_one_experiment else folder, asked))
    for step in steps:
        with working():
            page = step()
        if page:
            print(page)
