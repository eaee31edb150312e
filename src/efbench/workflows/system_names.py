"""The systems that a user gives to `evaluate`, `combine` and `agree`, and the names that they go by."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from efbench.errors import require
from efbench.formats.sources import uncompressed

# A path, a model, a table with a row per word, sentences of (word, tag), or lists of tags.
System = Any
Systems = Mapping[str, System] | Iterable[System] | System

_NO_SYSTEMS = "There are no systems. Name at least one file of predictions, or a model."


def name_systems(systems: Systems) -> dict[str, System]:
    """Each system under its name.

    A mapping or `NAME=PATH` names a system. Other files go by their name, or by what differs in the paths of
    namesakes. What is no file goes by its place, as in `system 2`.
    """
    if isinstance(systems, Mapping):
        require(systems, _NO_SYSTEMS)
        return {str(name): system for name, system in systems.items()}
    listed = [systems] if _is_one(systems) else list(systems)
    require(listed, _NO_SYSTEMS)
    paths = {place: _name_and_path(str(system)) for place, system in enumerate(listed) if is_path(system)}
    parts = {
        place: (*Path(path).absolute().parent.parts, uncompressed(path).stem) for place, (_, path) in paths.items()
    }
    named: dict[str, System] = {}
    for place, system in enumerate(listed):
        name = f"system {place + 1}"
        if place in paths:
            given, system = paths[place]
            name = given or _what_differs(parts[place], list(parts.values())) or parts[place][-1]
            if name in named:
                name = f"{name} ({Path(system).name})"
        while name in named:
            name += "'"
        named[name] = system
    return named


def is_path(value: object) -> bool:
    """Whether a value names a file, a folder or a treebank."""
    return isinstance(value, str | PathLike)


def paths_in(value: object) -> list[Any]:
    """The paths of a corpus that is given as one or several, and none for anything else."""
    return [item for item in (value if isinstance(value, list | tuple) else [value]) if is_path(item)]


def _is_one(systems: object) -> bool:
    is_series = hasattr(systems, "iloc")
    return is_path(systems) or is_series or not isinstance(systems, Iterable)


def _name_and_path(argument: str) -> tuple[str | None, str]:
    found = None if Path(argument).exists() else re.fullmatch(r"([^=/\\]+)=(.+)", argument)
    return (found[1], found[2]) if found else (None, argument)


def _what_differs(parts: tuple[str, ...], every_parts: list[tuple[str, ...]]) -> str:
    """The folders that some namesake does not have at the same depth, from either end."""
    namesakes = [other for other in every_parts if other[-1] == parts[-1]]
    differing = []
    for depth, folder in enumerate(parts[:-1]):
        counterparts = (other[depth : depth + 1] + other[depth - len(parts) :][:1] for other in namesakes)
        if not all(folder in counterpart for counterpart in counterparts):
            differing.append(folder)
    return "/".join(differing)
