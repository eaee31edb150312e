"""Training an ensemble: the taggers on all of the corpus, and the combiner on their out-of-fold output."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels, index_of
from efbench.corpus.layer_names import TAG
from efbench.corpus.sentence_ends import cut_long_sentences
from efbench.knowledge.learning import Sources, learn_sources
from efbench.knowledge.student import Student
from efbench.model.ensemble import Ensemble
from efbench.model.presets import Preset
from efbench.model.storage import check_savable
from efbench.predictions.calibration import Calibration
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import accuracy
from efbench.predictions.table import GoldTable
from efbench.runtime.progress import stage
from efbench.training.folds import make_folds
from efbench.training.learning_curve import learning_curve
from efbench.training.options import TrainingOptions
from efbench.training.plan import Plan, plan_taggers
from efbench.training.record import describe_corpus, provenance
from efbench.training.stack import Stack, cross_validate_combiners, stack_taggers, unlabelled_text


class Trained(NamedTuple):
    """An ensemble, with its tags for each training word from outside that word's fold.

    `held_out` owes nothing to a lexicon's lines for the corpus's words, and `held_out_if_listed` does.
    """

    ensemble: Ensemble
    held_out: Prediction
    held_out_if_listed: Prediction
    folds: Ints


def train_ensemble(
    corpus: Corpus, preset: Preset, options: TrainingOptions, sources: Sources | None = None, column: str | None = None
) -> Trained:
    """An ensemble of the preset's systems, whose record has their cross-validated accuracy."""
    check_savable({**preset.taggers, **preset.combiners})
    whole = cut_long_sentences(corpus.normalised())
    folds = make_folds(whole, options)
    options = replace(options, folds=folds.n_folds)
    corpus = folds.corpus
    learned = learn_sources(corpus, sources, preset.taggers, bool(preset.combiners), options.seed) if sources else None
    if learned:
        corpus = learned.corpus
        preset = replace(preset, taggers=learned.taggers, keeps_best_tagger=not preset.combiners)

    two_views = bool(learned and learned.has_two_views)
    stack, table = cross_validate_preset(corpus, preset, options, keep_models=True, two_views=two_views)
    unlisted, listed = (
        map(table.select, np.split(np.arange(table.text.n_sentences), 2)) if two_views else (table, table)
    )
    about = describe_corpus(whole, corpus)
    record = provenance(preset, unlisted, column=column, folds=options.folds, seed=options.seed, **about)
    name = max(preset.combiners or preset.taggers, key=record["accuracy"].__getitem__)
    # Sources and teachers are learned from all of the gold, so with them half of it would look better than it is.
    is_helped = learned or isinstance(preset.taggers.get(name), Student)
    curve = None if is_helped else learning_curve(corpus, preset.taggers, record["accuracy"], options)
    record |= {"system": name, "growth": curve, "unknown_share": 1 - float(np.mean(np.asarray(table.inputs.known)))}
    if learned:
        record |= {"knowledge": learned.record, "tags": list(learned.tagset)}
    if two_views:
        record["layers_if_listed"] = {column or TAG: accuracy(listed.inputs.columns[name], listed.gold)}

    with stage("Combining"):
        combiner = preset.combiners[name].fit(stack.examples, options.seed) if preset.combiners else None
    ensemble = Ensemble(
        members={tagger: outcome.model for tagger, outcome in stack.outcomes.items() if combiner or tagger == name},
        foreign=tuple(stack.test.foreign),
        combiner=combiner,
        vocabulary=index_of(corpus.text.words.names),
        record=record,
        knowledge=learned.knowledge if learned else None,
        calibration=None if combiner else _calibration(table, name),
    )
    if stack.test.foreign:  # Some sentences were a foreign tagger's alone.
        nothing = Prediction(Labels.missing(len(folds.places)))
        return Trained(ensemble, nothing, nothing, folds.of_word)
    held_out, if_listed = (view.inputs.columns[name].take(folds.places) for view in (unlisted, listed))
    return Trained(ensemble, held_out, if_listed, folds.of_word)


def cross_validate_preset(
    corpus: Corpus, preset: Preset, options: TrainingOptions, keep_models: bool = False, two_views: bool = False
) -> tuple[Stack, GoldTable]:
    """The taggers' out-of-fold stack, and its table with the combiners' cross-validated columns added.

    With `two_views`, both have the corpus twice: first without a lexicon's lines for its words, and then with them.
    """
    folds, seed, pool = options.folds, options.seed, options.pool
    texts = [corpus.text.select(np.arange(0))]
    if unlabelled := unlabelled_text(preset.combiners):
        texts.append(unlabelled)

    def make_plan(part: Corpus) -> Plan:
        plan = Plan.out_of_fold(part, folds, seed)
        return plan.in_both_views() if two_views else plan

    plans = plan_taggers(preset.taggers, make_plan, corpus, seed)
    stack = stack_taggers(preset.taggers, plans, texts, seed, pool, keep_models=keep_models)
    combined = cross_validate_combiners(preset.combiners, stack.examples, folds, seed, pool)
    return stack, stack.examples.with_columns(combined)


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
