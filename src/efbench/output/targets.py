"""Which column of an output gets which layer."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from efbench.corpus.block import Block
from efbench.formats.conllu import STANDARD_COLUMNS
from efbench.formats.layers import Tagsets, columns_to_write, conllu_columns

log = logging.getLogger(__name__)


@dataclass
class Targets:
    """The layers to write, and how to find their columns in a file. `asked` is a column for a single layer."""

    tagsets: Tagsets
    asked: str | None = None
    find: Callable[[Block], dict[str, str]] | None = None
    _said: set[str] = field(default_factory=set)

    def in_place(self, block: Block) -> dict[str, str]:
        columns = self.find(block) if self.find else columns_to_write(block, self.tagsets, self.asked)
        names = list(dict.fromkeys([*block.layers, *columns.values()]))
        is_numbered = "1" in block.layers and "word" not in block.layers

        def shown(column: str) -> str:
            name = str(names.index(column) + 1) if is_numbered else column
            is_new = column not in block.layers
            return f"{'a new ' * is_new}{'attribute' if block.format == 'tei' else 'column'} {name}"

        self._say(columns, shown)
        return columns

    def afresh(self, format: str) -> dict[str, str]:
        if format == "conllu":
            columns = conllu_columns(self.tagsets, self.asked)
            self._say(columns, lambda name: f"column {name}" if name in STANDARD_COLUMNS else "column misc")
        else:
            columns = {layer: layer if len(self.tagsets) > 1 else "tag" for layer in self.tagsets}
            numbers = {name: number for number, name in enumerate(columns.values(), 2)}
            self._say(columns, lambda name: f"column {numbers[name] if format in ('tsv', 'vertical') else name}")
        return columns

    def _say(self, columns: Mapping[str, str], shown: Callable[[str], str]) -> None:
        places = (f"{'the tags' if len(self.tagsets) == 1 else layer} to {shown(columns[layer])}" for layer in columns)
        message = f"Writing {', '.join(places)}"
        if lacking := [layer for layer in self.tagsets if layer not in columns]:
            message += f"; the format has no place for {', '.join(lacking)}"
        if message not in self._said:
            self._said.add(message)
            log.info("%s", message)
