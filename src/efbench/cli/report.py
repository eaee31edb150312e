"""`efbench report`."""

from pathlib import Path

import click

from efbench.cli import options as o


@click.command()
@click.argument("folder", type=Path, default=Path("results"), help="An experiment's folder, or the folder of all.")
@click.option(
    "--archive", is_flag=True, help="Also pack the runs into one file, with a Markdown page, to be committed."
)
@click.option("--figure", "figures", multiple=True, help="With --archive: also keep this figure beside the archive.")
@o.jobs
@o.config_dir
def report(folder: Path, archive: bool, figures: tuple[str, ...], jobs: int, config_dir: Path | None) -> None:
    """Write tables, figures, scores.csv and report.html from stored runs. Trains nothing."""
    from efbench.report.rebuilding import write_reports

    print(*write_reports(folder, archive=archive, figures=figures, jobs=jobs, config_dir=config_dir), sep="\n")
