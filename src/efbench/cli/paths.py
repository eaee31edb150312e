"""Checks on the paths that a command is given, made before its work starts."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from efbench.errors import require


def check_output(output: Path | None, inputs: Iterable[Path]) -> None:
    """The output must be a file that can be written, and must not replace an input."""
    if output is None:
        return
    require(not output.is_dir(), f"The output {output} is a folder. Name a file.")
    folder = next(parent for parent in output.absolute().parents if parent.exists())
    special = output.exists() and not output.is_file()
    require(
        special or (folder.is_dir() and os.access(folder, os.W_OK)),
        f"Cannot write {output}: {folder} is not a folder that you can write to.",
    )
    for path in inputs:
        same = output.is_file() and path.exists() and output.samefile(path)
        require(not same, f"The output {output} would replace an input. Name another file.")
        inside = path.is_dir() and output.resolve().is_relative_to(path.resolve())
        require(not inside, f"The output {output} lies in the input folder {path}. Name a file outside it.")


def check_not_stdin(output: Path | None) -> None:
    same = output and output.is_file() and os.path.samestat(output.stat(), os.fstat(sys.stdin.fileno()))
    require(not same, f"The output {output} would replace the input. Name another file.")


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path]) -> None:
    named = [output.resolve() for output in outputs if output]
    require(len(set(named)) == len(named), "Two outputs have the same name.")
    for output in outputs:
        check_output(output, inputs)
