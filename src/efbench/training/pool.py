"""Running tasks on several cores."""

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from efbench.errors import EfbenchError
from efbench.runtime.processes import number_of, share
from efbench.training.tasks import Outcome, Task

log = logging.getLogger(__name__)

Store = Callable[[Outcome], None]


class TaskRunner(Protocol):
    def run(self, role: str, tasks: Sequence[Task]) -> list[Outcome]:
        """The outcomes in the tasks' order. They do not depend on the number of processes."""


@dataclass(frozen=True)
class Pool:
    """`jobs` processes, or one per core if it is -1."""

    jobs: int = 1

    def __post_init__(self) -> None:
        number_of(self.jobs)

    def run(self, role: str, tasks: Sequence[Task]) -> list[Outcome]:
        if tasks:
            log.info("%s: %d to train", role, len(tasks))
        outcomes = self.compute(dict(enumerate(tasks)), {})
        return [outcomes[number] for number in range(len(tasks))]

    def compute(self, tasks: Mapping[int, Task], stores: Mapping[int, Store]) -> dict[int, Outcome]:
        """A task's store is called in the process that ran it, so an interruption loses no finished work."""
        alone = number_of(self.jobs) == 1
        calls = {
            number: partial(_work, number, task, stores.get(number), os.getpid(), task.source(), alone)
            for number, task in tasks.items()
        }
        # Large tasks take turns in this process, as one of the jobs, so that their memory never adds up.
        large = [calls.pop(number) for number, task in tasks.items() if task.is_large]
        outcomes = {}
        for number, outcome in share(list(calls.values()), self.jobs, only_here=large):
            outcomes[number] = outcome
            seconds = outcome.fit_seconds + sum(outcome.predict_seconds)
            log.info("  [%d/%d] %s, %.1f s", len(outcomes), len(tasks), tasks[number].label, seconds)
        return outcomes


def _work(number: int, task: Task, store: Store | None, owner: int, source: str, alone: bool) -> tuple[int, Outcome]:
    in_worker = os.getpid() != owner
    if in_worker and task.source() != source:
        raise EfbenchError("efbench's source was edited while it ran. Run it again.")
    outcome = task.run(beside_workers=not (in_worker or alone))
    if store:
        store(outcome)
    return number, outcome
