"""The names under which systems, settings and corpora are printed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import yaml

from efbench.report.exhibits import listing

_SECTIONS: dict[str, dict[str, str]] = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
_ENDINGS = _SECTIONS.pop("endings")
_KEYS = _SECTIONS.pop("keys")
_NAMES = {key: name for section in _SECTIONS.values() for key, name in section.items()}
_SYSTEMS = _SECTIONS["taggers"] | _SECTIONS["combiners"] | _SECTIONS["variants"]
_ON_SUBSET = re.compile(r"(?P<combiner>.+)\[(?P<members>.+)\]")
_SEPARATOR = re.compile(r"( \+ |, )")


@dataclass(frozen=True)
class Names:
    """Gives the readable name of an id. The systems in `own` are the user's, and keep their names."""

    own: frozenset[str] = frozenset()

    def __call__(self, text: str) -> str:
        """The name of an id, or of each in a list joined by plus signs or commas. Anything else stays as it is."""
        if text in self.own:
            return text
        if (subset := _ON_SUBSET.fullmatch(text)) and (combiner := _name_in(_SYSTEMS, subset["combiner"])):
            return f"{combiner} on {self(subset['members'].replace('+', ' + '))}"
        pieces = _SEPARATOR.split(text)
        return "".join(piece if piece in self.own else _name_in(_NAMES, piece) or piece for piece in pieces)

    def of_keys(self, keys: Iterable[str]) -> str:
        """Config keys as a caption or an axis names them, such as "HMM's smoothing and language"."""
        phrases = []
        named_system = None
        for key in keys:
            match key.split("."):
                case ["taggers" | "combiners", system, setting]:
                    owner = "" if system == named_system else f"{self(system)}'s "
                    phrases.append(owner + setting.replace("_", " "))
                    named_system = system
                case _:
                    phrases.append(_KEYS.get(key, key))
        return listing(phrases)


readable = Names()


def measure_name(measure: str) -> str:
    """The name of a column of scores."""
    return _NAMES.get(measure) or measure.replace("_", " ").capitalize()


def is_our_system(system: str) -> bool:
    """Whether one of our taggers, combiners or experiments has a system with this id."""
    subset = _ON_SUBSET.fullmatch(system)
    return _name_in(_SYSTEMS, subset["combiner"] if subset else system) is not None


def _name_in(names: dict[str, str], key: str) -> str | None:
    if key in names:
        return names[key]
    for ending, addition in _ENDINGS.items():
        if key.endswith(ending) and (stem := _name_in(_SYSTEMS, key.removesuffix(ending))):
            return stem + addition
    return None
