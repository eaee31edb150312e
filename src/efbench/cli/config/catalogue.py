"""The config options that exist, read without Hydra."""

import difflib
from collections.abc import Iterable
from pathlib import Path

GROUPS = {
    "experiment": "Experiments (+experiment=NAME)",
    "dataset": "Datasets (dataset=NAME)",
    "taggers": "Taggers (taggers=NAME or 'taggers=[A,B]')",
    "combiners": "Combiners (combiners=NAME or 'combiners=[A,B]')",
    "protocol": "Protocols (protocol=NAME)",
}


def bundled_configs() -> Path:
    """Inside the package when it comes from a wheel, and the checkout's own folder in an editable install."""
    package = Path(__file__).resolve().parents[2]
    return package / "conf" if (package / "conf").is_dir() else package.parents[1] / "conf"


def options(group: str, config_dir: Path | None = None) -> dict[str, str]:
    """Each option's name, and the comment that its file starts with."""
    folders = [bundled_configs(), *([config_dir] if config_dir else [])]
    files = {file.stem: file for folder in folders for file in (folder / group).glob("*.yaml")}
    return {name: _summary(files[name]) for name in sorted(files)}


def _summary(file: Path) -> str:
    lines = (line for line in file.read_text("utf-8-sig").splitlines() if "@package" not in line)
    first = next(lines, "")
    return first.removeprefix("#").strip() if first.startswith("#") else ""


def suggest(name: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    if close := difflib.get_close_matches(name, choices, 1):
        return f"Did you mean {close[0]}?"
    return f"Choose from: {', '.join(choices)}." if choices else "It takes none."
