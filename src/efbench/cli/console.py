"""What the user sees: results on standard output, progress and errors on standard error."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int, float | None], None]


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time: while a spinner shows, rich stands in for the stream.
        print(self.format(record), file=sys.stderr, flush=True)


def show_progress() -> None:
    logger = logging.getLogger("efbench")
    logger.handlers = [_ToStderr()]
    logger.propagate = False
    logger.setLevel(logging.INFO)


@contextmanager
def working(shown: bool = True) -> Iterator[None]:
    """On a terminal, a spinner and the time so far."""
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = SpinnerColumn(), TextColumn("Working"), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not (shown and console.is_terminal)
    ) as progress:
        progress.add_task("", total=None)
        yield


@contextmanager
def progress_bar(shown: bool) -> Iterator[Advance]:
    """Gives a function to call with the words and the share that are done. Nothing shows but on a terminal."""
    if not (sys.stderr.isatty() and (shown or not sys.stdout.isatty())):
        yield lambda n_words, share: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}"), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("", total=None)
        start = time.monotonic()

        def advance(n_words: int, share: float | None) -> None:
            rate = n_words / max(time.monotonic() - start, 1e-3)
            description = f"{n_words:,} words, {rate:,.0f} a second"
            progress.update(task, description=description, completed=share or 0, total=None if share is None else 1)

        yield advance
