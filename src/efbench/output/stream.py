"""Where output bytes go: to standard output, or to a file that takes its name only once it is whole."""

import codecs
import gzip
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from efbench.errors import InputError
from efbench.formats.sources import COMPRESSIONS
from efbench.output.overwriting import Guard
from efbench.runtime.atomic import replacing


class Sink:
    """A stream that takes UTF-8, and writes it in the encoding asked for."""

    def __init__(self, stream: Any, at_once: bool = False) -> None:
        self._stream = stream
        self._at_once = at_once
        self._encoder: codecs.IncrementalEncoder | None = None

    def write(self, data: bytes, encoding: str = "utf-8") -> None:
        """Write some whole characters. With the default encoding, any bytes go through unchanged."""
        if codecs.lookup(encoding).name != "utf-8":
            self._encoder = self._encoder or codecs.getincrementalencoder(encoding)()
            try:
                data = self._encoder.encode(data.decode())
            except UnicodeEncodeError as error:
                raise InputError(f"{error.object[error.start]!r} cannot be written in {encoding}.") from error
        self._stream.write(data)
        if self._at_once:
            self._stream.flush()  # Another program may be waiting for these tags.


class _AsText:
    """Standard output where it takes no bytes, as in a notebook."""

    def write(self, data: bytes) -> None:
        sys.stdout.write(data.decode(errors="replace"))

    def flush(self) -> None:
        sys.stdout.flush()


class _Comparing:
    """Writes nothing, and fails as soon as the bytes are not those that the file has."""

    def __init__(self, existing: IO[bytes], refusal: InputError) -> None:
        self._existing = existing
        self._refusal = refusal

    def write(self, data: bytes) -> int:
        if self._existing.read(len(data)) != data:
            raise self._refusal
        return len(data)

    def finish(self) -> None:
        if self._existing.read(1):
            raise self._refusal


@contextmanager
def opened(path: Path | None, guard: Guard) -> Iterator[Sink]:
    """A file, or standard output, to write to.

    A file that the guard protects is left as it is, which is an error unless it holds just what would be written.
    """
    if not path:
        sys.stdout.flush()
        yield Sink(getattr(sys.stdout, "buffer", _AsText()), at_once=True)
    elif guard.may_replace(path):
        with replacing(path) as temporary, temporary.open("wb") as file, _compressed(path, file) as stream:
            yield Sink(stream)
            if not guard.may_replace(path):  # Someone has edited it during the work.
                raise guard.refusal(path)
        guard.remember(path)
    else:
        with path.open("rb") as existing:
            comparing = _Comparing(existing, guard.refusal(path))
            with _compressed(path, comparing) as stream:
                yield Sink(stream)
            comparing.finish()


@contextmanager
def _compressed(path: Path, file: Any) -> Iterator[Any]:
    suffix = path.suffix.lower()
    with ExitStack() as stack:
        if suffix == ".gz":  # Without a name and a time, so that equal content gives equal files.
            file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, 0))
        elif suffix in COMPRESSIONS:
            file = stack.enter_context(COMPRESSIONS[suffix](file, "wb"))
        yield file
