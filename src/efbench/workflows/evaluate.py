"""Scoring systems against the gold."""

from __future__ import annotations

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from efbench.corpus.block import Block
from efbench.corpus.corpus import Corpus
from efbench.corpus.files import CorpusLike
from efbench.corpus.layer_names import TAG
from efbench.errors import require
from efbench.evaluation.comparison import Comparison
from efbench.evaluation.error_analysis import ErrorAnalysis, placed_like
from efbench.fetching.ud_languages import name_after_prefix
from efbench.formats.options import ColumnNames, LabelNames, ReadOptions
from efbench.output.overwriting import Guard, PathName
from efbench.predictions.resampling import accuracy
from efbench.predictions.table import GoldTable
from efbench.workflows import systems as outside
from efbench.workflows.comparison_files import ComparisonFiles
from efbench.workflows.system_names import Systems, is_path, name_systems, paths_in
from efbench.workflows.systems import SystemOutput

log = logging.getLogger(__name__)

_TOO_GOOD_FROM = 200  # Words, all of them right.
_MOST_SHARED = 0.05  # Any two texts of one kind may share some formulas.


def evaluate(
    gold: CorpusLike,
    systems: Systems = (),
    *,
    column: ColumnNames | None = None,
    train: CorpusLike | None = None,
    tag_map: PathName | Mapping[str, str] | None = None,
    labels: LabelNames | None = None,
    report: PathName | None = None,
    errors: PathName | None = None,
    word_column: str | int | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    header: bool | None = None,
    force: bool = False,
) -> Comparison:
    """Compare any taggers' output with the gold and with each other, as `efbench evaluate` does.

    Args:
        gold: The right values: one or more paths, `ud:NAME` for a treebank's test part, a pandas table with a row per
            word, a `Corpus`, or sentences of (word, tag).
        systems: A list of systems, or a dictionary from their names. Each is given as the gold is, or as a list of
            tags for each of the gold's sentences, or as a model, a model's file or `ud:NAME`, which then tags the
            gold's words. With `ud:NAME` as the gold, the default is that treebank's own model.
        column: The layers to score. By default these are all that the gold fills. The first is ranked and tested.
        train: The corpus that the systems learned from, which tells known words from unknown ones.
        tag_map: New names for the systems' tags: a dictionary, or a file with lines of old TAB new.
        labels: The names of numbered tags: a list, a file with a name a line, or Hugging Face's `config.json`.
        report: A file to write: a page with the error explorer (`.html`), or tables (`.md`, `.tex`, `.csv`, `.txt`).
        errors: A `.tsv` or `.csv` file to write, with a row per system, layer and wrong word.
        word_column: The column of the words, by name or number.
        format: The files' format, if their extensions do not tell it.
        encoding: The files' encoding.
        header: Whether a table's first row names its columns.
        force: Replace an output that efbench did not write itself.
    """
    options = ReadOptions(column, word_column, format, encoding, header, labels=labels)
    if isinstance(systems, list | tuple) and not systems and is_path(gold) and name_after_prefix(gold) is not None:
        systems = [gold]
    named = name_systems(systems)
    guard = Guard("evaluate", [*paths_in(gold), *named.values()], force, also_read=[*paths_in(train), tag_map, labels])
    files = ComparisonFiles.checked(report, errors, guard)

    renaming = outside.load_map(tag_map)
    reference = outside.read_layers(gold, options)
    if outside.is_one_output(systems, reference):
        named = name_systems([systems])
    outputs = {
        name: outside.read_system(name, system, reference, options).named_like(reference, name).mapped(renaming)
        for name, system in named.items()
    }
    training = None if train is None else outside.read_layers(train, options, to_learn_from=True)
    comparison = _Evaluation(reference, outputs, training).comparison(f"Gold: {corpus_name(gold)}", bool(column))
    for warning in comparison.warnings:
        log.warning("%s", warning)
    files.write(comparison)
    return comparison


def corpus_name(corpus: object) -> str:
    """What a report calls a corpus."""
    return ", ".join(Path(path).name or str(path) for path in paths_in(corpus)) or "the given data"


@dataclass(frozen=True, eq=False)
class _Evaluation:
    """The gold, the systems' output in their own words, and what they learned from if that is known."""

    gold: Block
    outputs: Mapping[str, SystemOutput]
    training: Block | None

    def comparison(self, about: str, column_was_asked: bool) -> Comparison:
        first = self.layers[0]
        column = None if first == TAG and not column_was_asked else first
        comparison = Comparison.of(self.tables[first], len(self.outputs), about, column, self._analysis)
        accuracies = {
            name: {layer: accuracy(table.inputs.columns[name], table.gold) for layer, table in self.tables.items()}
            for name in self.outputs
        }
        comparison = replace(comparison, warnings=tuple(self._warnings(accuracies)))
        if len(self.layers) == 1 and not self.with_other_words:
            return comparison
        f1 = {name: self._f1(name) for name in self.outputs}
        return replace(comparison, layers=accuracies, f1=f1, same_words=not self.with_other_words)

    @cached_property
    def layers(self) -> list[str]:
        """The gold's layers that any system has."""
        offered = self.gold.columns.tags
        layers = [layer for layer in offered if any(layer in output.block.layers for output in self.outputs.values())]
        require(layers, f"The gold has {', '.join(offered)}, but no system has any of that.")
        if lacking := [layer for layer in offered if layer not in layers]:
            log.info("No system has %s", ", ".join(lacking))
        return layers

    @cached_property
    def with_other_words(self) -> set[str]:
        return {name for name, output in self.outputs.items() if not outside.have_same_words(self.gold, output.block)}

    @cached_property
    def on_gold(self) -> dict[str, SystemOutput]:
        return {
            name: output.on_words_of(self.gold) if name in self.with_other_words else output
            for name, output in self.outputs.items()
        }

    @cached_property
    def tables(self) -> dict[str, GoldTable]:
        blocks = {name: output.block for name, output in self.on_gold.items()}
        tables = {layer: outside.gold_table(self.gold, blocks, layer) for layer in self.layers}
        if (vocabulary := self._vocabulary()) is None:
            return tables
        known = self.gold.text.words.normalised().satisfy(vocabulary.__contains__)
        return {layer: replace(table, inputs=replace(table.inputs, known=known)) for layer, table in tables.items()}

    def _vocabulary(self) -> Collection[str] | None:
        """The known words: those of the training corpus, or else those of a model that is the only system."""
        if self.training:
            return set(self.training.text.words.normalised().names)
        first, *others = self.outputs.values()
        return None if others else first.vocabulary

    def _warnings(self, accuracies: Mapping[str, Mapping[str, float]]) -> list[str]:
        warnings = []
        for name, output in self.outputs.items():
            if lacking := [layer for layer in self.layers if layer not in output.block.layers]:
                warnings.append(f"{name} has no {', '.join(lacking)}, so all its values there count as blank.")
            warnings += outside.blanks_in(output.block, self.layers[0])
            if self.with_other_words and not output.has_own_words:
                others = ", ".join(other for other in self.outputs if other in self.with_other_words)
                warnings.append(f"{name} was given the gold's words, unlike {others}, so it has the easier task.")
            perfect = [layer for layer, share in accuracies[name].items() if share == 1]
            if output.memorised > _MOST_SHARED:
                warnings.append(f"{name} was trained on {output.memorised:.0%} of the gold, and so scores too high.")
            elif perfect and self.gold.text.n_tokens >= _TOO_GOOD_FROM and output.vocabulary is None:
                what = "tags" if perfect == [TAG] else ", ".join(perfect)
                warnings.append(f"{name} has the gold's own {what} throughout. Were they copied, and not predicted?")
        return warnings

    def _f1(self, name: str) -> dict[str, float]:
        from efbench.evaluation.alignment import Placed
        from efbench.evaluation.conll2018 import f1_scores

        gold, system = self.gold, self.outputs[name].block
        is_list_of_words = gold.text.n_tokens in (len(gold.surface.forms), len(system.surface.forms))
        # A list of words cannot show the tokens that they came from.
        if name not in self.with_other_words and is_list_of_words:
            is_respelt = Placed.of(gold).characters != Placed.of(system).characters
            system = replace(system, surface=gold.surface) if is_respelt else system
        return f1_scores(gold, system)

    def _analysis(self) -> ErrorAnalysis:
        from efbench.evaluation.alignment import Placed
        from efbench.evaluation.miscuts import miscut_sentences, miscuts

        text = self.tables[self.layers[0]].text
        tables = {}
        for layer, table in self.tables.items():
            tables[layer] = table.with_columns(
                {name: output.prediction(layer) for name, output in self.on_gold.items()}
            )
        cuts = {
            name: miscuts(Placed.of(self.gold), Placed.of(output.block))
            if name in self.with_other_words
            else miscut_sentences(self.gold, output.block)
            for name, output in self.outputs.items()
        }
        return ErrorAnalysis(placed_like(self.gold, text), tables, tuple(self.outputs), self._training_corpora(), cuts)

    def _training_corpora(self) -> dict[str, Corpus]:
        if not self.training:
            return {}
        training = SystemOutput(self.training).named_like(self.gold, "the training corpus").block
        text = training.text.normalised()
        return {layer: Corpus(text, outside.compared_as(training.layer(layer), layer)) for layer in self.layers}
