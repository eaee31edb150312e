"""The names of numbered tags, as Hugging Face's models and datasets have them."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import TAG, find_layer
from efbench.errors import InputError, option, require
from efbench.formats.options import LabelNames
from efbench.formats.sources import single_source

_NUMBERED = re.compile(r"(?:LABEL_)?(\d{1,9})")
IGNORED = "-100"  # What Hugging Face's trainers give a piece of a word that is not scored.


@dataclass(frozen=True)
class NumberedLabels:
    """For each column of a dataset, the names of its tags by their numbers."""

    names: Mapping[str, Mapping[int, str]]

    @classmethod
    def of(cls, given: LabelNames) -> "NumberedLabels":
        """From a list, a file with a name a line, a model's `config.json` or a dataset's `dataset_info.json`."""
        if not isinstance(given, str | PathLike):
            are_names = given and all(isinstance(name, str) for name in given)
            require(are_names, f"{option('labels')} takes a file or a list of names.")
            return cls({TAG: dict(enumerate(given))})
        source = single_source(given)
        lines = [line.strip() for _, line in source.lines()]
        if source.extension != "json":
            names = {TAG: dict(enumerate(filter(None, lines)))}
        else:
            try:
                names = _names_in(json.loads("\n".join(lines)), TAG)
            except (ValueError, RecursionError) as error:
                raise InputError(f"{source.name} is not JSON with the names of labels.") from error
        require(any(names.values()), f"{source.name} has no names of labels, as a list or under id2label or names.")
        return cls(names)

    def named(self, values: Labels, column: str, place: str) -> Labels:
        """The values by their names, if they are all numbers such as `12` or `LABEL_12`. `place` is for a message."""
        if not values.names or not all(value == IGNORED or _NUMBERED.fullmatch(value) for value in values.names):
            return values
        key = next(iter(self.names)) if len(self.names) == 1 else find_layer(column, self.names)
        require(key, f"{place}: the labels are for {', '.join(self.names)}. Which of them is {column}?")
        names = self.names[str(key)]

        def name_of(value: str) -> str | None:
            if value == IGNORED:
                return None
            number = int(value.removeprefix("LABEL_"))
            require(number in names, f"{place} has the label {value}, but there are only {len(names)} names, from 0.")
            return names[number]

        return values.mapped(name_of)


def _names_in(value: Any, column: str) -> dict[str, dict[int, str]]:
    if isinstance(value, list):
        return {column: dict(enumerate(value))} if all(isinstance(name, str) for name in value) else {}
    if not isinstance(value, dict):
        return {}
    if value and all(key.isdecimal() for key in value):
        return {column: {int(number): str(name) for number, name in value.items()}}
    for key in ("id2label", "names", "feature"):
        if key in value:
            return _names_in(value[key], column)
    found: dict[str, dict[int, str]] = {}
    for key, inner in value.items():
        if isinstance(inner, dict):
            found |= _names_in(inner, key)
    return found
