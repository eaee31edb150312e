"""Sharing calls between this process and workers."""

import atexit
import gc
import importlib
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from joblib.externals import loky

from efbench.errors import require

T = TypeVar("T")

IDLE_SECONDS = 300
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def number_of(jobs: int) -> int:
    require(jobs > 0 or jobs == -1, f"jobs is a number of processes, or -1 for all cores, not {jobs}.")
    return jobs if jobs > 0 else int(loky.cpu_count())


def share(calls: Sequence[Callable[[], T]], jobs: int, only_here: Sequence[Callable[[], T]] = ()) -> Iterator[T]:
    """The results as they come. This process is one of the jobs: it starts with `only_here`, and then helps out."""
    n_workers = min(number_of(jobs) - 1, len(calls) - (not only_here))
    waiting, finished = deque(calls), SimpleQueue[tuple[Any, BaseException | None]]()

    def take() -> Iterator[Callable[[], T]]:
        with suppress(IndexError):
            while True:
                yield waiting.popleft()

    def feed(pool: Any, first: Callable[[], T]) -> None:
        try:
            for call in chain([first], take()):
                finished.put((pool.submit(_call_in, Path.cwd(), dict(os.environ), call).result(), None))
        except BaseException as error:
            finished.put((None, error))

    left = len(calls) + len(only_here)
    feeders = [
        threading.Thread(target=feed, args=(worker(n), waiting.popleft()), daemon=True) for n in range(n_workers)
    ]
    try:
        for feeder in feeders:
            feeder.start()
        here = chain(only_here, take())
        while left:
            result, error = (call(), None) if finished.empty() and (call := next(here, None)) else finished.get()
            if error:
                raise error
            left -= 1
            yield result
    finally:
        waiting.clear()
        if left and feeders:
            for number in range(n_workers):
                worker(number).shutdown(kill_workers=True)
            worker.cache_clear()


def _call_in(folder: Path, environment: dict[str, str], call: Callable[[], T]) -> T:
    """A worker outlives its calls, and its parent may have moved on since it started."""
    os.chdir(folder)
    os.environ.update(environment)
    return call()


def warm_up(jobs: int, *modules: str) -> None:
    """Have a worker import what it is about to need, while this process is busy with something else."""
    for module in modules if jobs != 1 and loky.cpu_count() > 1 else ():
        worker(0).submit(_import, module)


def _import(module: str) -> None:
    importlib.import_module(module)


@cache
def worker(number: int) -> Any:
    """An executor with one process, started afresh when needed: a JVM would hang in a forked one."""
    limits = {name: os.environ.get(name, "1") for name in _THREAD_LIMITS}
    return loky.ProcessPoolExecutor(1, timeout=IDLE_SECONDS, initializer=_set_up, env=limits)


def _set_up() -> None:
    exit_with_parent()
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the parent, which then ends its busy workers.
    loky.process_executor._USE_PSUTIL = False  # With psutil, loky would take a JVM for a leak and replace the worker.
    gc.set_threshold(100_000)  # Looking for garbage would slow imports and the exit.
    atexit.register(gc.freeze)


@cache
def exit_with_parent() -> None:
    """A worker whose parent was killed would otherwise go on for minutes, with its JVM."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
