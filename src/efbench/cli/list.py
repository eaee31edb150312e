"""`efbench list`."""

from pathlib import Path

import click

from efbench.cli import options as o
from efbench.cli.config.catalogue import GROUPS, options


@click.command("list")
@o.config_dir
def list_options(config_dir: Path | None) -> None:
    """List the experiments, datasets, taggers, combiners and protocols."""
    for group, heading in GROUPS.items():
        print(heading)
        for name, summary in options(group, config_dir).items():
            print(f"  {name:<26}{summary}")
        print()
