"""Combining other taggers' output."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from efbench.combiners.contract import Combiner
from efbench.corpus.block import Block
from efbench.corpus.files import CorpusLike
from efbench.corpus.labels import Labels
from efbench.corpus.layer_names import TAG, find_layer
from efbench.corpus.tagmap import TagMap
from efbench.display import html_table
from efbench.errors import option, require
from efbench.evaluation.comparison import Comparison
from efbench.evaluation.error_analysis import ErrorAnalysis, placed_like
from efbench.formats.options import ColumnNames, LabelNames, ReadOptions
from efbench.model.saved_combiner import SavedCombiner
from efbench.output.annotation import Scores
from efbench.output.destination import Output
from efbench.output.overwriting import Guard, PathName, as_path
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import accuracy
from efbench.predictions.table import GoldTable
from efbench.training.options import TrainingOptions
from efbench.training.pool import Pool
from efbench.training.stack import COMBINER_N_BEST
from efbench.workflows.aligned import Aligned, align_systems
from efbench.workflows.combination_methods import Fitted, Methods
from efbench.workflows.comparison_files import ComparisonFiles
from efbench.workflows.evaluate import corpus_name
from efbench.workflows.system_names import System, Systems, is_path, name_systems, paths_in
from efbench.workflows.systems import compared_as, load_map

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

_WORDS_SHOWN = 10


@dataclass(frozen=True, eq=False, repr=False)
class Combination:
    """Several systems' output merged into one: a prediction for each of the `layers`.

    With gold, the predictions are cross-validated, `comparison` scores every combiner on the first layer, and
    `combiner` has learned from all of the gold.
    """

    aligned: Aligned
    layers: dict[str, Prediction]
    combiner: SavedCombiner
    comparison: Comparison | None = None

    @property
    def method(self) -> str:
        """The name of the first layer's combiner."""
        return self.combiner.record["system"]

    @property
    def prediction(self) -> Prediction:
        """The merged values of the first layer."""
        return next(iter(self.layers.values()))

    def to_frame(self) -> pd.DataFrame:
        """A row per word: `sentence` (from 0), `word`, and each layer's value with its `LAYER_confidence`."""
        import pandas as pd

        text = self.aligned.words.text
        columns: dict[str, Any] = {"sentence": text.sentence_of_token(), "word": text.words.strings()}
        for layer, prediction in self.layers.items():
            columns |= {layer: prediction.tags.strings(), f"{layer}_confidence": prediction.confidence()}
        return pd.DataFrame(columns)

    def summary(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it."""
        if self.comparison:
            return {**self.comparison.summary(), "chosen": self.method}
        roles = {**dict.fromkeys(self.aligned.systems, "tagger"), self.method: "combiner"}
        systems = [{"name": name, "role": role, "accuracy": None} for name, role in roles.items()]
        return {"tokens": self.aligned.words.text.n_tokens, "systems": systems, "chosen": self.method}

    def describe(self) -> str:
        """What was combined, and how."""
        others = [f"{saved.record['system']} for {layer}" for layer, saved in self.combiner.others.items()]
        return f"{len(self.aligned.systems)} systems with {', '.join([self.method, *others])}"

    def __repr__(self) -> str:
        return f"<Combination of {self.describe()}, on {self.aligned.words.text.n_tokens:,} words>"

    def _repr_html_(self) -> str:
        words = self.aligned.words.text.words
        shown = np.arange(min(len(words), _WORDS_SHOWN))
        columns = [
            labels.take(shown).filled("").strings() for labels in (words, *(p.tags for p in self.layers.values()))
        ]
        caption = f"{self.describe()}: the first {len(shown)} of {len(words):,} words"
        table = html_table(caption, zip(*columns, strict=True), ["word", *self.layers])
        return self.comparison._repr_html_() + table if self.comparison else table


def combine(
    systems: Systems,
    gold: CorpusLike | None = None,
    *,
    output: PathName | None = None,
    method: str | Combiner | Mapping[str, Combiner] | None = None,
    save: PathName | None = None,
    model: PathName | SavedCombiner | None = None,
    column: ColumnNames | None = None,
    tag_map: PathName | Mapping[str, str] | None = None,
    labels: LabelNames | None = None,
    report: PathName | None = None,
    errors: PathName | None = None,
    output_format: str | None = None,
    trust: bool = False,
    n_best: int = 0,
    overrides: Sequence[str] = (),
    config_dir: PathName | None = None,
    folds: int = 10,
    seed: int = 0,
    jobs: int = 1,
    word_column: str | int | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    force: bool = False,
) -> Combination:
    """Merge several taggers' output into one that is better, as `efbench combine` does.

    With gold, all combiners are cross-validated, and the best is kept. Without gold, three or more systems are merged
    by the method of Dawid and Skene, and two by a vote in which a tie goes to the first.

    Args:
        systems: A list of systems, or a dictionary from their names, as for `evaluate`.
        gold: The right values for the same text, to learn from and to cross-validate on.
        output: The file or folder to write the merged values to, or `-` for standard output. It is a copy of the first
            system's files, or a new file if the systems cut the text into different words.
        method: The combiner to keep: the name of one that `efbench list` shows or that `config_dir` defines, or a
            `Combiner` of your own. Of a dictionary of named combiners, the best is kept.
        save: A file to save the combiner in, as trained on all the gold.
        model: A saved combiner to apply, instead of training one. It finds its systems by name, or else by order.
        column: The layers to merge. By default these are all that two systems fill.
        tag_map: New names for the systems' tags: a dictionary, or a file with lines of old TAB new.
        labels: The names of numbered tags: a list, a file with a name a line, or Hugging Face's `config.json`.
        report: With gold, a report to write, as for `evaluate`.
        errors: With gold, a table of errors to write, as for `evaluate`.
        output_format: The format of the output, if its extension does not tell it.
        trust: Write the confidence in each value too.
        n_best: Write this many of each word's best values too.
        overrides: Changes to the settings of `method`, as in `efbench run`.
        config_dir: A folder of your own options, with combiners in its subfolder `combiners`.
        folds: The number of folds of the cross-validation.
        seed: The seed of all random choices.
        jobs: The number of cores to use, or -1 for all.
        word_column: The column of the words, by name or number.
        format: The files' format, if their extensions do not tell it.
        encoding: The files' encoding.
        header: Whether a table's first row names its columns.
        force: Replace an output that efbench did not write itself.
    """
    has_gold = gold is not None
    is_trained_here = has_gold or method is not None or tag_map is not None
    require(
        model is None or not is_trained_here,
        f"A saved combiner brings its method and map, and takes no {option('gold')}.",
    )
    require(has_gold or (report is None and errors is None), f"A report or a table of errors needs {option('gold')}.")
    require(isinstance(n_best, int) and n_best >= 0, f"{option('n_best')} takes a whole number from 0, not {n_best!r}.")
    training = TrainingOptions(folds, seed, Pool(jobs))
    methods = Methods.chosen(method, has_gold, overrides, config_dir, to_save=save is not None)
    options = ReadOptions(column, word_column, format, encoding, header, labels=labels)
    named = name_systems(systems)
    guard = Guard("combine", [*named.values(), *paths_in(gold)], force, also_read=[model, tag_map, labels])
    files = ComparisonFiles.checked(report, errors, guard, model=save)
    target = None if output is None else Output.of(output, output_format)
    if target and target.path:
        guard.check_place(target.path, target.is_folder)
        require(target.is_folder or guard.may_replace(target.path), str(guard.refusal(target.path)))

    if model is None:
        renaming = load_map(tag_map)
        aligned = align_systems(named, gold, options, renaming)
        result = _trained(aligned, methods, training, renaming, corpus_name(gold))
    else:
        result = _applied(model, named, options)
    log.info("Combined %s", result.describe())
    if save is not None:
        guard.save(save, result.combiner)
    if target:
        result.aligned.write(result.layers, target, Scores(trust, n_best), guard)
    if result.comparison:
        files.write(result.comparison)
    return result


def _trained(aligned: Aligned, methods: Methods, training: TrainingOptions, renaming: TagMap, gold: str) -> Combination:
    if aligned.gold:
        fitted = {layer: methods.with_gold(aligned.gold_table(layer), layer, training) for layer in aligned.layers}
    else:
        fitted = {layer: methods.without_gold(aligned.table(layer), layer) for layer in aligned.layers}
    first, *others = aligned.layers
    record = {**fitted[first].combiner.record, "systems": list(aligned.systems)}
    saved = SavedCombiner(
        fitted[first].combiner.model, renaming.targets, record, {layer: fitted[layer].combiner for layer in others}
    )
    predictions = {layer: own.prediction for layer, own in fitted.items()}
    about = f"Combiners under {training.folds}-fold cross-validation on {gold}"
    comparison = _compared(aligned, aligned.gold, fitted, about) if aligned.gold else None
    return Combination(aligned, predictions, saved, comparison)


def _compared(aligned: Aligned, gold: Block, fitted: Mapping[str, Fitted], about: str) -> Comparison:
    tables = {layer: own.tested for layer, own in fitted.items() if own.tested}
    first = aligned.layers[0]
    analyse = partial(_analysis, gold, tables, tuple(aligned.systems))
    comparison = Comparison.of(
        tables[first], len(aligned.having(first)), about, None if first == TAG else first, analyse
    )
    comparison = replace(comparison, warnings=aligned.warnings)
    if len(tables) == 1:
        return comparison

    def accuracies(values: Mapping[str, Labels]) -> dict[str, float]:
        own = {layer: Prediction(compared_as(values[layer], layer)) for layer in tables if layer in values}
        return {layer: accuracy(prediction, tables[layer].gold) for layer, prediction in own.items()}

    by_layer = {name: accuracies(block.layers) for name, block in aligned.systems.items()}
    by_layer["combined"] = accuracies({layer: own.prediction.tags for layer, own in fitted.items()})
    return replace(comparison, layers=by_layer)


def _analysis(gold: Block, tables: Mapping[str, GoldTable], taggers: tuple[str, ...]) -> ErrorAnalysis:
    return ErrorAnalysis(placed_like(gold, next(iter(tables.values())).text), tables, taggers)


def _applied(given: PathName | SavedCombiner, systems: dict[str, System], options: ReadOptions) -> Combination:
    is_known = is_path(given) or isinstance(given, SavedCombiner)
    require(is_known, f"{option('model')} takes a saved combiner or its file, not a {type(given).__name__}.")
    saved = given if isinstance(given, SavedCombiner) else SavedCombiner.load(as_path(given))
    if not saved.others:
        options = replace(options, column=options.column or saved.record["column"])
    aligned = align_systems(_as_wanted(saved, systems), None, options, TagMap(saved.renamed))
    first = (saved.record["column"] or TAG) if saved.others else aligned.layers[0]
    combiners = {first: saved, **saved.others}
    predictions = {}
    for asked in options.columns if saved.others and options.column else combiners:
        own = find_layer(asked, combiners)
        require(own, f"The combiner has no layer {asked!r}. It has: {', '.join(combiners)}.")
        model = combiners[own or asked].model
        layer = find_layer(asked, aligned.layers) or asked
        lacking = [name for name in model.systems if name not in aligned.having(layer)]
        require(not lacking, f"The combiner needs {layer} from {', '.join(lacking)}.")
        predictions[layer] = model.predict(aligned.table(layer), COMBINER_N_BEST)
    return Combination(aligned, predictions, saved)


def _as_wanted(saved: SavedCombiner, systems: dict[str, System]) -> dict[str, System]:
    """The systems under the combiner's names for them. If they have other names, they are matched by order."""
    wanted = saved.record.get("systems") or saved.model.systems
    if set(systems) == set(wanted):
        return systems
    pairs = list(zip(systems, wanted, strict=False))
    in_order = len(systems) == len(wanted) and all(given == name or given not in wanted for given, name in pairs)
    require(in_order, f"The combiner needs files for {', '.join(wanted)}: in that order, or each as NAME=PATH.")
    log.info("Taking %s", ", ".join(f"{given} as {name}" for given, name in pairs))
    return dict(zip(wanted, systems.values(), strict=True))
