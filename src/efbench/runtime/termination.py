"""Ending tidily on SIGTERM, which is what `kill`, `timeout`, containers and batch systems send."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import NoReturn

from efbench.runtime.atomic import remove_partial_files

_last_steps: list[Callable[[], object]] = []


def on_termination(step: Callable[[], object]) -> None:
    """Have this step done if the process is told to end."""
    _last_steps.append(step)


@cache
def exit_tidily_on_sigterm() -> None:
    """From now on, SIGTERM ends the workers, removes unfinished files and exits with 143. For a program's `main`.

    The handler raises no exception, which numba would turn into a crash as a kernel returns.
    """
    signal.signal(signal.SIGTERM, lambda *_: _exit())
    # Python runs that handler only once a long kernel is done, but writes to this socket at once.
    reading, writing = socket.socketpair()
    writing.setblocking(False)
    signal.set_wakeup_fd(writing.detach())

    def watch() -> None:
        while signal.SIGTERM not in reading.recv(64):
            pass
        _exit()

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=_restore_default)


def _restore_default() -> None:
    """A user's tagger may fork a pool, and end it with SIGTERM. That must not reach this process."""
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _exit() -> NoReturn:
    try:
        for step in _last_steps:
            step()
    finally:
        remove_partial_files()
        os._exit(128 + signal.SIGTERM)
