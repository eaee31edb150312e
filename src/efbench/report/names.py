"""The names under which systems, settings and corpora are printed."""

import re
from collections.abc import Iterable
from pathlib import Path

import yaml

from efbench.report.exhibits import listing

_SECTIONS: dict[str, dict[str, str]] = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
_ENDINGS = _SECTIONS.pop("endings")
_KEYS = _SECTIONS.pop("keys")
_NAMES = {key: name for section in _SECTIONS.values() for key, name in section.items()}
_ON_SUBSET = re.compile(r"(?P<combiner>.+)\[(?P<members>.+)\]")
_SEPARATOR = re.compile(r"( \+ |, )")


def readable(text: str) -> str:
    """The name of an id, or of each in a list joined by plus signs or commas. Anything else stays as it is."""
    if subset := _ON_SUBSET.fullmatch(text):
        combiner = _name_of(subset["combiner"])
        if combiner:
            return f"{combiner} on {readable(subset['members'].replace('+', ' + '))}"
    return "".join(_name_of(piece) or piece for piece in _SEPARATOR.split(text))


def readable_keys(keys: Iterable[str]) -> str:
    """Config keys as a caption or an axis names them, such as "HMM's smoothing and language"."""
    phrases = []
    named_system = None
    for key in keys:
        match key.split("."):
            case ["taggers" | "combiners", system, setting]:
                owner = "" if system == named_system else f"{readable(system)}'s "
                phrases.append(owner + setting.replace("_", " "))
                named_system = system
            case _:
                phrases.append(_KEYS.get(key, key))
    return listing(phrases)


def _name_of(key: str) -> str | None:
    if key in _NAMES:
        return _NAMES[key]
    for ending, addition in _ENDINGS.items():
        if key.endswith(ending) and (stem := _name_of(key.removesuffix(ending))):
            return stem + addition
    return None
