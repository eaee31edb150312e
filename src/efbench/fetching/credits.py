"""Who made a treebank and under which licence, as its own files say."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from efbench.fetching.treebank import Treebank

# A README of Universal Dependencies ends in lines such as `License: CC BY-SA 4.0`.
_METADATA = re.compile(r"^(License|Contributors):[ \t]*(\S.*?)\s*$", re.MULTILINE)
_CREATIVE_COMMONS = re.compile(
    r"Attribution(?P<terms>(?:[-\s]+(?:Non-?Commercial|Share ?Alike))*)\s+(?P<version>\d\.\d)"
)


class Credits(NamedTuple):
    """A treebank's licence and its contributors, as far as they are stated."""

    licence: str | None
    contributors: list[str]


def describe(treebank: Treebank) -> dict[str, Any]:
    """What a model's record says of a treebank that it learned from."""
    about = {"name": treebank.name, "release": treebank.release, "url": treebank.url}
    return about | credits_in(treebank.folder)._asdict()


def whom_to_cite(about: dict[str, Any]) -> str:
    """The makers of a treebank that is so described, and the page where they name their paper."""
    names = about["contributors"]
    makers = ", ".join(names[:3]) + " et al." * (len(names) > 3) if names else "its makers"
    return f"{makers}, as {about['url']} asks, and Nivre et al. (2020) for Universal Dependencies"


def credits_in(folder: Path) -> Credits:
    """From the metadata in a treebank's README or, where that is missing, from its licence file."""
    stated = dict(_METADATA.findall(_text_of(folder, "README.*")))
    names = [name.strip() for name in stated.get("Contributors", "").split(";")]
    contributors = [" ".join(reversed(name.split(", ", 1))) for name in names if name]
    return Credits(stated.get("License") or _licence_in(_text_of(folder, "LICENSE.txt")), contributors)


def _licence_in(text: str) -> str | None:
    found = _CREATIVE_COMMONS.search(text)
    if not found:
        return None
    terms = "-NC" * ("Commercial" in found["terms"]) + "-SA" * ("Alike" in found["terms"])
    return f"CC BY{terms} {found['version']}"


def _text_of(folder: Path, pattern: str) -> str:
    return "\n".join(file.read_text("utf-8", "replace") for file in sorted(folder.glob(pattern)))
