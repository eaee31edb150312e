"""Getting an experiment's tasks done: from the cache where possible, and else on several cores."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from efbench.runtime.processes import number_of
from efbench.training.cache import PredictionCache
from efbench.training.pool import Pool, Store
from efbench.training.tasks import Outcome, Task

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
        outcomes: dict[int, Outcome] = {}
        stores: dict[int, Store] = {}
        for number, task in enumerate(tasks):
            if self.cache and not task.keep_model:
                key = task.key()
                stores[number] = partial(self.cache.store, key)
                if found := self.cache.load(key):
                    outcomes[number] = found
        pending = {number: task for number, task in enumerate(tasks) if number not in outcomes}
        if tasks:
            log.info("%s: %d to train, %d from the cache", role, len(pending), len(outcomes))
        outcomes |= Pool(self.jobs).compute(pending, stores)
        return [outcomes[number] for number in range(len(tasks))]
