"""Which column of an output gets which layer."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import efbench
from efbench.corpus.block import Block
from efbench.corpus.layer_names import TAG, find_layer, is_tag_layer
from efbench.errors import InputError, require
from efbench.formats.conllu import LAYERS, STANDARD_COLUMNS
from efbench.formats.layers import all_layers
from efbench.formats.options import ReadOptions
from efbench.formats.target_columns import Tagsets, columns_to_write, conllu_columns
from efbench.output.annotation import Annotation
from efbench.runtime.digest import digest

if TYPE_CHECKING:
    from efbench.model.pipeline import Pipeline

log = logging.getLogger(__name__)

_WITH_COLUMNS = ("conllu", "tsv", "columns", "csv", "vertical", "webanno", "slash", "underscore")


@dataclass
class Targets:
    """The layers to write, and how to find their columns in a file.

    `asked` is the column that the user named for a single layer. `model` is a line that names the model, and with
    `offsets` each token's place in the running text is written too.
    """

    tagsets: Tagsets
    asked: str | None = None
    find: Callable[[Block], dict[str, str]] | None = None
    model: str | None = None
    offsets: bool = False
    _said: set[str] = field(default_factory=set)

    is_conversion = False

    @property
    def usual_format(self) -> str:
        """The format of a new file, if nothing else tells it."""
        is_universal = all(find_layer(layer, LAYERS) in LAYERS for layer in self.tagsets)
        return "conllu" if len(self.tagsets) > 1 and is_universal else "tsv"

    def in_place(self, block: Block) -> dict[str, str]:
        """Each layer's column in the block's own file."""
        columns = self.find(block) if self.find else columns_to_write(block, self.tagsets, self.asked)
        names = list(dict.fromkeys([*block.layers, *columns.values()]))
        is_numbered = "1" in block.layers and "word" not in block.layers
        noun = "column" if block.format in _WITH_COLUMNS else "key" if block.format == "jsonl" else "attribute"

        def shown(column: str) -> str:
            if place := getattr(block.original, "place_of", lambda column: None)(column):
                return str(place)
            name = str(names.index(column) + 1) if is_numbered else column
            return f"{'a new ' * (column not in block.layers)}{noun} {name}"

        self._say_where(columns, shown)
        return columns

    def afresh(self, format: str, annotation: Annotation) -> dict[str, str]:
        """Each layer's column in a new file of this format."""
        if format == "conllu":
            columns = conllu_columns(self.tagsets, self.asked)
            self._say_where(columns, lambda name: f"column {name if name in STANDARD_COLUMNS else 'misc'}")
            return columns
        is_alone = len(self.tagsets) == 1
        return {layer: TAG if is_alone and is_tag_layer(layer) else layer for layer in self.tagsets}

    def name_others(self, block: Block) -> None:
        """Say which of an input's columns a new file will lack."""
        if self.is_conversion or len(block.layers) < 2:
            return
        columns = all_layers(block)
        replaced = {find_layer(layer, columns) for layer in self.tagsets}
        others = [layer for layer in columns if layer not in (*replaced, "misc") and block.layer(columns[layer]).names]
        if others:
            advice = "To keep them, write the input's own format and convert that"
            self._say_once(logging.WARNING, f"The new file lacks the input's columns {', '.join(others)}. {advice}")

    def _say_once(self, level: int, message: str) -> None:
        """Log a message, unless an earlier block or file gave the same."""
        if message not in self._said:
            self._said.add(message)
            log.log(level, "%s", message)

    def _say_where(self, columns: Mapping[str, str], shown: Callable[[str], str]) -> None:
        """Several layers in the columns of their own names go without saying."""
        is_alone = len(self.tagsets) == 1
        is_plain = not is_alone and all(shown(column) == f"column {layer}" for layer, column in columns.items())
        places = (f"{'the tags' if is_alone else layer} to {shown(column)}" for layer, column in columns.items())
        self._say_once(logging.DEBUG if is_plain else logging.INFO, f"Writing {', '.join(places)}")
        if lacking := [layer for layer in self.tagsets if layer not in columns]:
            self._say_once(logging.WARNING, f"The format has no place for {', '.join(lacking)}")


def targets_of(model: Pipeline, options: ReadOptions) -> Targets:
    """What a model writes. The options' `column` is where its one layer goes, or chooses among its several."""
    asked = options.columns
    if len(model.layers) == 1:
        require(len(asked) < 2, f"The model has one layer, so name one column, not {options.column}.")
        return Targets(model.tagsets, next(iter(asked), None), model=model_record(model))
    layers = [_layer_named(name, model.layers) for name in asked] or model.layers
    return Targets({layer: model.tagsets[layer] for layer in layers}, model=model_record(model))


def _layer_named(name: str, layers: tuple[str, ...]) -> str:
    if layer := find_layer(name, layers):
        return layer
    raise InputError(f"The model has no layer {name!r}. It has: {', '.join(layers)}.")


def model_record(model: Pipeline) -> str:
    """The line by which an output names its model: the file, and a checksum of its data and settings."""
    record = model.record
    checksum = digest([record.get(key) for key in ("data_checksum", "settings", "seed", "layers")])[:8]
    name = " ".join((model.file_name or "without a file").split())
    return f"efbench {efbench.__version__}, model {name} ({checksum})"
