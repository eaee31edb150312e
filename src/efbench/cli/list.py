"""`efbench list`."""

from efbench.cli.config.catalogue import GROUPS, options
from efbench.cli.options import ConfigDir


def list_options(config_dir: ConfigDir = None) -> None:
    """List the experiments, datasets, taggers, combiners and protocols."""
    for group, heading in GROUPS.items():
        print(heading)
        for name, summary in options(group, config_dir).items():
            print(f"  {name:<26}{summary}")
        print()
