"""Applying a function to a stream on several cores, in order and in constant memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

from efbench.runtime.processes import number_of, worker

Key = TypeVar("Key")
Input = TypeVar("Input")
Result = TypeVar("Result")

_QUEUED = 2  # Per worker, so that it never waits for this process.


def in_order(
    function: Callable[[Input], Result], tasks: Iterable[tuple[Key, Input]], jobs: int, prepare: Callable[[], Any]
) -> Iterator[tuple[Key, Result]]:
    """Each task's key with its result. This process is one of the jobs.

    Workers start with the second task, and get none until they have run `prepare`, so a short stream never waits.
    """
    queues: list[deque[Future[Any]]] = []
    pending: deque[tuple[Key, Future[Result]]] = deque()
    for number, (key, task) in enumerate(tasks):
        if number == 1 and jobs != 1:
            n_workers = number_of(jobs) - 1
            queues = [deque([worker(n).submit(_quietly, prepare)] * _QUEUED) for n in range(n_workers)]
        pending.append((key, _submit(function, task, queues)))
        while pending and (pending[0][1].done() or len(pending) > (_QUEUED + 1) * (len(queues) + 1)):
            key, future = pending.popleft()
            yield key, future.result()
    for key, future in pending:
        yield key, future.result()


def _submit(function: Callable[[Input], Result], task: Input, queues: list[deque[Future[Any]]]) -> Future[Result]:
    for number, queue in enumerate(queues):
        while queue and queue[0].done():
            queue.popleft()
        if len(queue) < _QUEUED:
            queue.append(worker(number).submit(function, task))
            return queue[-1]
    done: Future[Result] = Future()
    done.set_result(function(task))
    return done


def _quietly(prepare: Callable[[], Any]) -> None:
    """Without sending the result back."""
    prepare()
