"""The config options that exist, read without Hydra."""

import difflib
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from efbench.runtime.locations import bundled_configs

GROUPS = {
    "experiment": "Experiments (+experiment=NAME)",
    "dataset": "Datasets (dataset=NAME)",
    "taggers": "Taggers (taggers=NAME or 'taggers=[A,B]')",
    "combiners": "Combiners (combiners=NAME or 'combiners=[A,B]')",
    "protocol": "Protocols (protocol=NAME)",
}


def options(group: str, config_dir: Path | None = None) -> dict[str, str]:
    """Each option's name, and the comment that its file starts with."""
    return {name: next(iter(lines), "") for name, lines in _comments(group, config_dir).items()}


def questions(config_dir: Path | None = None) -> dict[str, str]:
    """What each experiment asks: the first of its opening comments that is a question, or else the first."""
    return {
        name: next((line for line in lines if line.endswith("?")), lines[0])
        for name, lines in _comments("experiment", config_dir).items()
        if lines
    }


def _comments(group: str, config_dir: Path | None) -> dict[str, list[str]]:
    folders = [bundled_configs(), config_dir] if config_dir else [bundled_configs()]
    files = {file.stem: file for folder in folders for file in (folder / group).glob("*.yaml")}
    return {name: _opening_comments(files[name]) for name in sorted(files)}


def _opening_comments(file: Path) -> list[str]:
    lines = takewhile(lambda line: line.startswith("#"), file.read_text("utf-8-sig").splitlines())
    return [line.removeprefix("#").strip() for line in lines if "@package" not in line]


def suggest(name: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    if close := difflib.get_close_matches(name, choices, 1):
        return f"Did you mean {close[0]}?"
    return f"Choose from: {', '.join(choices)}." if choices else "It takes none."
