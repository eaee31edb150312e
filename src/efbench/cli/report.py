"""`efbench report`."""

from pathlib import Path
from typing import Annotated

import typer

from efbench.cli.console import working
from efbench.errors import require


def report(
    folder: Annotated[Path, typer.Argument(help="An experiment's folder, or the folder of all.")] = Path("results"),
) -> None:
    """Write tables, figures and report.html from stored runs. Trains nothing."""
    from efbench.report.writer import write_report

    folders = [folder] if (folder / "runs").is_dir() else sorted(runs.parent for runs in folder.glob("*/runs"))
    require(folders, f"There are no stored runs in {folder}.")
    for experiment in folders:
        with working():
            page = write_report(experiment, redraw=True)
        print(page)
