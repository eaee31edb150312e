"""Training an ensemble on a corpus."""

import importlib.metadata
import logging
from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import index_of
from efbench.corpus.sentence_ends import cut_long_sentences
from efbench.corpus.split import fold_of_sentence
from efbench.errors import require
from efbench.fitting.plan import Plan, plan_taggers
from efbench.fitting.pool import Pool
from efbench.fitting.signature import code, settings
from efbench.fitting.stack import Stack, cross_validate_combiners, stack_taggers, unlabelled_text
from efbench.model.ensemble import Ensemble
from efbench.model.presets import Preset, preset_of
from efbench.model.storage import check_savable
from efbench.predictions.prediction import Prediction
from efbench.predictions.resampling import is_right
from efbench.predictions.table import GoldTable

log = logging.getLogger(__name__)


class Trained(NamedTuple):
    """`held_out` has the ensemble's tags for each training word, from outside the word's fold."""

    ensemble: Ensemble
    held_out: Prediction
    folds: Ints


def cross_validated(
    corpus: Corpus, preset: Preset, folds: int, seed: int, jobs: int, keep_models: bool
) -> tuple[Stack, GoldTable]:
    """The taggers' out-of-fold stack, and its table with the combiners' cross-validated columns added."""
    require(seed >= 0, f"The seed cannot be negative: {seed}.")
    workers, nothing = Pool(jobs=jobs), corpus.text.select(np.arange(0))
    extra = unlabelled_text(preset.combiners)
    plans = plan_taggers(preset.taggers, lambda part: Plan.out_of_fold(part, folds, seed), corpus, seed)
    texts = [nothing, extra] if extra else [nothing]
    stack = stack_taggers(preset.taggers, plans, texts, seed, workers, keep_models=keep_models)
    return stack, stack.examples.with_columns(
        cross_validate_combiners(preset.combiners, stack.examples, folds, seed, workers)
    )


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
        "accuracy": {name: float(is_right(column, table.gold).mean()) for name, column in table.inputs.columns.items()},
        **more,
    }


def train(
    corpus: Corpus,
    preset: str | Preset = "best",
    *,
    column: str | None = None,
    folds: int = 5,
    seed: int = 0,
    jobs: int = 1,
) -> Ensemble:
    """Train the taggers on all of the corpus, and the combiner on their out-of-fold output.

    `column` says where in CoNLL-U the model's tags belong. The model's `record` has its cross-validated accuracy.
    """
    return train_and_validate(corpus, preset, column=column, folds=folds, seed=seed, jobs=jobs).ensemble


def train_and_validate(
    corpus: Corpus, preset: str | Preset, *, column: str | None, folds: int, seed: int, jobs: int
) -> Trained:
    chosen, corpus = preset_of(preset), cut_long_sentences(corpus)
    check_savable({**chosen.taggers, **chosen.combiners})
    stack, table = cross_validated(corpus, chosen, folds, seed, jobs, keep_models=True)
    record = provenance(chosen, table, column=column, folds=folds, seed=seed, data_checksum=corpus.checksum)
    record["system"] = name = max(chosen.combiners or chosen.taggers, key=record["accuracy"].__getitem__)
    if chosen.combiners:
        log.info("Training %s on all folds", name)
    combiner = chosen.combiners[name].fit(stack.examples, seed) if chosen.combiners else None
    members = {tagger: outcome.model for tagger, outcome in stack.outcomes.items()}
    ensemble = Ensemble(members, tuple(stack.test.foreign), combiner, index_of(corpus.text.words.names), record)
    fold_of_word = fold_of_sentence(corpus.text, folds, seed)[corpus.text.sentence_of_token()]
    return Trained(ensemble, table.inputs.columns[name], fold_of_word)
