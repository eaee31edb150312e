"""What the user sees: results on standard output, progress and errors on standard error."""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from efbench.runtime.progress import Stage, listening

if TYPE_CHECKING:
    from rich.progress import Progress


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time: while the bar shows, rich stands in for the stream.
        print(self.format(record), file=sys.stderr, flush=True)


def show_messages(quiet: bool = False, verbose: bool = False) -> None:
    """Send the library's messages to standard error."""
    logger = logging.getLogger("efbench")
    logger.handlers = [_ToStderr()]
    logger.propagate = False
    logger.setLevel(logging.WARNING if quiet else logging.DEBUG if verbose else logging.INFO)


@contextmanager
def reporting(quiet: bool, verbose: bool) -> Iterator[None]:
    """Show the library's messages and, on a terminal, its progress."""
    show_messages(quiet, verbose)
    if quiet or not sys.stderr.isatty():
        yield
        return
    with closing(_Bar()) as bar, listening(bar.show):
        yield


class _Bar:
    """One progress bar, which is there only while some stage is under way."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._stage: Stage | None = None

    def show(self, stage: Stage | None) -> None:
        if stage is None:
            self.close()
            return
        progress = self._progress = self._progress or _started_progress()
        if stage is not self._stage:
            for task in progress.task_ids:
                progress.remove_task(task)
            progress.add_task(stage.description, total=stage.total)
            self._stage = stage
        progress.update(progress.task_ids[0], description=stage.description, completed=stage.done)

    def close(self) -> None:
        if self._progress:
            self._progress.stop()
        self._progress = self._stage = None


def _started_progress() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    progress = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    progress.start()
    return progress
