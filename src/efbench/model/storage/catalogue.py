"""The parts that a model file can hold. Each package declares its own in a file `parts.toml`.

A part's name and its fields' names are for ever, while its class may move or be renamed; see docs/extending.md.
"""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

import efbench
from efbench.runtime.digest import digest


@dataclass(frozen=True)
class Part:
    """A class that model files can hold, with its fields by kind.

    `settings` are plain values, `arrays` are arrays and vocabularies, and `parts` are other parts, each perhaps in
    containers. `packed` are sparse matrices that stay bare arrays. `attributes` has the class's name for a field
    where that differs from the stored one.
    """

    name: str
    class_path: str
    settings: Sequence[str] = ()
    arrays: Sequence[str] = ()
    packed: Sequence[str] = ()
    parts: Sequence[str] = ()
    features: Sequence[str] = ()
    attributes: Mapping[str, str] = field(default_factory=dict)

    @property
    def fields(self) -> list[str]:
        """The stored names of all its fields."""
        return [*self.settings, *self.arrays, *self.packed, *self.parts]

    def attribute(self, stored_name: str) -> str:
        """The class's name for a stored field."""
        return self.attributes.get(stored_name, stored_name)

    def import_class(self) -> Any:
        """Its class, which is imported only now."""
        return _imported(self.class_path)


class Catalogue(NamedTuple):
    """All parts, by name and by the path of their class, and the declared version of all feature code."""

    parts: dict[str, Part]
    part_of_class: dict[str, Part]
    features: dict[str, int | str]

    def feature_version(self, name: str) -> int | str:
        """A number that is raised by hand, or the checksum of a constant, such as a tuple of templates."""
        declared = self.features[name]
        return declared if isinstance(declared, int) else digest(_imported(declared))[:12]


def part_of(value: object) -> Part | None:
    """The part that stores a value, if its class is one."""
    return catalogue().part_of_class.get(f"{type(value).__module__}.{type(value).__qualname__}")


def _imported(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return resolve_name(f"{module}:{name}")


@cache
def catalogue() -> Catalogue:
    """What the packages' files `parts.toml` declare."""
    parts: dict[str, Part] = {}
    features: dict[str, int | str] = {}
    for file in sorted(Path(efbench.__file__).parent.glob("*/parts.toml")):
        declared = tomllib.loads(file.read_text("utf-8"))
        for name, entry in declared.get("parts", {}).items():
            assert name not in parts, f"Two parts are called {name}."
            parts[name] = Part(name, entry.pop("class"), **entry)
        for name, version in declared.get("features", {}).items():
            assert name not in features, f"Two features are called {name}."
            features[name] = version
    return Catalogue(parts, {part.class_path: part for part in parts.values()}, features)
