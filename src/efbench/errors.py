"""Errors whose message tells the user all there is to know."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class EfbenchError(Exception):
    """Something failed for a known reason: the command line shows the message without a traceback."""


class InputError(EfbenchError, ValueError):
    """A file, option or setting is wrong."""


class ToolError(EfbenchError, RuntimeError):
    """An outside program, such as Weka or TreeTagger, failed."""


def require(condition: object, message: str) -> None:
    """Raise an `InputError` with this message unless the condition holds."""
    if not condition:
        raise InputError(message)


@dataclass
class _Interface:
    is_command: bool = False


_interface = _Interface()


@contextmanager
def spelling_options_as_flags(is_command: bool = True) -> Iterator[None]:
    """Within this, `option` spells as the command line does."""
    before = _interface.is_command
    _interface.is_command = is_command
    try:
        yield
    finally:
        _interface.is_command = before


def is_command() -> bool:
    """Whether the user typed a command, and did not call Python."""
    return _interface.is_command


def option(keyword: str, value: object = None) -> str:
    """An option as the user would type it: `--preset fast` in a command, and `preset='fast'` in Python."""
    if not is_command():
        return f"`{keyword}=`" if value is None else f"{keyword}={value!r}"
    name = keyword.replace("_", "-")
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name}" if value is None else f"--{name} {value}"
