"""Running an experiment once."""

import importlib.metadata
import logging
import platform
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from efbench.corpus.alternatives import taggings
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data
from efbench.corpus.tagmap import TagMap
from efbench.evaluation.counts import Counts
from efbench.evaluation.scored import Record
from efbench.experiment.experiment import Experiment
from efbench.experiment.stacking import run_combiners, run_taggers
from efbench.experiment.store import RunStore, StoredRun
from efbench.experiment.workers import Workers
from efbench.fitting.cache import PredictionCache
from efbench.fitting.signature import code, settings
from efbench.fitting.stack import Stack, unlabelled_text
from efbench.predictions.table import GoldTable
from efbench.runtime.digest import digest

log = logging.getLogger(__name__)


def run_experiment(
    experiment: Experiment,
    folder: str | Path,
    *,
    cache_dir: str | Path | None = None,
    jobs: int = 1,
    overrides: Mapping[str, str] | None = None,
    swept: tuple[str, ...] = (),
) -> StoredRun:
    """Run an experiment and store it under `folder/runs`, unless it is there already.

    `overrides` say how this run departs from the experiment's own settings, and name its tables.
    `swept` are those of their keys that the experiment itself varies.
    """
    workers, store = Workers(PredictionCache(cache_dir), jobs), RunStore(Path(folder))
    config, versions = settings(experiment), code(experiment, __name__)
    tag_map = TagMap.load(experiment.tag_map) if experiment.tag_map else None
    data = experiment.dataset.load()
    train, test = experiment.split.apply(data.corpus, experiment.seed, data.test)
    inputs = [part and part.checksum for part in (data.corpus, data.test, data.development)]
    group = digest([{**config, "seed": None}, versions, inputs, tag_map and tag_map.targets])
    run_id = digest([group, experiment.seed, train.checksum, test.checksum])[:12]
    record = {
        "id": run_id,
        "group": group[:12],
        "overrides": dict(overrides or {}),
        "swept": list(swept),
        "config": config,
        "data": _describe(data, train, test),
        "code": versions,
        "versions": {"efbench": importlib.metadata.version("efbench"), "python": platform.python_version()},
    }
    if finished := store.reuse(record):
        log.info("Run %s is already done", run_id)
        return finished

    sizes = (f"{part.text.n_tokens:,}" for part in (train, test))
    log.info("Run %s on %s, seed %d: %s training and %s test tokens", run_id, data.title, experiment.seed, *sizes)
    if shared := record["data"]["shared_sentences"] if data.test else 0:
        log.warning("%d of the %d test sentences also occur in the training data", shared, test.text.n_sentences)
    store.prepare()
    protocol, seed = experiment.protocol, experiment.seed
    extra = unlabelled_text(experiment.combiners)
    stack = run_taggers(experiment.taggers, protocol, train, data.development, test.text, seed, workers, extra)
    n_taggers = len(stack.test.columns)
    stack = run_combiners(experiment.all_combiners(), protocol, stack, seed, workers)

    log.info("Counting")
    tested, counts = GoldTable(stack.test, test.gold), Counts()
    counts.add_part("train", stack.examples, n_taggers)
    counts.add_test(tested, n_taggers, tag_map, taggings(test))
    if unmapped := counts.get("unmapped"):
        log.warning("The tag map lacks %s", ", ".join(f"{row['tag']} ({row['gold']})" for row in unmapped))
    record["data"]["unknown_test_tokens"] = test.text.n_tokens - int(np.sum(np.asarray(stack.test.known)))
    scores = _scores(experiment, stack, counts.pop("accuracy"))
    return store.save(record, scores, counts, stack.examples, tested)


def _describe(data: Data, train: Corpus, test: Corpus) -> Any:
    parts = {"corpus": data.corpus, "train": train, "test": test}
    sizes = {
        name: {
            "sentences": c.text.n_sentences,
            "tokens": c.text.n_tokens,
            "tags": len(c.gold.names),
            "checksum": c.checksum,
        }
        for name, c in parts.items()
    }
    return {"title": data.title, **sizes, "shared_sentences": test.text.count_shared(train.text)}


def _scores(experiment: Experiment, stack: Stack, accuracies: list[Record]) -> list[Record]:
    """A row per system and part. Foreign columns have times but no accuracies."""
    found = {(row["system"], row["part"]): row for row in accuracies}
    return [
        {
            "system": system,
            "role": "tagger" if system in experiment.taggers else "combiner",
            "part": part,
            "tokens": len(outcome.predictions[number].tags),
            **found.get((system, part), {}),
            "fit_seconds": outcome.fit_seconds,
            "predict_seconds": outcome.predict_seconds[number],
        }
        for system, outcome in stack.outcomes.items()
        for number, part in enumerate(("train", "test"))
    ]
