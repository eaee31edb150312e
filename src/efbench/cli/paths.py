"""Checks on the paths that a command is given."""

from collections.abc import Iterable
from pathlib import Path

from efbench.errors import require


def refuse_overwriting(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Fail before the work starts if the output would replace an input or cannot be a file."""
    if output is None:
        return
    require(not output.is_dir(), f"The output {output} is a folder. Name a file.")
    for path in filter(None, inputs):
        same = output.exists() and path.exists() and output.samefile(path)
        require(not same, f"The output {output} would replace an input. Name another file.")
        inside = path.is_dir() and output.resolve().is_relative_to(path.resolve())
        require(not inside, f"The output {output} lies in the input folder {path}. Name a file outside it.")
