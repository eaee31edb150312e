"""Checks on the paths that a command is given, made before its work starts."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from efbench.errors import require
from efbench.output.overwriting import Guard

Inputs = Sequence[str | Path | None]


def guarded(command: str, outputs: Sequence[Path | None], inputs: Inputs, force: bool = False) -> Guard:
    """Check files that are written in one piece. Afterwards, let the guard `remember` each."""
    guard = Guard(command, [Path(path) for path in inputs if path], force)
    named = [output.resolve() for output in outputs if output]
    require(len(set(named)) == len(named), "Two outputs have the same name.")
    for output in outputs:
        check_output(output, inputs)
        kind = "page" if output and output.suffix == ".html" else "model" if command == "train" else None
        guard.check(**{kind: output}) if kind else guard.check(output)
    return guard


def check_output(output: Path | None, inputs: Inputs, is_folder: bool = False) -> None:
    """The output must be one that can be written, and must not replace an input."""
    if output is None:
        return
    require(is_folder or not output.is_dir(), f"The output {output} is a folder. Name a file.")
    require(not (is_folder and output.is_file()), f"The output {output} is a file, and not a folder.")
    places = [output] * is_folder + list(output.absolute().parents)
    folder = next(place for place in places if place.exists())
    is_device = output.exists() and not (output.is_file() or output.is_dir())
    require(
        is_device or (folder.is_dir() and os.access(folder, os.W_OK)),
        f"Cannot write {output}: {folder} is not a folder that you can write to.",
    )
    for path in (Path(path) for path in inputs if path):
        same = output.samefile(path) if output.is_file() and path.exists() else output.resolve() == path.resolve()
        require(is_device or not same, f"The output {output} would replace an input. Name another file.")
        inside = path.is_dir() and output.resolve().is_relative_to(path.resolve())
        require(not inside, f"The output {output} lies in the input folder {path}. Name a place outside it.")


def check_not_stdin(output: Path | None) -> None:
    same = output and output.is_file() and os.path.samestat(output.stat(), os.fstat(sys.stdin.fileno()))
    require(not same, f"The output {output} would replace the input. Name another file.")
