"""A worker process: a new Python that makes the calls which it is sent, and ends when their pipe closes.

The standard library's workers fork, which hangs a JVM, or else run the user's script again. loky's take a JVM's heap
for a leak, and replace themselves.
"""

import atexit
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, Queue, SimpleQueue
from typing import IO, Any, NamedTuple, NoReturn, TypeVar

import cloudpickle

from efbench.errors import is_command, spelling_options_as_flags
from efbench.runtime.atomic import remove_partial_files
from efbench.runtime.termination import on_termination

T = TypeVar("T")

IDLE_SECONDS = 300
SECONDS_TO_EXIT = 3
_PIPE_BYTES = 1 << 20
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class _Request(NamedTuple):
    """A worker outlives its calls, and its parent may have moved on since it started."""

    folder: Path
    environment: dict[str, str]
    import_path: list[str]
    is_command: bool
    pickled_call: bytes


class Worker:
    """Makes calls in order, in a process that is started when needed and ended after `IDLE_SECONDS`."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._waiting: SimpleQueue[tuple[Future[Any], Callable[[], Any], int]] = SimpleQueue()
        self._times_stopped = 0
        self._lock = threading.RLock()
        threading.Thread(target=self._hand_over_calls, daemon=True).start()
        atexit.register(self.stop)
        on_termination(self.stop)

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """The future raises what the call raises, or `BrokenProcessPool` if the process dies."""
        future: Future[T] = Future()
        self._waiting.put((future, partial(function, *arguments), self._times_stopped))
        return future

    def stop(self) -> None:
        """End the process now, and fail the calls that it has not answered. A later call starts another."""
        with self._lock:
            self._times_stopped += 1
            self._end_process()

    def _hand_over_calls(self) -> None:
        while True:
            try:
                self._answer(*self._waiting.get(timeout=IDLE_SECONDS))
            except Empty:
                self._end_process()

    def _answer(self, future: Future[T], call: Callable[[], T], times_stopped: int) -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(self._call(call, times_stopped))
            except BaseException as error:
                future.set_exception(error)

    def _call(self, call: Callable[[], T], times_stopped: int) -> T:
        request = _Request(Path.cwd(), dict(os.environ), sys.path, is_command(), cloudpickle.dumps(call))
        with self._lock:
            if times_stopped != self._times_stopped:
                raise BrokenProcessPool("The worker was stopped.")
            process = self._running_process()
        assert process.stdin and process.stdout  # noqa: PT018
        try:
            _send(process.stdin, request)
            reply = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._end_process()
            raise BrokenProcessPool("A worker process was killed, perhaps for lack of memory.") from None
        result, error = pickle.loads(reply)
        if error is not None:
            raise error
        return result

    def _running_process(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            self._end_process()
            self._process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=_ONE_THREAD | dict(os.environ),
            )
            _widen(self._process.stdin, self._process.stdout)
        return self._process

    def _end_process(self) -> None:
        with self._lock:
            process = self._process
            if process is None:
                return
            assert process.stdin and process.stdout  # noqa: PT018
            with suppress(OSError, subprocess.TimeoutExpired):
                process.stdin.close()
                process.wait(SECONDS_TO_EXIT)
            process.kill()
            process.wait()
            process.stdout.close()
            self._process = None


def _widen(*pipes: Any) -> None:
    """The thread that reads a large result must wait for the GIL after each pipeful, while the worker stands idle."""
    if sys.platform == "linux":
        import fcntl

        for pipe in pipes:
            with suppress(OSError):  # The user's limit may be lower.
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def serve() -> None:
    """The worker's side."""
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the parent, which then ends its workers.
    signal.signal(signal.SIGTERM, lambda *_: _exit_at_once())
    gc.set_threshold(100_000)  # Looking for garbage would slow imports and the exit.
    atexit.register(gc.freeze)
    incoming, outgoing = _take_over_standard_streams()
    requests: Queue[_Request | None] = Queue()
    threading.Thread(target=_receive, args=(incoming, requests), daemon=True).start()
    for request in iter(requests.get, None):
        reply = _reply_to(request)
        sys.stdout.flush()
        requests.task_done()
        try:
            _send(outgoing, reply)
        except OSError:
            _exit_at_once()
        del request, reply


def _take_over_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """The pipes to the parent. From now on, whatever a call prints goes to standard error."""
    incoming = os.fdopen(os.dup(0), "rb")
    outgoing = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return incoming, outgoing


def _receive(incoming: IO[bytes], requests: Queue[_Request | None]) -> None:
    """The pipe also closes if the parent is killed. A busy worker would else go on for minutes, with its JVM."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(incoming))
    if requests.unfinished_tasks:
        _exit_at_once()
    requests.put(None)


def _reply_to(request: _Request) -> bytes:
    try:
        os.chdir(request.folder)
        os.environ.update(request.environment)
        sys.path[:] = request.import_path
        call = pickle.loads(request.pickled_call)
        with spelling_options_as_flags(request.is_command):
            return cloudpickle.dumps((call(), None))
    except BaseException as error:
        where = "".join(traceback.format_tb(error.__traceback__))
        error.add_note(f"In a worker:\n{where}")
        try:
            return cloudpickle.dumps((None, error))
        except (TypeError, pickle.PicklingError):
            return cloudpickle.dumps((None, RuntimeError(traceback.format_exc())))


def _exit_at_once() -> NoReturn:
    remove_partial_files()
    os._exit(1)
