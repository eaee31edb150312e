"""Combining other taggers' files."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from efbench.combiners.boosted_forest import BoostedForest
from efbench.combiners.contract import Combiner
from efbench.combiners.dawid_skene import DawidSkene
from efbench.combiners.ensemble_forest import EnsembleForest
from efbench.combiners.majvote import MajVote, MajVoteModel
from efbench.combiners.tagpair import TagPair
from efbench.combiners.tagpair_similar import TagPairSimilar
from efbench.combiners.weighted_vote import WeightedVote
from efbench.combiners.wpdv import Wpdv
from efbench.corpus.block import Block
from efbench.corpus.tagmap import TagMap
from efbench.errors import require
from efbench.evaluation.comparison import Comparison
from efbench.formats.collection import corpus_files
from efbench.formats.headings import UNNAMED
from efbench.formats.layers import columns_to_read, columns_to_write
from efbench.formats.options import ReadOptions
from efbench.model.saved_combiner import SavedCombiner
from efbench.output.destination import Output
from efbench.output.overwriting import Guard
from efbench.output.writer import Targets
from efbench.output.writing import Annotated, Scores, check_destination, write_annotated
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import accuracy
from efbench.predictions.table import GoldTable, PredictionTable
from efbench.training.pool import Pool
from efbench.training.stack import COMBINER_N_BEST, cross_validate_combiners
from efbench.workflows import systems as outside
from efbench.workflows.evaluate import gold_table, prediction_table
from efbench.workflows.systems import Systems
from efbench.workflows.train import provenance

log = logging.getLogger(__name__)

COMBINERS: dict[str, Combiner] = {
    "majvote": MajVote(),
    "weighted_vote": WeightedVote(),
    "dawid_skene": DawidSkene(),
    "tagpair_similar": TagPairSimilar(),
    "tagpair": TagPair(),
    "wpdv": Wpdv(),
    "ensemble_forest": EnsembleForest(),
    "boosted_forest": BoostedForest(),
}
WITHOUT_GOLD = ("dawid_skene", "majvote")
# Lemmas, and tags past this many, are too rare each for anything to be learned about them.
_VOTES = ("majvote", "weighted_vote")
_MOST_LEARNED_TAGS = 1_000


@dataclass(frozen=True, eq=False)
class Aligned:
    """The systems, and any gold, on the same words. If `as_in_file`, those are the words of the first system."""

    systems: dict[str, Block]
    gold: Block | None
    path: str | Path
    options: ReadOptions
    as_in_file: bool

    @property
    def words(self) -> Block:
        return next(iter(self.systems.values()))

    def having(self, layer: str) -> dict[str, Block]:
        return {name: block for name, block in self.systems.items() if layer in block.layers}


@dataclass(frozen=True, eq=False)
class Combination:
    """With gold, the predictions are cross-validated, and `combiner` has learned from all of it.

    `method`, `prediction` and `comparison` are about the first layer.
    """

    aligned: Aligned
    layers: dict[str, Prediction]
    combiner: SavedCombiner
    comparison: Comparison | None = None

    @property
    def method(self) -> str:
        return self.combiner.record["system"]

    @property
    def prediction(self) -> Prediction:
        return next(iter(self.layers.values()))


def combine(
    systems: Systems,
    gold: str | Path | None = None,
    *,
    method: str | None = None,
    tag_map: str | None = None,
    folds: int = 10,
    seed: int = 0,
    jobs: int = 1,
    **reading: Any,
) -> Combination:
    """With gold, cross-validate all combiners and keep the best, or `method`. Without, use Dawid-Skene.

    Without a `column`, each layer that two systems fill is combined. `reading` is as for `read_corpus`.
    """
    choices = COMBINERS if gold else WITHOUT_GOLD
    require(
        method in (None, *choices), f"{'With' if gold else 'Without'} gold, the method is one of {', '.join(choices)}."
    )
    require(seed >= 0, f"The seed cannot be negative: {seed}.")
    renaming = TagMap.load(tag_map) if tag_map else TagMap({})
    aligned, layers = _align(outside.name_systems(systems), gold, ReadOptions(**reading), renaming)
    results = {}
    for layer in layers:
        if aligned.gold:
            table = gold_table(aligned.gold, aligned.having(layer), layer)
            about = f"Combiners under {folds}-fold cross-validation on {Path(gold or '').name}"
            results[layer] = _with_gold(table, layer, method, about, folds, seed, Pool(jobs))
        else:
            results[layer] = _without_gold(prediction_table(aligned.words, aligned.having(layer), layer), layer, method)
    first, *others = layers
    _, saved, comparison = results[first]
    record = {**saved.record, "systems": list(aligned.systems)}
    saved = SavedCombiner(saved.model, renaming.targets, record, {layer: results[layer][1] for layer in others})
    predictions = {layer: prediction for layer, (prediction, _, _) in results.items()}
    if comparison and aligned.gold and others:
        by_layer = {name: _accuracies(block.layers, aligned.gold, layers) for name, block in aligned.systems.items()}
        by_layer["combined"] = _accuracies({layer: p.tags for layer, p in predictions.items()}, aligned.gold, layers)
        comparison = replace(comparison, layers=by_layer)
    return Combination(aligned, predictions, saved, comparison)


def apply(saved: SavedCombiner, systems: Systems, **reading: Any) -> Combination:
    """Files are matched with the systems by name or, if they have other names, by order."""
    paths = outside.name_systems(systems)
    wanted = saved.record.get("systems") or saved.model.systems
    if set(paths) != set(wanted):
        in_order = len(paths) == len(wanted) and all(
            a == b or a not in wanted for a, b in zip(paths, wanted, strict=True)
        )
        require(in_order, f"The combiner needs files for {', '.join(wanted)}: in that order, or each as NAME=PATH.")
        log.info("Taking %s", ", ".join(f"{a} as {b}" for a, b in zip(paths, wanted, strict=True)))
        paths = dict(zip(wanted, paths.values(), strict=True))
    options = ReadOptions(**reading)
    if not saved.others:
        options = replace(options, column=options.column or saved.record["column"])
    aligned, layers = _align(paths, None, options, TagMap(saved.renamed))
    first = saved.record["column"] or UNNAMED
    combiners = {first if saved.others else layers[0]: saved, **saved.others}
    predictions = {}
    for layer in options.columns if saved.others and options.column else combiners:
        require(layer in combiners, f"The combiner has no layer {layer!r}. It has: {', '.join(combiners)}.")
        model = combiners[layer].model
        lacking = [name for name in model.systems if name not in aligned.having(layer)]
        require(not lacking, f"The combiner needs {layer} from {', '.join(lacking)}.")
        predictions[layer] = model.predict(
            prediction_table(aligned.words, aligned.having(layer), layer), COMBINER_N_BEST
        )
    return Combination(aligned, predictions, saved)


def _align(
    paths: Mapping[str, str | Path], gold: str | Path | None, options: ReadOptions, renaming: TagMap
) -> tuple[Aligned, list[str]]:
    blocks = {name: outside.renamed(outside.read_layers(path, options), renaming) for name, path in paths.items()}
    reference = outside.read_layers(gold, options) if gold else None
    named = reference or next((b for b in blocks.values() if UNNAMED not in b.layers), next(iter(blocks.values())))
    blocks = {name: outside.named_like(block, named, name) for name, block in blocks.items()}
    offered = [layer for block in ([reference] if reference else blocks.values()) for layer in block.columns.tags]
    layers = [
        layer
        for layer in dict.fromkeys(offered)
        if sum(layer in block.columns.tags for block in blocks.values()) >= min(2, len(blocks))
    ]
    require(layers, f"No two systems have the same layer of {', '.join(dict.fromkeys(offered))}.")
    layers.sort(key=outside.NOT_TAGS.__contains__)
    for block in blocks.values():
        if layers[0] in block.layers:
            outside.warn_of_blanks(block, layers[0])

    first = next(iter(blocks.values()))
    if not all(outside.have_same_words(first, block) for block in (*blocks.values(), reference or first)):
        from efbench.evaluation.common_words import on_common_words

        log.info("The files cut the text into different words, so the systems vote on those too")
        common, reference = on_common_words(list(blocks.values()), reference)
        blocks = dict(zip(blocks, common, strict=True))
    as_in_file = outside.have_same_words(first, next(iter(blocks.values())))
    return Aligned(blocks, reference, next(iter(paths.values())), options, as_in_file), layers


_Result = tuple[Prediction, SavedCombiner, Comparison | None]


def _only_votes(table: PredictionTable, layer: str) -> bool:
    return layer == "lemma" or len(table.encode()[1]) > _MOST_LEARNED_TAGS


def _column(layer: str) -> str | None:
    return None if layer == UNNAMED else layer


def _without_gold(table: PredictionTable, layer: str, method: str | None) -> _Result:
    method = "majvote" if _only_votes(table, layer) else method or WITHOUT_GOLD[0]
    model = DawidSkene().fit_without_gold(table) if method == "dawid_skene" else MajVoteModel(table.systems, False)
    saved = SavedCombiner(model, {}, {"system": method, "column": _column(layer)})
    return model.predict(table, COMBINER_N_BEST), saved, None


def _with_gold(
    table: GoldTable, layer: str, method: str | None, about: str, folds: int, seed: int, pool: Pool
) -> _Result:
    names = _VOTES if _only_votes(table.inputs, layer) else COMBINERS
    # A file may well be called majvote.tsv, if an earlier run wrote it.
    labels = {name: name + " (combined)" * (name in table.inputs.systems) for name in names}
    combiners = {label: COMBINERS[name] for name, label in labels.items()}
    columns = cross_validate_combiners(combiners, table, folds, seed, pool)
    tested = table.with_columns(columns)
    comparison = Comparison.of(tested, len(table.inputs.systems), about, _column(layer))
    best = labels.get(method or "") or max(combiners, key=comparison.accuracies().__getitem__)
    record = provenance(combiners[best], tested, system=best, column=_column(layer), folds=folds, seed=seed)
    return columns[best], SavedCombiner(combiners[best].fit(table, seed), {}, record), comparison


def _accuracies(values: Mapping[str, Any], gold: Block, layers: list[str]) -> dict[str, float]:
    def share(layer: str) -> float:
        return accuracy(
            Prediction(outside.compared_as(values[layer], layer)), outside.compared_as(gold.layer(layer), layer)
        )

    return {layer: share(layer) for layer in layers if layer in values}


def write_combined(combination: Combination, output: Output, scores: Scores, guard: Guard) -> None:
    """Into a copy of the first system's files, in the columns that were read; or afresh, if the words are others."""
    aligned = combination.aligned
    options = aligned.options
    tagsets = {layer: prediction.tags.names for layer, prediction in combination.layers.items()}
    annotation = scores.annotation(combination.layers)
    files = corpus_files([aligned.path], replace(options, quiet=True))

    def columns(block: Block) -> dict[str, str]:
        read = columns_to_read(block, options.columns, several=True)
        if len(tagsets) == len(read) == 1:
            return dict(zip(tagsets, read.values(), strict=True))
        return (
            {layer: read[layer] for layer in tagsets}
            if tagsets.keys() <= read.keys()
            else columns_to_write(block, tagsets)
        )

    def copies() -> Iterator[Annotated]:
        start = 0
        for file in files:
            for block in file.blocks(options):
                yield Annotated(file, block, annotation.of_words(start, start + block.text.n_tokens))
                start += block.text.n_tokens

    annotated = copies()
    if not aligned.as_in_file:
        require(not output.is_folder, "The systems' words differ, so there is one output. Name a file.")
        files = [replace(files[0], format="raw")]
        annotated = iter([Annotated(files[0], aligned.words, annotation)])
        output = output if output.format_for(files) else replace(output, format="conllu")
    check_destination(output, files, guard)
    write_annotated(annotated, files, output, Targets(tagsets, find=columns), guard, options.encoding)
