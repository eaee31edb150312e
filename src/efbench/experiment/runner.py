"""Running an experiment once."""

import logging
import platform
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import efbench
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.split import Parts
from efbench.corpus.tagmap import TagMap
from efbench.errors import require
from efbench.experiment.experiment import Experiment
from efbench.experiment.identity import identify
from efbench.experiment.overlap import Overlap
from efbench.experiment.scoring import score_systems
from efbench.experiment.store import Findings, RunStore, StoredRun
from efbench.experiment.study import Study, Trial
from efbench.runtime.digest import digest
from efbench.runtime.signature import code, settings
from efbench.training.cache import PredictionCache
from efbench.training.pool import Pool

log = logging.getLogger(__name__)


def run_experiment(
    experiment: Experiment,
    folder: str | Path,
    *,
    cache_dir: str | Path | None = None,
    jobs: int = 1,
    overrides: Mapping[str, str] | None = None,
    swept: tuple[str, ...] = (),
    sweep: Mapping[str, str] | None = None,
    arguments: Sequence[str] = (),
    load: Callable[[Dataset], Data] = lambda dataset: dataset.load(),
) -> StoredRun:
    """Run an experiment and store it under `folder/runs`, unless the same code has done so already.

    `overrides` say how this run departs from the experiment's own settings, and name its tables.
    `swept` are those of their keys that the experiment itself varies. `sweep` has this run's value for each key
    over which it is to be compared with others. `arguments` are the ones that make `efbench run` repeat it.
    """
    workers = Pool(jobs, PredictionCache(cache_dir))
    store = RunStore(Path(folder))
    versions = code(experiment, __name__)
    tag_map = TagMap.load(experiment.tag_map) if experiment.tag_map else None
    data = load(experiment.dataset)
    other_data = {name: load(dataset) for name, dataset in experiment.test_on.items()}
    folds = _divide(experiment, data)
    other_tests = {name: _other_test(experiment, other, folds[0].train) for name, other in other_data.items()}

    config = settings(experiment)
    other_inputs = [versions["outside"], tag_map and dict(tag_map.targets)]
    identity = identify(experiment, [data, *other_data.values()], other_inputs)
    corpora = [*(corpus for parts in folds for corpus in parts if corpus), *other_tests.values()]
    record = {
        "id": identity.id,
        "group": identity.group,
        "overrides": dict(overrides or {}),
        "swept": list(swept),
        "sweep": dict(sweep or {}),
        "arguments": list(arguments),
        "config": config,
        "data": _describe(data, folds),
        "code": versions,
        "fingerprint": digest([config, versions, [corpus.checksum for corpus in corpora]]),
        "versions": {"efbench": efbench.__version__, "python": platform.python_version()},
    }
    _warn(record["data"])
    if finished := store.reuse(record):
        log.log(logging.DEBUG if sweep else logging.INFO, "Run %s is already done.", identity.id)
        return finished

    sizes = [f"{record['data'][part]['tokens']:,}" for part in ("train", "test")]
    scored_part = "development" if experiment.split.development else "test"
    message = "Run %s on %s, seed %d: %s training and %s %s tokens"
    log.debug(message, identity.id, data.title, experiment.seed, *sizes, scored_part)
    store.prepare()
    if experiment.study:
        record["study"] = experiment.study.describe()
        return store.save(record, _run_study(experiment.study, experiment, folds[0], workers))
    findings = score_systems(experiment, folds, other_tests, tag_map, workers)
    assert findings.test
    record["data"]["unknown_test_tokens"] = int(np.sum(~np.asarray(findings.test.inputs.known)))
    record["notes"] = list(findings.notes)
    return store.save(record, findings)


def _divide(experiment: Experiment, data: Data) -> list[Parts]:
    folds = experiment.split.divide(data.corpus, experiment.seed, data.test, data.development)
    for parts in folds:
        require(parts.train.gold.present().any(), f"The training part of {data.title} has no tagged word.")
        require(parts.test.gold.present().any(), f"The test part of {data.title} has no tagged word.")
    return folds


def _other_test(experiment: Experiment, data: Data, train: Corpus) -> Corpus:
    """Another dataset's test part. If it was drawn from the training text, the sentences trained on are left out."""
    test = _divide(experiment, data)[0].test
    overlap = Overlap.of(train.text, test.text)
    if not overlap.beyond_chance:
        return test
    require(not overlap.shared.all(), f"Every test sentence of {data.title} occurs in the training part.")
    log.warning("Left out: %d test sentences of %s that occur in the training part", overlap.n_shared, data.title)
    return test.select(np.flatnonzero(~overlap.shared))


def _run_study(study: Study, experiment: Experiment, parts: Parts, workers: Pool) -> Findings:
    trial = Trial(
        experiment.dataset,
        experiment.split,
        parts,
        experiment.taggers,
        experiment.combiners,
        experiment.seed,
        workers,
        experiment.protocol,
        experiment.knowledge,
    )
    scores = [{"role": "system", **row, "part": str(row.get("part", "test"))} for row in study.run(trial)]
    measured = any(row["part"] == "test" and row.get(study.measure) is not None for row in scores)
    require(measured, f"{type(study).__name__} gave no {study.measure} for the part `test`.")
    return Findings(scores, {})


def _describe(data: Data, folds: Sequence[Parts]) -> dict[str, Any]:
    """With several folds, the training part is the first fold's and the test part that of all."""
    overlaps = [Overlap.of(parts.train.text, parts.test.text) for parts in folds]
    overlap = Overlap(np.concatenate([o.shared for o in overlaps]), sum(o.expected for o in overlaps))
    return {
        "title": data.title,
        "corpus": _sizes([data.corpus]),
        "train": _sizes([folds[0].train]),
        "test": _sizes([parts.test for parts in folds]),
        "shared_sentences": overlap.n_shared,
        "shared_by_chance": round(overlap.expected),
        "overlaps": overlap.beyond_chance,
        "untagged_train_tokens": int(np.sum(~folds[0].train.gold.present())),
        "untagged_test_tokens": sum(int(np.sum(~parts.test.gold.present())) for parts in folds),
    }


def _sizes(corpora: Sequence[Corpus]) -> dict[str, Any]:
    return {
        "sentences": sum(corpus.text.n_sentences for corpus in corpora),
        "tokens": sum(corpus.text.n_tokens for corpus in corpora),
        "tags": len({tag for corpus in corpora for tag in corpus.gold.names}),
        "checksum": digest([[corpus.text.words.checksum(), corpus.gold.checksum()] for corpus in corpora]),
    }


def _warn(data: Mapping[str, Any]) -> None:
    if data["overlaps"]:
        log.warning(
            "%d of the %d test sentences also occur in the training part, where chance would give about %d. "
            "The scores are too high for new text.",
            data["shared_sentences"],
            data["test"]["sentences"],
            data["shared_by_chance"],
        )
    if data["untagged_train_tokens"] or data["untagged_test_tokens"]:
        log.warning(
            "%d training and %d test tokens have no gold tag: they are context, neither learned from nor scored.",
            data["untagged_train_tokens"],
            data["untagged_test_tokens"],
        )
