"""The config options that exist, read without Hydra."""

import difflib
from collections.abc import Iterable
from pathlib import Path

from efbench.experiment.descriptions import config_files, opening_comments
from efbench.runtime.locations import bundled_configs as bundled_configs

GROUPS = {
    "experiment": "Experiments (+experiment=NAME)",
    "dataset": "Datasets (dataset=NAME)",
    "taggers": "Taggers (taggers=NAME or 'taggers=[A,B]')",
    "combiners": "Combiners (combiners=NAME or 'combiners=[A,B]')",
    "protocol": "Protocols (protocol=NAME)",
}


def options(group: str, config_dir: Path | None = None) -> dict[str, str]:
    """Each option's name, and the comment that its file starts with."""
    return {name: next(iter(opening_comments(file)), "") for name, file in config_files(group, config_dir).items()}


def suggest(name: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest choice, or all of them."""
    choices = list(choices)
    if close := difflib.get_close_matches(name, choices, 1):
        return f"Did you mean {close[0]}?"
    return f"Choose from: {', '.join(choices)}." if choices else "It takes none."
