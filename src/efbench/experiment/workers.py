"""Getting tasks done: from the cache where possible, and else on several cores."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from efbench.errors import EfbenchError
from efbench.experiment.cache import PredictionCache
from efbench.experiment.tasks import Outcome, Task
from efbench.processes import number_of, share

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workers:
    """`jobs` processes, or one per core if it is -1. Without a cache, everything is computed."""

    cache: PredictionCache | None = None
    jobs: int = 1

    def __post_init__(self) -> None:
        number_of(self.jobs)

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
        alone = number_of(self.jobs) == 1
        calls = {
            n: partial(_work, n, task, self.cache, keys[n], os.getpid(), task.source(), alone)
            for n, task in tasks.items()
        }
        large = [calls.pop(n) for n, task in tasks.items() if task.is_large]
        return share(list(calls.values()), self.jobs, only_here=large)


def _work(
    number: int, task: Task, cache: PredictionCache | None, key: str, owner: int, source: str, alone: bool
) -> tuple[int, Outcome]:
    in_worker = os.getpid() != owner
    if in_worker and task.source() != source:
        raise EfbenchError("efbench's source was edited while it ran. Run it again.")
    outcome = task.run(beside_workers=not (in_worker or alone))
    if cache and key:
        cache.store(key, outcome)
    return number, outcome
