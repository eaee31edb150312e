"""Scoring prediction files against a gold file."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from efbench.corpus.block import Block
from efbench.corpus.sentence_ends import cut_long_text
from efbench.corpus.tagmap import TagMap
from efbench.errors import require
from efbench.evaluation.comparison import Comparison
from efbench.formats.headings import UNNAMED
from efbench.formats.options import ReadOptions
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import accuracy
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.workflows import systems as outside
from efbench.workflows.systems import Systems

log = logging.getLogger(__name__)

_TOO_GOOD_FROM = 200  # Words, all of them right.


def evaluate(gold: str | Path, systems: Systems, *, tag_map: str | None = None, **reading: Any) -> Comparison:
    """Compare prediction files, given as a list or by name, with a gold file. `reading` is as for `read_corpus`.

    Without a `column`, all the layers that the gold fills are scored, and the first is looked at closely.
    """
    options = ReadOptions(**reading)
    paths = outside.name_systems(systems)
    renaming = TagMap.load(tag_map) if tag_map else TagMap({})
    reference = outside.read_layers(gold, options)
    blocks = {}
    for name, path in paths.items():
        blocks[name] = outside.renamed(
            outside.named_like(outside.read_layers(path, options), reference, name), renaming
        )
    layers = [layer for layer in reference.columns.tags if any(layer in block.layers for block in blocks.values())]
    require(layers, f"The gold has {', '.join(reference.columns.tags)}, but no system has any of that.")
    if lacking := [layer for layer in reference.columns.tags if layer not in layers]:
        log.info("No system has %s", ", ".join(lacking))
    for block in blocks.values():
        outside.warn_of_blanks(block, layers[0])

    same_words = {name: outside.have_same_words(reference, block) for name, block in blocks.items()}
    on_gold = {name: block if same_words[name] else _projected(block, reference) for name, block in blocks.items()}
    tables = {layer: gold_table(reference, on_gold, layer) for layer in layers}
    column = None if layers[0] == UNNAMED and not options.column else layers[0]
    comparison = Comparison.of(tables[layers[0]], len(blocks), f"Gold: {Path(gold).name}", column)
    by_layer = {name: _accuracies(tables, name) for name in blocks}
    if len(layers) == 1 and all(same_words.values()):
        return comparison
    f1 = {name: _f1(reference, block, same_words[name]) for name, block in blocks.items()}
    return replace(comparison, layers=by_layer, f1=f1, same_words=all(same_words.values()))


def gold_table(gold: Block, systems: Mapping[str, Block], layer: str) -> GoldTable:
    """For blocks that have the same words."""
    return GoldTable(prediction_table(gold, systems, layer), outside.compared_as(gold.layer(layer), layer))


def prediction_table(words: Block, systems: Mapping[str, Block], layer: str) -> PredictionTable:
    columns = {name: Prediction(outside.compared_as(block.layer(layer), layer)) for name, block in systems.items()}
    return PredictionTable(cut_long_text(words.text.normalised()), columns)


def _accuracies(tables: Mapping[str, GoldTable], name: str) -> dict[str, float]:
    accuracies = {layer: accuracy(table.inputs.columns[name], table.gold) for layer, table in tables.items()}
    copied = [layer for layer, share in accuracies.items() if share == 1 and len(tables[layer].gold) >= _TOO_GOOD_FROM]
    if copied:
        what = "tags" if copied == [UNNAMED] else ", ".join(copied)
        log.warning("%s has the gold's own %s throughout. Were they copied, and not predicted?", name, what)
    return accuracies


def _projected(system: Block, gold: Block) -> Block:
    from efbench.evaluation.alignment import Placed, project

    return project(Placed.of(system), Placed.of(gold))


def _f1(gold: Block, system: Block, same_words: bool) -> dict[str, float]:
    from efbench.evaluation.conll2018 import f1_scores

    # A list of words cannot show the tokens that they came from.
    if same_words and (
        len(gold.surface.forms) == gold.text.n_tokens or len(system.surface.forms) == gold.text.n_tokens
    ):
        system = replace(system, surface=gold.surface) if _is_respelt(gold, system) else system
    return f1_scores(gold, system)


def _is_respelt(first: Block, second: Block) -> bool:
    from efbench.evaluation.alignment import Placed

    return Placed.of(first).characters != Placed.of(second).characters
