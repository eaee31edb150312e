"""Running a config: once, or as a sweep on any of Hydra's launchers."""

import logging
import multiprocessing
import os
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra._internal.hydra import Hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.types import RunMode
from omegaconf import DictConfig

from efbench.cli.config.compose import CONFIG_NAME, compose, quoted
from efbench.cli.config.schema import build_experiment
from efbench.cli.console import show_progress
from efbench.errors import EfbenchError, InputError, require
from efbench.experiment.experiment import Experiment
from efbench.experiment.gaps import Gap
from efbench.experiment.runner import run_experiment
from efbench.fitting.signature import settings
from efbench.runtime.processes import exit_with_parent, warm_up, worker

log = logging.getLogger(__name__)

UNNAMED = "custom"


@dataclass(frozen=True)
class Finished:
    """A job's end: the id of its run, or why it has none."""

    folder: Path
    run_id: str | None = None
    error: str | None = None
    bad_input: bool = False
    processes: int = 1


@dataclass(frozen=True)
class Job:
    """Runs one composed config. `own_settings` are the experiment's, without the user's overrides."""

    own_settings: dict[str, Any] | None
    in_sweep: bool

    def __call__(self, config: DictConfig, hydra: Any = None) -> Finished:
        show_progress()
        hydra = hydra or HydraConfig.get()
        folder = experiment_folder(config, hydra)
        swept = tuple(key for key in hydra.sweeper.get("params") or {} if key != "seed")
        gap = Gap(_named(hydra.overrides.task), config.seed)
        try:
            experiment = build_experiment(config)
            gap = replace(gap, overrides=self._departures(gap.overrides, settings(experiment), swept))
            if self.in_sweep:
                gap.note(folder)
            launcher = hydra.runtime.choices["hydra/launcher"] if self.in_sweep else "basic"
            jobs = config.jobs if config.jobs is not None else -1 if launcher == "basic" else 1
            options = {"cache_dir": config.cache_dir, "jobs": jobs, "overrides": gap.overrides, "swept": swept}
            work = partial(_run, config.weka_heap, experiment, folder, **options)
            in_joblib_worker = launcher == "joblib" and multiprocessing.current_process().name != "MainProcess"
            run_id = _in_child(work) if in_joblib_worker else work()
        except Exception as error:
            if not self.in_sweep:
                raise
            return _failed(folder, gap, error)
        gap.close(folder)
        return Finished(folder, run_id, processes=jobs)

    def _departures(self, overrides: dict[str, str], actual: dict[str, Any], swept: tuple[str, ...]) -> dict[str, str]:
        """The overrides that changed something."""

        def changed(key: str) -> bool:
            path = ["combiners"] if key == "no_answer_votes" else key.lstrip("~").split(".")
            ours: Any = actual
            theirs: Any = self.own_settings
            for step in path:
                ours, theirs = (node.get(step) if isinstance(node, dict) else None for node in (ours, theirs))
            return repr(ours) != repr(theirs)  # The order of taggers matters, which == on dicts ignores.

        return {key: value for key, value in overrides.items() if key in swept or changed(key)}


def _run(weka_heap: str | None, experiment: Experiment, folder: Path, **options: Any) -> str:
    show_progress()
    if weka_heap:
        os.environ["EFBENCH_WEKA_HEAP"] = weka_heap
    return run_experiment(experiment, folder, **options).record["id"]


def _in_child(work: Callable[[], str]) -> str:
    """joblib gives up all jobs when one of its workers is killed, so they hand the work to a child."""
    exit_with_parent()
    try:
        return worker(0).submit(work).result()
    except BrokenProcessPool as error:
        worker.cache_clear()
        raise EfbenchError("Its process was killed, perhaps for lack of memory.") from error


def _named(overrides: Sequence[str]) -> dict[str, str]:
    """The overrides that can change a result, by key, but for the experiment and the seed."""
    ignored = ("experiment", "seed", "results_dir", "cache_dir", "jobs", "weka_heap")
    pairs = ((key.lstrip("+"), value.strip("'\"")) for key, _, value in (o.partition("=") for o in overrides))
    return dict(sorted({key: value for key, value in pairs if key not in ignored}.items()))


def _failed(folder: Path, gap: Gap, error: Exception) -> Finished:
    expected = isinstance(error, EfbenchError | OSError)
    cause = str(error) if expected else f"{type(error).__name__}: {error}"
    job = " ".join([*(f"{key}={value}" for key, value in gap.overrides.items()), f"seed={gap.seed}"])
    log.error("Job %s failed: %s", job, cause, exc_info=not expected)
    with suppress(OSError):
        replace(gap, cause=cause).note(folder)
    return Finished(folder, error=f"{job}: {cause}", bad_input=isinstance(error, InputError))


def experiment_folder(config: DictConfig, hydra: Any) -> Path:
    return Path(config.results_dir).expanduser() / (hydra.runtime.choices.get("experiment") or UNNAMED)


def _own_settings(hydra: Hydra, overrides: Sequence[str]) -> dict[str, Any] | None:
    """None if the experiment does not stand alone, as when it leaves its data to the user."""
    with suppress(InputError):
        return settings(build_experiment(compose(hydra, _experiment_override(overrides))))
    return None


def _experiment_override(overrides: Sequence[str]) -> list[str]:
    return [override for override in overrides if override.lstrip("+").startswith("experiment=")]


def run_once(hydra: Hydra, overrides: Sequence[str]) -> Finished:
    config = compose(hydra, overrides)
    warm_up(config.jobs or -1, "efbench.fitting.pool", "efbench.taggers.perceptron")
    return Job(_own_settings(hydra, overrides), in_sweep=False)(config, config.hydra)


def first_job(hydra: Hydra, overrides: Sequence[str]) -> DictConfig:
    parsed = OverridesParser.create(hydra.config_loader).parse_overrides(list(overrides))
    require(
        not any(o.key_or_group == "experiment" and o.is_sweep_override() for o in parsed),
        "A sweep varies one experiment. Run several experiments one after the other.",
    )
    return compose(hydra, BasicSweeper.split_arguments(parsed, None)[0][0])


def run_sweep(hydra: Hydra, overrides: Sequence[str]) -> list[Finished]:
    """A job that fails leaves a gap, and the others go on."""
    config = first_job(hydra, overrides)
    build_experiment(config)  # A mistake that all jobs share is reported once.
    # After Ctrl-C, a helper process frees the stopped workers' locks, and need not list them.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker:UserWarning")
    # Launchers keep their own files here, where a cluster's nodes can see them.
    scratch = Path(config.results_dir).expanduser().resolve() / ".hydra" / uuid.uuid4().hex[:12]
    arguments = [f"hydra.sweep.dir={quoted(str(scratch))}", f"hydra.mode={RunMode.MULTIRUN.name}", *overrides]
    try:
        batches = hydra.multirun(CONFIG_NAME, Job(_own_settings(hydra, overrides), True), arguments, False)
    except RuntimeError as error:
        # A launcher gives up when a worker dies; the jobs that finished are stored all the same.
        cause = " ".join(str(error).split())
        return [Finished(experiment_folder(config, config.hydra), error=f"The launcher stopped: {cause}")]
    finally:
        with suppress(OSError):
            (scratch / "multirun.yaml").unlink()
            scratch.rmdir()
            scratch.parent.rmdir()
    return [job.return_value for batch in batches for job in batch]
