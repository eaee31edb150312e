"""Applying a function to a stream on several cores, in order and in constant memory."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, islice
from queue import Queue
from typing import Any, Generic, TypeVar

from efbench.runtime.processes import number_of, worker

Key = TypeVar("Key")
Input = TypeVar("Input")
Result = TypeVar("Result")

_QUEUED = 3  # Per worker. With two, it runs dry while this process does a task and writes the results.

_prepared: dict[str, Callable[[Any], Any]] = {}  # In a worker: the function of the present stream, under its name.


class _NotPreparedError(Exception):
    """A worker could not make the function, so the caller does the task."""


@dataclass
class _Pending(Generic[Key, Input, Result]):
    key: Key
    task: Input
    future: Future[Result]


def in_order(
    function: Callable[[Input], Result],
    tasks: Iterable[tuple[Key, Input]],
    jobs: int,
    remake: Callable[[], Callable[[Input], Result] | None] | None = None,
    may_pause: bool = False,
) -> Iterator[tuple[Key, Result]]:
    """Each task's key with its result. The caller is one of the jobs, and the others start only for a second task.

    They are processes that get the function from `remake`, or threads if there is none. If the tasks `may_pause`, as
    those from a pipe do, all results are given before the next task is waited for.
    """
    if jobs == 1:
        return ((key, function(task)) for key, task in tasks)
    helpers = _Helpers(function, jobs, remake)
    return chain.from_iterable(map(helpers.results, _between_pauses(tasks) if may_pause else [iter(tasks)]))


@dataclass
class _Helpers(Generic[Input, Result]):
    function: Callable[[Input], Result]
    jobs: int
    remake: Callable[[], Callable[[Input], Result] | None] | None
    _in_use: set[Any] = field(default_factory=set)

    @cached_property
    def _name(self) -> str:
        return os.urandom(8).hex()

    @cached_property
    def _queues(self) -> dict[Any, deque[Future[Any]]]:
        """Each helper with its unfinished calls. None starts before it is given a task."""
        numbers = range(number_of(self.jobs) - 1)
        return {worker(number) if self.remake else ThreadPoolExecutor(1): deque() for number in numbers}

    def results(self, tasks: Iterator[tuple[Key, Input]]) -> Iterator[tuple[Key, Result]]:
        first_tasks = deque(islice(tasks, 2))
        queues = self._queues if len(first_tasks) > 1 else {}
        most_pending = (_QUEUED + 1) * (len(queues) + 1)
        pending: deque[_Pending[Key, Input, Result]] = deque()
        for key, task in chain((first_tasks.popleft() for _ in range(len(first_tasks))), tasks):
            pending.append(_Pending(key, task, self._submit(task, queues)))
            while pending and (pending[0].future.done() or len(pending) > most_pending):
                yield self._next_result(pending)
        while pending:
            yield self._next_result(pending)

    def _submit(self, task: Input, queues: dict[Any, deque[Future[Any]]]) -> Future[Result]:
        for queue in queues.values():
            while queue and queue[0].done():
                queue.popleft()
        helper = min(queues, key=lambda helper: len(queues[helper]), default=None)
        if helper is None or len(queue := queues[helper]) >= _QUEUED:
            return self._done_here(task)
        if self.remake and helper not in self._in_use:
            self._in_use.add(helper)
            queue.append(helper.submit(_prepare, self._name, self.remake))
        queue.append(helper.submit(partial(_call, self._name) if self.remake else self.function, task))
        return queue[-1]

    def _next_result(self, pending: deque[_Pending[Key, Input, Result]]) -> tuple[Key, Result]:
        """Rather than wait for it, take back the tasks that no worker has begun. So a short stream awaits no start."""
        for item in reversed(pending):
            if not pending[0].future.done() and item.future.cancel():
                item.future = self._done_here(item.task)
        first = pending.popleft()
        try:
            return first.key, first.future.result()
        except _NotPreparedError:
            return first.key, self.function(first.task)

    def _done_here(self, task: Input) -> Future[Result]:
        done: Future[Result] = Future()
        done.set_result(self.function(task))
        return done


def _prepare(name: str, remake: Callable[[], Callable[[Any], Any] | None]) -> None:
    _prepared.clear()
    if function := remake():
        _prepared[name] = function


def _call(name: str, task: Any) -> Any:
    if name not in _prepared:
        raise _NotPreparedError
    return _prepared[name](task)


def _between_pauses(tasks: Iterable[tuple[Key, Input]]) -> Iterator[Iterator[tuple[Key, Input]]]:
    """The tasks in runs, each of which ends where the next task is not there yet. A thread waits for them."""
    arrived: Queue[Future[Any]] = Queue(2 * _QUEUED)

    def fetch() -> None:
        stream = iter(tasks)
        while True:
            future: Future[Any] = Future()
            try:
                future.set_result(next(stream, None))
            except BaseException as error:
                future.set_exception(error)
            arrived.put(future)
            if future.exception() or future.result() is None:
                return

    def run(task: tuple[Key, Input]) -> Iterator[tuple[Key, Input]]:
        yield task
        while not arrived.empty() and not arrived.queue[0].exception() and arrived.queue[0].result():
            yield arrived.get().result()

    threading.Thread(target=fetch, daemon=True).start()
    while task := arrived.get().result():
        yield run(task)
