"""Applying a function to a stream on several cores, in order and in constant memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Generic, TypeVar

from efbench.runtime.processes import number_of, worker

Key = TypeVar("Key")
Input = TypeVar("Input")
Result = TypeVar("Result")

_QUEUED = 2  # Per worker, so that it never waits for this process.


@dataclass
class _Pending(Generic[Key, Input, Result]):
    key: Key
    task: Input
    future: Future[Result]


def in_order(
    function: Callable[[Input], Result],
    tasks: Iterable[tuple[Key, Input]],
    jobs: int,
    prepare: Callable[[], Any],
    threads: bool = False,
) -> Iterator[tuple[Key, Result]]:
    """Each task's key with its result. The caller is one of the jobs, and the others are processes or `threads`.

    Workers start only if there is a second task, and first run `prepare`. A short stream does not wait for that,
    since the caller takes back what they have not begun.
    """
    tasks = iter(tasks)
    first_tasks = deque(islice(tasks, 0 if jobs == 1 else 2))
    n_workers = number_of(jobs) - 1 if len(first_tasks) > 1 else 0
    workers = [ThreadPoolExecutor(1) if threads else worker(number) for number in range(n_workers)]
    queues = {helper: deque([helper.submit(_quietly, prepare)]) for helper in workers}
    most_pending = 2 * _QUEUED * (n_workers + 1)
    pending: deque[_Pending[Key, Input, Result]] = deque()
    for key, task in chain((first_tasks.popleft() for _ in range(len(first_tasks))), tasks):
        pending.append(_Pending(key, task, _submit(function, task, queues)))
        while pending and (pending[0].future.done() or len(pending) > most_pending):
            yield _next_result(function, pending)
    while pending:
        yield _next_result(function, pending)


def _submit(function: Callable[[Input], Result], task: Input, queues: dict[Any, deque[Future[Any]]]) -> Future[Result]:
    for helper, queue in queues.items():
        while queue and queue[0].done():
            queue.popleft()
        if len(queue) < _QUEUED:
            queue.append(helper.submit(function, task))
            return queue[-1]
    return _done_here(function, task)


def _next_result(
    function: Callable[[Input], Result], pending: deque[_Pending[Key, Input, Result]]
) -> tuple[Key, Result]:
    """Rather than wait for it, take back the tasks that no worker has begun."""
    for item in reversed(pending):
        if not pending[0].future.done() and item.future.cancel():
            item.future = _done_here(function, item.task)
    first = pending.popleft()
    return first.key, first.future.result()


def _done_here(function: Callable[[Input], Result], task: Input) -> Future[Result]:
    done: Future[Result] = Future()
    done.set_result(function(task))
    return done


def _quietly(prepare: Callable[[], Any]) -> None:
    """Without sending the result back."""
    prepare()
