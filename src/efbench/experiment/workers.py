"""Getting tasks done: from the cache where possible, and else on several cores."""

import logging
import os
import threading
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from itertools import starmap

import joblib

from efbench.errors import EfbenchError, require
from efbench.experiment.cache import PredictionCache
from efbench.experiment.tasks import Outcome, Task

log = logging.getLogger(__name__)
# loky replaces a worker that has grown, as one with a JVM does, and warns from its own thread. No task is lost.
warnings.filterwarnings("ignore", "A worker stopped while some jobs were given to the executor", UserWarning)
warnings.filterwarnings("ignore", r"\d+ tasks .*You could benefit from adjusting", UserWarning)  # After an error.


@dataclass(frozen=True)
class Workers:
    """`jobs` processes, or one per core if it is -1. Without a cache, everything is computed."""

    cache: PredictionCache | None = None
    jobs: int = 1

    def __post_init__(self) -> None:
        require(
            self.jobs > 0 or self.jobs == -1, f"jobs is a number of processes, or -1 for all cores, not {self.jobs}."
        )

    def run(self, role: str, tasks: Sequence[Task]) -> list[Outcome]:
        """The outcomes in the tasks' order. They do not depend on `jobs` or on the cache."""
        keys = [task.key() if self.cache and not task.keep_model else "" for task in tasks]
        outcomes = {n: found for n, key in enumerate(keys) if self.cache and key and (found := self.cache.load(key))}
        pending = [n for n in range(len(tasks)) if n not in outcomes]
        if tasks:
            log.info("%s: %d to train, %d from the cache", role, len(pending), len(outcomes))
        for done, (n, outcome) in enumerate(self._compute({n: tasks[n] for n in pending}, keys), 1):
            outcomes[n] = outcome
            seconds = outcome.fit_seconds + sum(outcome.predict_seconds)
            log.info("  [%d/%d] %s, %.1f s", done, len(pending), tasks[n].label, seconds)
        return [outcomes[n] for n in range(len(tasks))]

    def _compute(self, tasks: Mapping[int, Task], keys: Sequence[str]) -> Iterator[tuple[int, Outcome]]:
        """Large tasks take turns in this process, as one of the jobs, so that their memory never adds up."""
        calls = {n: (n, task, self.cache, keys[n], os.getpid(), task.source()) for n, task in tasks.items()}
        own = [calls.pop(n) for n, task in tasks.items() if task.is_large]
        jobs = joblib.effective_n_jobs(self.jobs) if len(tasks) > 1 else 1
        # loky starts fresh processes: a JVM would hang in a forked one.
        parallel = joblib.Parallel(
            jobs,
            "loky",
            return_as="generator_unordered",
            pre_dispatch=max(jobs - 1, 1) if own else 2 * jobs,
            batch_size=1,
            max_nbytes=None,
        )
        with closing(parallel(joblib.delayed(_work)(*call) for call in calls.values())) as elsewhere:
            yield from starmap(_work, own)
            yield from elsewhere


def _work(
    number: int, task: Task, cache: PredictionCache | None, key: str, owner: int, source: str
) -> tuple[int, Outcome]:
    if os.getpid() != owner:
        exit_with_parent()
        if task.source() != source:
            raise EfbenchError("efbench's source was edited while it ran. Run it again.")
    outcome = task.run()
    if cache and key:
        cache.store(key, outcome)
    return number, outcome


@cache
def exit_with_parent() -> None:
    """A worker whose parent was killed would otherwise go on for minutes, with its JVM."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
