"""CPU time of the real computation: child processes count, one-off set-up does not."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager


class CpuClock:
    """A clock of CPU time that can be paused."""

    def __init__(self) -> None:
        self._pauses = 0
        self._paused_at = 0.0
        self._skipped = 0.0

    def seconds(self, with_children: bool = True) -> float:
        own = time.process_time() - self._skipped
        if not with_children:
            return own
        times = os.times()
        return own + times.children_user + times.children_system

    def pause(self) -> None:
        """Stop counting until the matching `resume`. Pauses may nest."""
        if not self._pauses:
            self._paused_at = time.process_time()
        self._pauses += 1

    def resume(self) -> None:
        self._pauses -= 1
        if not self._pauses:
            self._skipped += time.process_time() - self._paused_at

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.pause()
        try:
            yield
        finally:
            self.resume()


clock = CpuClock()
