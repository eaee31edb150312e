"""What the user sees: results on standard output, progress and errors on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager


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
