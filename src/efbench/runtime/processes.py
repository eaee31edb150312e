"""Sharing calls between this process and workers."""

import importlib
import multiprocessing
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache, partial
from itertools import chain
from numbers import Integral
from queue import SimpleQueue
from typing import TypeVar

from efbench.errors import require
from efbench.runtime.atomic import remove_partial_files
from efbench.runtime.worker import Worker

T = TypeVar("T")


def number_of(jobs: int) -> int:
    """The number of processes that `jobs` asks for."""
    is_valid = isinstance(jobs, Integral) and (jobs > 0 or jobs == -1)
    require(is_valid, f"jobs is a number of processes, or -1 for all cores, not {jobs!r}.")
    if jobs > 0:
        return jobs
    import joblib  # It heeds a container's limits, but is slow to import.

    return int(joblib.cpu_count())


@cache
def worker(number: int) -> Worker:
    """The worker of this number. It is kept between calls, since each takes a second to load numba."""
    return Worker()


def share(calls: Sequence[Callable[[], T]], jobs: int, only_here: Sequence[Callable[[], T]] = ()) -> Iterator[T]:
    """The results as they come. This process is one of the jobs: it starts with `only_here`, and then helps out."""
    n_to_give_away = len(calls) if only_here else len(calls) - 1
    workers = [worker(number) for number in range(min(number_of(jobs) - 1, n_to_give_away))]
    waiting = deque(calls)
    finished: SimpleQueue[Future[T]] = SimpleQueue()
    lock = threading.RLock()

    def feed(idle: Worker) -> None:
        with lock:
            if waiting:
                idle.submit(waiting.popleft()).add_done_callback(partial(collect, idle))

    def collect(idle: Worker, future: Future[T]) -> None:
        finished.put(future)
        if not future.exception():
            feed(idle)

    def take() -> Callable[[], T] | None:
        with lock:
            return waiting.popleft() if waiting else None

    own_calls = chain(only_here, iter(take, None))
    n_left = len(calls) + len(only_here)
    try:
        for idle in workers:
            feed(idle)
        while n_left:
            own_call = next(own_calls, None) if finished.empty() else None
            result = own_call() if own_call else finished.get().result()
            n_left -= 1
            yield result
    finally:
        with lock:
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
    """End this process when its parent ends. A launcher's worker would else go on for minutes."""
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
