"""The `efbench` command. Heavy packages are imported only by the command that needs them."""

from efbench.cli.app import main

__all__ = ["main"]
