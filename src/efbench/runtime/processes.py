"""Sharing calls between this process and workers."""

import importlib
import multiprocessing
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from queue import SimpleQueue
from typing import Any, TypeVar

from efbench.errors import require
from efbench.runtime.atomic import remove_partial_files
from efbench.runtime.worker import Worker

T = TypeVar("T")


def number_of(jobs: int) -> int:
    require(jobs > 0 or jobs == -1, f"jobs is a number of processes, or -1 for all cores, not {jobs}.")
    if jobs > 0:
        return jobs
    import joblib  # It heeds a container's limits, but is slow to import.

    return int(joblib.cpu_count())


@cache
def worker(number: int) -> Worker:
    """Workers are kept between calls, since each takes a second to load numba."""
    return Worker()


def share(calls: Sequence[Callable[[], T]], jobs: int, only_here: Sequence[Callable[[], T]] = ()) -> Iterator[T]:
    """The results as they come. This process is one of the jobs: it starts with `only_here`, and then helps out."""
    n_to_give_away = len(calls) if only_here else len(calls) - 1
    workers = [worker(number) for number in range(min(number_of(jobs) - 1, n_to_give_away))]
    waiting = deque(calls)
    finished = SimpleQueue[tuple[Any, BaseException | None]]()

    def take() -> Iterator[Callable[[], T]]:
        with suppress(IndexError):
            while True:
                yield waiting.popleft()

    def feed(fed: Worker, first: Callable[[], T]) -> None:
        try:
            for call in chain([first], take()):
                finished.put((fed.submit(call).result(), None))
        except BaseException as error:
            finished.put((None, error))

    feeders = [threading.Thread(target=feed, args=(fed, waiting.popleft()), daemon=True) for fed in workers]
    own_calls = chain(only_here, take())
    n_left = len(calls) + len(only_here)
    try:
        for feeder in feeders:
            feeder.start()
        while n_left:
            own_call = next(own_calls, None) if finished.empty() else None
            result, error = (own_call(), None) if own_call else finished.get()
            if error:
                raise error
            n_left -= 1
            yield result
    finally:
        waiting.clear()
        if n_left:
            for busy in workers:
                busy.stop()


def warm_up(jobs: int, *modules: str) -> None:
    """Have a worker import what it is about to need, while this process is busy with something else."""
    if jobs != 1 and number_of(-1) > 1:
        for module in modules:
            worker(0).submit(_import, module)


def _import(module: str) -> None:
    importlib.import_module(module)


@cache
def exit_with_parent() -> None:
    """For a launcher's worker, which would go on for minutes after its parent was killed."""
    first_parent = os.getppid()

    def watch() -> None:
        if sys.platform == "win32":  # There, an orphan keeps its parent's id.
            multiprocessing.parent_process().join()
        else:
            while os.getppid() == first_parent:
                time.sleep(0.5)
        remove_partial_files()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
