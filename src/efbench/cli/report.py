"""`efbench report`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from efbench.cli.config.catalogue import questions
from efbench.cli.console import working
from efbench.cli.options import ConfigDir, Jobs
from efbench.errors import require


def report(
    folder: Annotated[Path, typer.Argument(help="An experiment's folder, or the folder of all.")] = Path("results"),
    archive: Annotated[
        bool, typer.Option("--archive", help="Also pack the runs into one file, with Markdown pages, to be committed.")
    ] = False,
    figures: Annotated[
        list[str] | None, typer.Option("--figure", help="With --archive: keep this figure beside the archive.")
    ] = None,
    jobs: Jobs = -1,
    config_dir: ConfigDir = None,
) -> None:
    """Write tables, figures, scores.csv and report.html from stored runs. Trains nothing."""
    from efbench.experiment.store import experiment_folders, has_runs
    from efbench.report.overview import write_archive, write_overview
    from efbench.report.writer import write_report
    from efbench.runtime.processes import share

    is_one_experiment = has_runs(folder)
    folders = [folder] if is_one_experiment else experiment_folders(folder)
    require(folders, f"There are no stored runs in {folder}.")
    require(not figures or (archive and is_one_experiment), "--figure goes with --archive and one experiment's folder.")
    calls = [partial(write_report, experiment, redraw=True) for experiment in folders]
    if archive:
        calls += [partial(write_archive, experiment, figures or ()) for experiment in folders]
    with working():
        written = sorted(share(calls, jobs))
    print(*written, sep="\n")
    if archive or not is_one_experiment:
        root = folder.resolve().parent if is_one_experiment else folder
        if front_page := write_overview(root, questions(config_dir), with_tables=archive):
            print(front_page)
