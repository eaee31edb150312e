"""`efbench verify`."""

from pathlib import Path

import click

from efbench.cli import options as o
from efbench.errors import EfbenchError


@click.command()
@click.argument("folder", type=Path, default=Path("results"), help="An experiment's folder, or the folder of all.")
@o.jobs
@o.config_dir
def verify(folder: Path, jobs: int, config_dir: Path | None) -> None:
    """Run the archived runs again, and list the figures that moved. The archives stay as they are."""
    from efbench.config import verifying

    result = verifying.verify(folder, jobs=jobs, config_dir=config_dir)
    print(result)
    if result.unconfirmed:
        advice = "To keep the new figures: efbench report --archive FOLDER"
        raise EfbenchError(f"Not confirmed: {', '.join(result.unconfirmed)}. {advice}")
