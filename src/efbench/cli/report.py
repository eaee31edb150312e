"""`efbench report`."""

from functools import partial
from pathlib import Path

import click

from efbench.cli import options as o
from efbench.cli.console import working
from efbench.config.catalogue import questions
from efbench.errors import require


@click.command()
@click.argument("folder", type=Path, default=Path("results"), help="An experiment's folder, or the folder of all.")
@click.option("--archive", is_flag=True, help="Also pack the runs into one file, with Markdown pages, to be committed.")
@click.option("--figure", "figures", multiple=True, help="With --archive: keep this figure beside the archive.")
@o.jobs
@o.config_dir
def report(folder: Path, archive: bool, figures: tuple[str, ...], jobs: int, config_dir: Path | None) -> None:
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
