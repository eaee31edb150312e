"""Several systems' output on the same words, and writing merged values in their place."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from efbench.corpus.block import Block
from efbench.corpus.layer_names import TAG, is_tag_layer
from efbench.corpus.tagmap import TagMap
from efbench.errors import require
from efbench.formats.collection import corpus_files
from efbench.formats.layers import columns_to_read
from efbench.formats.options import ReadOptions
from efbench.formats.target_columns import columns_to_write
from efbench.output.annotation import Annotated, Scores
from efbench.output.destination import Output
from efbench.output.overwriting import Guard
from efbench.output.targets import Targets
from efbench.output.writing import check_destination, write_annotated, write_block
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.workflows import systems as outside
from efbench.workflows.system_names import System, paths_in
from efbench.workflows.systems import SystemOutput

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Aligned:
    """The systems, and any gold, on the same words. `layers` are those that can be merged, tags first.

    `paths` are the first system's files, if those hold these very words.
    """

    systems: dict[str, Block]
    gold: Block | None
    layers: list[str]
    paths: list[Any]
    options: ReadOptions
    warnings: tuple[str, ...] = ()

    @property
    def words(self) -> Block:
        """A block with the common words."""
        return next(iter(self.systems.values()))

    def having(self, layer: str) -> dict[str, Block]:
        """The systems that have this layer."""
        return {name: block for name, block in self.systems.items() if layer in block.layers}

    def table(self, layer: str) -> PredictionTable:
        """The prediction table of one layer."""
        return outside.prediction_table(self.words, self.having(layer), layer)

    def gold_table(self, layer: str) -> GoldTable:
        """The prediction table of one layer, with the gold."""
        assert self.gold
        return outside.gold_table(self.gold, self.having(layer), layer)

    def write(self, merged: Mapping[str, Prediction], output: Output, scores: Scores, guard: Guard) -> None:
        """Into a copy of the first system's files, in the columns that were read; or else into a new file."""
        tagsets = {layer: prediction.tags.names for layer, prediction in merged.items()}
        annotation = scores.annotation(merged)
        if not self.paths:
            write_block(replace(self.words, layers={}), annotation, output, Targets(tagsets), guard)
            return
        files = corpus_files(self.paths, replace(self.options, quiet=True))

        def columns(block: Block) -> dict[str, str]:
            read = columns_to_read(block, self.options.columns, several=True)
            if len(tagsets) == len(read) == 1:
                return dict(zip(tagsets, read.values(), strict=True))
            if tagsets.keys() <= read.keys():
                return {layer: read[layer] for layer in tagsets}
            return columns_to_write(block, tagsets)

        def copies() -> Iterator[Annotated]:
            start = 0
            for file in files:
                for block in file.blocks(self.options):
                    yield Annotated(file, block, annotation.of_words(start, start + block.text.n_tokens))
                    start += block.text.n_tokens

        check_destination(output, files, guard)
        write_annotated(copies(), files, output, Targets(tagsets, find=columns), guard, self.options.encoding)


def align_systems(systems: Mapping[str, System], gold: Any, options: ReadOptions, renaming: TagMap) -> Aligned:
    """Read the systems and any gold. Where they cut the text differently, the systems vote on the words."""
    reference = None if gold is None else outside.read_layers(gold, options)
    outputs = read_alike(systems, reference, options, renaming)
    blocks = {name: output.block for name, output in outputs.items()}
    layers = common_layers(blocks, reference)
    warnings = [warning for block in blocks.values() for warning in outside.blanks_in(block, layers[0])]
    for warning in warnings:
        log.warning("%s", warning)

    first = next(iter(blocks.values()))
    if not all(outside.have_same_words(first, block) for block in (*blocks.values(), reference or first)):
        from efbench.evaluation.common_words import on_common_words

        log.info("The files cut the text into different words, so the systems vote on those too")
        common, reference = on_common_words(list(blocks.values()), reference)
        blocks = dict(zip(blocks, common, strict=True))
    is_as_in_file = next(iter(outputs.values())).has_own_words and outside.have_same_words(
        first, next(iter(blocks.values()))
    )
    paths = paths_in(next(iter(systems.values()))) if is_as_in_file else []
    return Aligned(blocks, reference, layers, paths, options, tuple(warnings))


def read_alike(
    systems: Mapping[str, System], gold: Block | None, options: ReadOptions, renaming: TagMap
) -> dict[str, SystemOutput]:
    """Each system's output, with the same names for the same layers.

    A model, or tags without words, go by the gold's words, and else by the first system's.
    """
    outputs: dict[str, SystemOutput] = {}
    for name, system in systems.items():
        words = gold or next((output.block for output in outputs.values()), None)
        outputs[name] = outside.read_system(name, system, words, options).mapped(renaming)
    blocks = [output.block for output in outputs.values()]
    named = gold or next((block for block in blocks if TAG not in block.layers), blocks[0])
    return {name: output.named_like(named, name) for name, output in outputs.items()}


def common_layers(systems: Mapping[str, Block], gold: Block | None = None) -> list[str]:
    """The layers that two systems fill, and the gold if there is one. Tags come before features and lemmas."""
    offered = dict.fromkeys(layer for block in ([gold] if gold else systems.values()) for layer in block.columns.tags)
    counts = {layer: sum(layer in block.columns.tags for block in systems.values()) for layer in offered}
    layers = [layer for layer in offered if counts[layer] >= min(2, len(systems))]
    require(layers, f"No two of the files have the same layer of {', '.join(offered)}.")
    if left_out := [layer for layer in offered if layer not in layers]:
        log.info("Leaving out %s, which no two of the files have", ", ".join(left_out))
    return sorted(layers, key=lambda layer: not is_tag_layer(layer))
