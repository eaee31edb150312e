"""A progress bar for tagging, with the rate and the time left."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int, float | None], None]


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
