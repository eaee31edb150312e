"""Training an experiment's taggers and combiners, and counting what they get right."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from efbench.arrays import offsets_of
from efbench.corpus.alternatives import taggings
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels
from efbench.corpus.split import Parts
from efbench.corpus.tagmap import TagMap
from efbench.evaluation.accuracy import accuracy
from efbench.evaluation.counts import Counts
from efbench.evaluation.scored import Record, Scored
from efbench.experiment.details import Details
from efbench.experiment.experiment import Experiment
from efbench.experiment.outside_files import copies_of_the_gold, refuse_files_that_knew_the_examples
from efbench.experiment.pooling import join_tables, join_texts
from efbench.experiment.stacking import run_systems
from efbench.experiment.store import COUNTS_BY_VALUE, FOLD, TEST_ON, Findings
from efbench.predictions.prediction import Prediction
from efbench.predictions.table import GoldTable
from efbench.training.pool import Pool

log = logging.getLogger(__name__)

_MOST_TAGS_SPELT_LIKE_WORDS = 20


class _Tagged(NamedTuple):
    """All systems' output from one training part. `seconds` are those of fitting, of `examples` and of `tests`."""

    examples: GoldTable
    tests: list[GoldTable]
    seconds: dict[str, list[float]]
    unfit: tuple[str, ...]
    notes: tuple[str, ...]


def score_systems(
    experiment: Experiment,
    folds: Sequence[Parts],
    other_tests: Mapping[str, Corpus],
    tag_map: TagMap | None,
    workers: Pool,
) -> Findings:
    """Train and score all systems. With several folds, the parts `train` and `test` pool them."""
    rounds = []
    for number, parts in enumerate(folds, 1):
        if len(folds) > 1:
            log.debug("Fold %d of %d", number, len(folds))
        rounds.append(_tag(experiment, parts, [parts.test, *other_tests.values()], workers))

    log.debug("Counting")
    examples = join_tables([tagged.examples for tagged in rounds])
    test = join_tables([tagged.tests[0] for tagged in rounds])
    notes = list(dict.fromkeys(note for tagged in rounds for note in tagged.notes))
    notes += copies_of_the_gold(experiment.taggers, test)
    for note in notes:
        log.warning("%s", note)
    alternatives = [Labels.join(pieces) for pieces in zip(*(taggings(parts.test) for parts in folds), strict=True)]
    combiners = experiment.all_combiners()
    taggers = [name for name in test.inputs.columns if name not in combiners]
    unfit = {name for tagged in rounds for name in tagged.unfit}
    counts = Counts()
    if fit := [name for name in taggers if name not in unfit]:
        counts.add_part("train", examples.only([name for name in test.inputs.systems if name not in unfit]), len(fit))
    counts.add_test(test, len(taggers), tag_map, alternatives)
    counts.add_sentences(test)
    if _are_words(test):
        for name in COUNTS_BY_VALUE:
            counts.pop(name, None)
    if unmapped := counts.get("unmapped"):
        log.warning("The tag map lacks %s", ", ".join(f"{row['tag']} ({row['gold']})" for row in unmapped))

    scores = _timed_scores(rounds, counts.pop("accuracy"), {"train": examples, "test": test})
    for number, tagged in enumerate(rounds if len(rounds) > 1 else [], 1):
        scores += _scores(f"{FOLD}{number}", tagged.tests[0])
    for name, table in zip(other_tests, rounds[0].tests[1:], strict=True):
        scores += _scores(f"{TEST_ON}{name}", table)
    for row in scores:
        row["role"] = "combiner" if row["system"] in combiners else "tagger"
    return Findings(scores, counts, examples, test, Details.of(test, folds), notes)


def _tag(experiment: Experiment, parts: Parts, tests: Sequence[Corpus], workers: Pool) -> _Tagged:
    """The test parts are tagged as one text, and their gold joins it only afterwards."""
    text = join_texts([test.text for test in tests])
    stack = run_systems(
        experiment.taggers,
        experiment.all_combiners(),
        experiment.protocol,
        experiment.knowledge,
        parts.train,
        parts.development,
        text,
        experiment.seed,
        workers,
    )

    starts = offsets_of(np.array([test.text.n_tokens for test in tests]))[:-1]
    tables = []
    for test, start in zip(tests, starts, strict=True):
        tokens = start + np.arange(test.text.n_tokens)
        tables.append(GoldTable(stack.test.on(test.text, tokens), test.gold))
    if not experiment.protocol.in_sample:
        taggers = {name: tagger for name, tagger in experiment.taggers.items() if name not in stack.unfit}
        refuse_files_that_knew_the_examples(taggers, experiment.all_combiners(), stack.examples, tables[0])
    seconds = {name: [done.fit_seconds, *done.predict_seconds[:2]] for name, done in stack.outcomes.items()}
    return _Tagged(_tags_only(stack.examples), tables, seconds, stack.unfit, stack.notes)


def _are_words(table: GoldTable) -> bool:
    """Whether the gold's values are words, as lemmas are. Of a tagset, only the punctuation also occurs in the text."""
    words = {word.casefold() for word in table.text.words.names}
    values = [value.casefold() for value in table.gold.names if any(map(str.isalpha, value))]
    return 4 * sum(value in words for value in values) > len(values) > _MOST_TAGS_SPELT_LIKE_WORDS


def _tags_only(table: GoldTable) -> GoldTable:
    """Nothing is counted on the examples' scores, which would take most of the memory of many folds."""
    columns = {name: Prediction(column.tags) for name, column in table.inputs.columns.items()}
    return GoldTable(replace(table.inputs, columns=columns), table.gold)


def _timed_scores(rounds: Sequence[_Tagged], accuracies: list[Record], parts: Mapping[str, GoldTable]) -> list[Record]:
    """A row per system and part. Foreign columns, and files on a part that they lack, have times but no accuracies."""
    found = {(row["system"], row["part"]): row for row in accuracies}
    scores = []
    for system in rounds[0].seconds:
        fitting, *tagging = np.sum([tagged.seconds[system] for tagged in rounds], axis=0).tolist()
        for (part, table), seconds in zip(parts.items(), tagging, strict=True):
            row = found.get((system, part), {"system": system, "part": part, "tokens": table.text.n_tokens})
            scores.append({**row, "fit_seconds": fitting, "predict_seconds": seconds})
    return scores


def _scores(part: str, table: GoldTable) -> list[Record]:
    table = table.tagged_only()
    return [{**row, "part": part} for row in accuracy(Scored.of(table), table.inputs.known)]
