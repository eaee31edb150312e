"""Progress of long work. The library reports it here, and the command line shows it as one bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(eq=False)
class Stage:
    """A step of the work, of which `done` units out of `total` are finished. The total may be unknown."""

    description: str
    total: float | None
    done: float = 0

    def __call__(self, amount: float = 1, description: str | None = None) -> None:
        """Note that some more units are finished."""
        self.done += amount
        self.description = description or self.description
        _report()


Listener = Callable[[Stage | None], None]

_stages: list[Stage] = []
_listeners: list[Listener] = []


@contextmanager
def stage(description: str, total: float | None = None) -> Iterator[Stage]:
    """Gives a function to call as units of work finish. Where stages nest, the innermost is shown."""
    current = Stage(description, total)
    _stages.append(current)
    _report()
    try:
        yield current
    finally:
        _stages.remove(current)
        _report()


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """The listener hears of the present stage at each change, and None when no stage is left."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def _report() -> None:
    for listener in _listeners:
        listener(_stages[-1] if _stages else None)
