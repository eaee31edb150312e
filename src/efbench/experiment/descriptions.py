"""What the comments at the top of a config file say about it."""

from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from efbench.runtime.locations import bundled_configs

_COMPARE = "Compare:"


class Question(NamedTuple):
    """What an experiment asks, and the two systems whose difference answers that, if it names them.

    Each of the two is a system's id, or `*` for the best, and then any swept settings: `knn protocol=held_out`.
    """

    text: str = ""
    compared: tuple[str, ...] = ()


def question_of(experiment: str, config_dir: Path | None = None) -> Question:
    """The question is the first comment that is one, or else the first. `Compare: A against B` names the systems."""
    file = config_files("experiment", config_dir).get(experiment)
    comments = opening_comments(file) if file else []
    comparisons = [line.removeprefix(_COMPARE) for line in comments if line.startswith(_COMPARE)]
    others = [line for line in comments if not line.startswith(_COMPARE)]
    text = next((line for line in others if line.endswith("?")), others[0] if others else "")
    return Question(text, tuple(side.strip() for line in comparisons[:1] for side in line.split(" against ")))


def config_files(group: str, config_dir: Path | None = None) -> dict[str, Path]:
    """The file of each option of a config group. One in the user's folder takes the place of ours."""
    folders = [bundled_configs(), config_dir] if config_dir else [bundled_configs()]
    files = {file.stem: file for folder in folders for file in (folder / group).glob("*.yaml")}
    return dict(sorted(files.items()))


def opening_comments(file: Path) -> list[str]:
    """The comment lines that a config file starts with, less Hydra's own."""
    lines = takewhile(lambda line: line.startswith("#"), file.read_text("utf-8-sig").splitlines())
    return [line.removeprefix("#").strip() for line in lines if "@package" not in line]
