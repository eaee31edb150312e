"""Training an ensemble on a corpus, with an honest figure for its accuracy."""

import importlib.metadata
import logging
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from efbench.arrays import Ints, spans
from efbench.corpus.corpus import Corpus
from efbench.corpus.files import as_corpus
from efbench.corpus.labels import Labels, index_of
from efbench.corpus.sentence_ends import cut_long_sentences
from efbench.corpus.split import fold_of_sentence, require_groups, units_of
from efbench.corpus.split import folds as folds_of
from efbench.corpus.text import Text
from efbench.errors import InputError, require
from efbench.knowledge.learning import Sources, learn_knowledge, require_readers
from efbench.knowledge.student import Student, taught_by, text_to_teach
from efbench.lexicon.lexicon import Lexicon
from efbench.model.ensemble import Ensemble
from efbench.model.presets import Preset, preset_of
from efbench.model.storage import check_savable
from efbench.predictions.calibration import Calibration
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import accuracy, reassemble
from efbench.predictions.table import GoldTable
from efbench.runtime.signature import code, settings
from efbench.segmentation.untrained import UntrainedSegmenter
from efbench.training.plan import Plan, plan_taggers
from efbench.training.pool import Pool
from efbench.training.stack import Stack, cross_validate_combiners, stack_taggers, unlabelled_text
from efbench.training.tasks import Task
from efbench.workflows.sources import Places, read_sources

log = logging.getLogger(__name__)

_NEARLY_AS_GOOD = 0.01


class Trained(NamedTuple):
    """`held_out` has the ensemble's tags for each training word, from outside the word's fold.

    `lexicon` is the one that those tags come from, which may be less than the model's.
    """

    ensemble: Ensemble
    held_out: Prediction
    folds: Ints
    lexicon: Lexicon | None = None


def train(
    corpus: Any,
    preset: str | Preset = "best",
    *,
    column: str | None = None,
    lexicon: str | Path | None = None,
    raw: Places = None,
    also: Places = None,
    teacher: str | Path | None = None,
    folds: int = 5,
    seed: int = 0,
    jobs: int = 1,
) -> Ensemble:
    """Train the taggers on all of the corpus, and the combiner on their out-of-fold output.

    The corpus is a `Corpus`, a path, or sentences of (word, tag). `column` says where in a file the tags are,
    and belong. The model's `record` has its cross-validated accuracy. It also learns from the files of any `lexicon`,
    `raw` text, and related corpus (`also`). The preset `distilled` learns from the raw text as the model file
    `teacher` tags it, or else as `best` does.
    """
    corpus = as_corpus(corpus, column, to_learn_from=True)
    segmenter = partial(UntrainedSegmenter, set(corpus.text.words.names))
    sources = read_sources(lexicon, raw, also, teacher, {column or "tag": corpus.gold}, segmenter)
    trained = train_and_validate(corpus, preset, column=column, folds=folds, seed=seed, jobs=jobs, sources=sources)
    return trained.ensemble


def train_and_validate(
    corpus: Corpus,
    preset: str | Preset,
    *,
    column: str | None,
    folds: int,
    seed: int,
    jobs: int,
    sources: Sources | None = None,
) -> Trained:
    chosen = preset_of(preset)
    sources = Sources() if sources is None else sources
    if chosen.distilled:
        return _distil(corpus, chosen, sources, column=column, folds=folds, seed=seed, jobs=jobs)
    require(not sources.teacher, "A teacher is for the preset distilled. Add --preset distilled.")
    check_savable({**chosen.taggers, **chosen.combiners})
    whole = cut_long_sentences(corpus.normalised())
    corpus, twins = _without_repeats(whole)
    require_groups(corpus.text, folds)
    if corpus.text.groups is None:
        corpus = corpus.grouped_honestly(folds)
        n_units = int(units_of(corpus.text, at_least=folds).max(initial=0)) + 1
        folds = min(folds, max(n_units, 2))
    require(seed >= 0, f"The seed cannot be negative: {seed}.")
    require(folds > 1, "There must be at least 2 folds.")
    fold_of_word = fold_of_sentence(corpus.text, folds, seed)[corpus.text.sentence_of_token()]
    learned = None
    if sources:
        require_readers(chosen.taggers)
        learned = learn_knowledge(corpus, sources, fold_of_word, seed)
        corpus = learned.corpus
        chosen = replace(chosen, taggers=learned.members(chosen.taggers, combined=bool(chosen.combiners)))

    stack, table = cross_validated(corpus, chosen, folds, seed, jobs, keep_models=True)
    record = provenance(chosen, table, column=column, folds=folds, seed=seed, **_about(whole, corpus))
    name = max(chosen.combiners or chosen.taggers, key=record["accuracy"].__getitem__)
    # Sources and teachers are learned from all of the gold, so with them half of the data would look better than it is.
    is_helped = learned or isinstance(chosen.taggers.get(name), Student)
    growth = None if is_helped else _growth(corpus, chosen, record["accuracy"], folds, seed, Pool(jobs))
    record |= {"system": name, "growth": growth}
    combiner = None
    if chosen.combiners:
        log.info("Training %s on all folds", name)
        combiner = chosen.combiners[name].fit(stack.examples, seed)
    members = {tagger: outcome.model for tagger, outcome in stack.outcomes.items()}
    ensemble = Ensemble(members, tuple(stack.test.foreign), combiner, index_of(corpus.text.words.names), record)
    if not combiner:
        ensemble = replace(ensemble, calibration=_calibration(table, name))
    if learned:
        ensemble = replace(ensemble, knowledge=learned.knowledge, record=record | {"knowledge": learned.record})

    lexicon = learned.lexicon if learned else None
    if stack.test.foreign:  # Some sentences were a foreign tagger's alone.
        return Trained(ensemble, Prediction(Labels.missing(len(twins))), fold_of_word[twins], lexicon)
    return Trained(ensemble, table.inputs.columns[name].take(twins), fold_of_word[twins], lexicon)


def _distil(corpus: Corpus, preset: Preset, sources: Sources, **options: Any) -> Trained:
    """Without a teacher, the preset's systems become one, and learn from all the sources."""
    if not sources.raw:
        raise InputError("The preset distilled learns from raw text that a slower model tags. Name some with --raw.")
    require(not (sources.teacher and sources.also), "The teacher is trained already, so it cannot learn from --also.")
    corpus = corpus.normalised()
    raw = text_to_teach(sources.raw(), [corpus.text])
    record: dict[str, Any] = {"tokens": raw.n_tokens}
    teach = sources.teacher
    if not teach:
        log.info("Training the teacher")
        own_sources = replace(sources, raw=lambda: [raw])
        teacher = train_and_validate(corpus, replace(preset, distilled=False), sources=own_sources, **options).ensemble
        record["accuracy"] = teacher.record["accuracy"][teacher.record["system"]]
        record["settings"] = teacher.record["settings"]

        def teach(text: Text) -> Labels:
            return teacher.predict(text).tags

    student = Student(taught=taught_by(teach, raw), gold=corpus)
    trained = train_and_validate(corpus, Preset({"student": student}), **options)
    ensemble = replace(trained.ensemble, record=trained.ensemble.record | {"teacher": record})
    return trained._replace(ensemble=ensemble)


def _calibration(table: GoldTable, member: str) -> Calibration | None:
    """From a lone member's out-of-fold scores, if it has any."""
    held_out = table.inputs.columns[member]
    # Calibration takes the first score to be that of the tag, which a tagger of whole sentences does not promise.
    if held_out.best_tags is None or (held_out.best_tags[:, 0] != held_out.tags.ids).any():
        return None
    annotated = table.gold.present()
    right = held_out.tags.ids_in(table.gold.names) == table.gold.ids
    seen = np.asarray(table.inputs.known, int)
    return Calibration.count(held_out.confidence()[annotated], right[annotated], seen[annotated])


def cross_validated(
    corpus: Corpus, preset: Preset, folds: int, seed: int, jobs: int, keep_models: bool
) -> tuple[Stack, GoldTable]:
    """The taggers' out-of-fold stack, and its table with the combiners' cross-validated columns added."""
    require(seed >= 0, f"The seed cannot be negative: {seed}.")
    pool = Pool(jobs)
    texts = [corpus.text.select(np.arange(0))]
    if unlabelled := unlabelled_text(preset.combiners):
        texts.append(unlabelled)
    plans = plan_taggers(preset.taggers, lambda part: Plan.out_of_fold(part, folds, seed), corpus, seed)
    stack = stack_taggers(preset.taggers, plans, texts, seed, pool, keep_models=keep_models)
    combined = cross_validate_combiners(preset.combiners, stack.examples, folds, seed, pool)
    return stack, stack.examples.with_columns(combined)


def provenance(learners: Any, table: GoldTable, **more: Any) -> dict[str, Any]:
    """How a model was made, and the cross-validated accuracy of every system in the table."""
    return {
        "efbench": importlib.metadata.version("efbench"),
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "settings": settings(learners),
        "code": code(learners),
        "sentences": table.text.n_sentences,
        "tokens": table.text.n_tokens,
        "tags": list(table.gold.names),
        "data_checksum": table.checksum,
        "accuracy": {name: accuracy(column, table.gold) for name, column in table.inputs.columns.items()},
        **more,
    }


def _without_repeats(corpus: Corpus) -> tuple[Corpus, Ints]:
    """The sentences that have a tag, each once; and for each word of the corpus, its twin among them.

    A repeat teaches nothing new, and makes rare words look familiar, so that nothing is learned about unknown ones.
    """
    text = corpus.text
    first = text.first_equal(corpus.gold)
    kept = np.unique(first)
    if len(kept) in (1, text.n_sentences):
        return corpus, np.arange(text.n_tokens)
    distinct = corpus.select(kept)
    return distinct, spans(distinct.text.offsets[np.searchsorted(kept, first)], text.lengths)


def _about(whole: Corpus, distinct: Corpus) -> dict[str, Any]:
    return {
        "sentences": whole.text.n_sentences,
        "tokens": whole.text.n_tokens,
        "untagged": int((~whole.gold.present()).sum()),
        "repeated_sentences": whole.text.n_sentences - distinct.text.n_sentences,
        "data_checksum": whole.checksum,
        "sentence_hashes": "".join(distinct.text.sentence_hashes()),
    }


def _growth(
    corpus: Corpus, preset: Preset, accuracies: Mapping[str, float], folds: int, seed: int, pool: Pool
) -> dict[str, Any] | None:
    """A member's accuracy in the same folds with half of their training data, and with all of it.

    It is the first member that is nearly as good as any, since the best is often far slower.
    """
    if any(tagger.foreign for tagger in preset.taggers.values()):
        return None
    best = max(accuracies[name] for name in preset.taggers)
    member = next(name for name in preset.taggers if accuracies[name] > best - _NEARLY_AS_GOOD)
    parts = folds_of(corpus.text, folds, seed)
    tasks = []
    for number, (rest, held_out) in enumerate(parts, 1):
        half = _half(corpus.select(rest), seed)
        if not half.gold.names:
            return None
        label = f"{member} on half of the data, fold {number}"
        tasks.append(Task(label, preset.taggers[member], half, seed, [(corpus.text.select(held_out), 0)]))
    pieces = [outcome.predictions[0] for outcome in pool.run("Growth", tasks)]
    prediction = reassemble(corpus.text, [held_out for _, held_out in parts], pieces)
    return {"member": member, "half": accuracy(prediction, corpus.gold), "all": accuracies[member]}


def _half(corpus: Corpus, seed: int) -> Corpus:
    """Half of the words, in whole groups but for the last."""
    units = units_of(corpus.text)
    order = np.argsort(np.random.default_rng(seed).permutation(units.max() + 1)[units], kind="stable")
    n_sentences = np.searchsorted(np.cumsum(corpus.text.lengths[order]), corpus.text.n_tokens / 2) + 1
    return corpus.select(np.sort(order[:n_sentences]))
