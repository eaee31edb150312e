"""Running one composed config, alone or as a job of a sweep."""

import json
import logging
import multiprocessing
import os
from collections.abc import Callable, Mapping
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from efbench.config.compose import CONFIG_NAME, as_typed, typed_overrides
from efbench.config.schema import build_experiment
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.errors import EfbenchError, InputError
from efbench.experiment.experiment import Experiment
from efbench.experiment.gaps import Gap
from efbench.experiment.runner import run_experiment
from efbench.experiment.settings import setting_at
from efbench.runtime.atomic import write_atomically
from efbench.runtime.processes import exit_with_parent, worker
from efbench.runtime.signature import settings

log = logging.getLogger(__name__)

UNNAMED = "custom"
# They never tell one group of runs from another.
UNNAMED_KEYS = ("experiment", "seed", "results_dir", "cache_dir", "jobs", "weka_heap")

_last_loaded: dict[tuple[Path, str], Data] = {}


@dataclass(frozen=True)
class Finished:
    """A job's end: the id of its run and the score of its last system, or why it has none."""

    folder: str
    run_id: str | None = None
    score: float = 0.0
    error: str | None = None
    bad_input: bool = False
    processes: int = 1

    def __float__(self) -> float:
        """What a sweeper that searches makes as high as it can."""
        return self.score


@dataclass(frozen=True)
class Sweep:
    """The keys that a sweep varies, and a folder of its own that all its processes can see."""

    keys: tuple[str, ...]
    scratch: Path

    def note(self, number: int, finished: Finished) -> None:
        """Not every sweeper hands its jobs' results back."""
        write_atomically(self.scratch / f"{number:06}.json", json.dumps(asdict(finished)))

    def finished(self) -> list[Finished]:
        """How the jobs ended, in their order."""
        return [Finished(**json.loads(file.read_bytes())) for file in sorted(self.scratch.glob("*.json"))]


@dataclass(frozen=True)
class Messages:
    """How much the process that starts the jobs logs, so that a launcher's workers can log as much."""

    level: int = field(default_factory=log.getEffectiveLevel)
    process: int = field(default_factory=os.getpid)

    def show(self) -> None:
        """In a worker, send our messages to standard error."""
        if os.getpid() != self.process:
            logger = logging.getLogger("efbench")
            logger.handlers = [logging.StreamHandler()]
            logger.propagate = False
            logger.setLevel(self.level)


@dataclass(frozen=True)
class Job:
    """The work of one run. `own_settings` are the experiment's, without the user's overrides."""

    own_settings: dict[str, Any] | None
    sweep: Sweep | None = None
    messages: Messages = field(default_factory=Messages)

    def __call__(self, config: DictConfig) -> Finished:
        """As a launcher calls it."""
        assert self.sweep
        hydra = HydraConfig.get()
        finished = self.run(config, hydra)
        self.sweep.note(hydra.job.num, finished)
        return finished

    def run(self, config: DictConfig, hydra: Any, place_in_sweep: Mapping[str, str] | None = None) -> Finished:
        """`place_in_sweep` is for repeating one run of a sweep alone."""
        self.messages.show()
        folder = experiment_folder(config, hydra)
        arguments = typed_overrides(hydra)
        typed = {key: value for key, value in as_typed(arguments).items() if key not in UNNAMED_KEYS}
        swept = tuple(key for key in own_sweep_keys(hydra) if key not in UNNAMED_KEYS)
        launcher = hydra.runtime.choices["hydra/launcher"] if self.sweep else "basic"
        default_jobs = -1 if launcher == "basic" else 1
        jobs = default_jobs if config.jobs is None else config.jobs
        gap = Gap(dict(sorted(typed.items())), config.seed)
        try:
            experiment = build_experiment(config)
            gap = replace(gap, overrides=self._departures(gap.overrides, settings(experiment), swept))
            options = {
                "cache_dir": config.cache_dir,
                "jobs": jobs,
                "overrides": gap.overrides,
                "swept": swept,
                "sweep": place_in_sweep,
                "arguments": [argument for argument in arguments if as_typed([argument]).keys() <= {*typed}],
            }
            if self.sweep:
                gap.note(folder)
                options["sweep"] = {key: typed[key] for key in self.sweep.keys if key in typed}
                options["load"] = partial(_load, self.sweep.scratch)
            work = partial(_run, self.messages, config.weka_heap, experiment, folder, **options)
            in_joblib_worker = launcher == "joblib" and multiprocessing.current_process().name != "MainProcess"
            finished = _in_child(work) if in_joblib_worker else work()
        except Exception as error:
            if not self.sweep:
                raise
            return _failed(folder, gap, error)
        gap.close(folder)
        return replace(finished, processes=jobs)

    def _departures(self, overrides: Mapping[str, str], actual: Any, swept: tuple[str, ...]) -> dict[str, str]:
        """The overrides that changed something. A setting of another dataset or protocol always counts."""

        def changed(key: str) -> bool:
            # The order of taggers matters, which == on dicts ignores.
            return repr(setting_at(actual, key)) != repr(setting_at(self.own_settings, key))

        def of_another_kind(key: str) -> bool:
            return changed(f"{key.partition('.')[0]}._target_")

        return {key: value for key, value in overrides.items() if key in swept or changed(key) or of_another_kind(key)}


def own_sweep_keys(hydra: Any) -> list[str]:
    """The keys that the experiment's file varies."""
    return list(as_typed([f"{key}=" for key in hydra.sweeper.get("params") or {}]))


def experiment_folder(config: DictConfig, hydra: Any) -> Path:
    """Where a config's runs are stored."""
    config_name = Path(hydra.job.config_name).stem
    name = hydra.runtime.choices.get("experiment") or (UNNAMED if config_name == CONFIG_NAME else config_name)
    return Path(config.results_dir).expanduser() / name


def _run(messages: Messages, weka_heap: str | None, experiment: Experiment, folder: Path, **options: Any) -> Finished:
    messages.show()
    if weka_heap:
        os.environ["EFBENCH_WEKA_HEAP"] = weka_heap
    run = run_experiment(experiment, folder, **options)
    *_, last_score = run.accuracies().values()
    return Finished(str(folder), run.record["id"], last_score)


def _load(sweep: Path, dataset: Dataset) -> Data:
    """Consecutive jobs of one sweep read their data once."""
    key = (sweep, repr(settings(dataset)))
    if key not in _last_loaded:
        _last_loaded.clear()
        _last_loaded[key] = dataset.load()
    return _last_loaded[key]


def _in_child(work: Callable[[], Finished]) -> Finished:
    """joblib gives up all jobs when one of its workers is killed, so they hand the work to a child."""
    exit_with_parent()
    try:
        return worker(0).submit(work).result()
    except BrokenProcessPool as error:
        raise EfbenchError("Its process was killed, perhaps for lack of memory.") from error


def _failed(folder: Path, gap: Gap, error: Exception) -> Finished:
    expected = isinstance(error, EfbenchError | OSError)
    cause = str(error) if expected else f"{type(error).__name__}: {error}"
    job = " ".join(f"{key}={value}" for key, value in {**gap.overrides, "seed": gap.seed}.items())
    log.error("Job %s failed: %s", job, cause, exc_info=not expected)
    with suppress(OSError):
        replace(gap, cause=cause).note(folder)
    return Finished(str(folder), error=f"{job}: {cause}", bad_input=isinstance(error, InputError))
