"""Checking what a user gave as a path."""

from os import PathLike
from pathlib import Path

from efbench.errors import InputError


def checked_path(name: object, what: str = "a file or folder") -> Path:
    """The path with `~` expanded. It need not exist, but a table or a whole text is refused."""
    if not isinstance(name, str | PathLike):
        raise InputError(f"Expected the path of {what}, not a {type(name).__name__}.")
    if name == "":
        raise InputError(f"Expected the path of {what}, not an empty string.")
    path = Path(name).expanduser()
    try:
        path.exists()
    except OSError as error:
        raise InputError(f"Cannot use {str(name)[:200]!r} as the path of {what}: {error.strerror}.") from error
    return path
