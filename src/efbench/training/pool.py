"""Getting tasks done: from the cache where possible, and else on several cores."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from efbench.errors import EfbenchError
from efbench.runtime.processes import number_of, share
from efbench.runtime.progress import stage
from efbench.training.cache import PredictionCache
from efbench.training.tasks import Outcome, Task

log = logging.getLogger(__name__)

Call = Callable[[], tuple[int, Outcome]]
Store = Callable[[Outcome], None]


@dataclass(frozen=True)
class Pool:
    """A pool of `jobs` processes, or of one per core if that is -1. Without a cache, everything is computed."""

    jobs: int = 1
    cache: PredictionCache | None = None

    def __post_init__(self) -> None:
        number_of(self.jobs)

    def run(self, role: str, tasks: Sequence[Task]) -> list[Outcome]:
        """The outcomes in the tasks' order. They do not depend on `jobs` or on the cache."""
        outcomes: dict[int, Outcome] = {}
        # Large tasks take turns in this process, as one of the jobs, so that their memory never adds up.
        here: list[Call] = []
        anywhere: list[Call] = []
        alone = number_of(self.jobs) == 1
        for number, task in enumerate(tasks):
            found, store = self._look_up(task)
            if found:
                outcomes[number] = found
            else:
                call = partial(_work, number, task, store, os.getpid(), task.source(), alone)
                (here if task.is_large else anywhere).append(call)
        if tasks:
            log.debug("%s: %d to train, %d from the cache", role, len(tasks) - len(outcomes), len(outcomes))

        with stage(role, len(tasks) - len(outcomes)) as advance:
            for number, outcome in share(anywhere, self.jobs, only_here=here):
                outcomes[number] = outcome
                seconds = outcome.fit_seconds + sum(outcome.predict_seconds)
                log.debug("  [%d/%d] %s, %.1f s", len(outcomes), len(tasks), tasks[number].label, seconds)
                advance()
        return [outcomes[number] for number in range(len(tasks))]

    def _look_up(self, task: Task) -> tuple[Outcome | None, Store | None]:
        """The task's outcome if it is cached, and how to cache it."""
        if not self.cache or task.keep_model:
            return None, None
        key = task.key()
        return self.cache.load(key), partial(self.cache.store, key)


def _work(number: int, task: Task, store: Store | None, owner: int, source: str, alone: bool) -> tuple[int, Outcome]:
    """The process that runs a task also stores it, so that an interruption loses no finished work."""
    in_worker = os.getpid() != owner
    if in_worker and task.source() != source:
        raise EfbenchError("efbench's source was edited while it ran. Run it again.")
    outcome = task.run(beside_workers=not (in_worker or alone))
    if store:
        store(outcome)
    return number, outcome
