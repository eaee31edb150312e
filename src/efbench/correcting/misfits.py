"""Rows of decisions that cannot be followed, gathered into one message."""

from collections.abc import Iterator
from contextlib import contextmanager

from efbench.correcting.decisions import Decision
from efbench.errors import InputError

MOST_SHOWN = 30


class MisfitError(Exception):
    """Why a row cannot be followed."""


class Misfits:
    """The rows that were refused so far, each with its reason."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    @contextmanager
    def noting(self, decision: Decision) -> Iterator[None]:
        """Within this, a `MisfitError` is noted for this row, and the work goes on."""
        try:
            yield
        except MisfitError as misfit:
            self._lines.append(f"  {decision.row} ({decision.suspect.word}): {misfit}")

    def refuse(self, n_decisions: int, problem: str, advice: str) -> None:
        """Raise one error that names the rows, if there are any."""
        if self._lines:
            n_more = len(self._lines) - MOST_SHOWN
            more = [f"  and {n_more:,} more"] if n_more > 0 else []
            title = f"{len(self._lines):,} of {n_decisions:,} decisions {problem}, so nothing was written:"
            raise InputError("\n".join([title, *self._lines[:MOST_SHOWN], *more, advice]))
