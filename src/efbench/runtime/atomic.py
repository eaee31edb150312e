"""Writing a file so that readers see the old one or the new one, never a part."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

_partial_files: set[Path] = set()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file that takes the path's place when the block ends well."""
    if path.exists() and not path.is_file():  # A device or a pipe is written to, never replaced.
        with _errors_naming(path, instead_of=path):
            yield path
        return
    target = path.resolve()  # So that a link stays a link.
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{os.urandom(16).hex()}.partial")
    _partial_files.add(temporary)
    try:
        with _errors_naming(path, instead_of=temporary):
            yield temporary
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
    finally:
        with suppress(OSError):
            temporary.unlink()
        _partial_files.discard(temporary)


@contextmanager
def _errors_naming(path: Path, instead_of: Path) -> Iterator[None]:
    """A failed write names no file, and a failed open names one that the user never heard of."""
    try:
        yield
    except OSError as error:
        failed_write = error.filename is None and error.errno in _NO_ROOM
        if failed_write or str(error.filename) == str(instead_of):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write a file in one piece. Text is written as UTF-8."""
    with replacing(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)


def remove_partial_files() -> None:
    """For a process that is about to end without leaving its `replacing` blocks."""
    for file in _partial_files.copy():
        with suppress(OSError):
            file.unlink()
