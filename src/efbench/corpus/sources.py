"""The files behind a path: a plain or gzipped file, a folder, or a zip archive."""

from __future__ import annotations

import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, cast

from efbench.errors import InputError, require


@dataclass(frozen=True)
class Source:
    """One file, on disk or in an archive. Its name is the one that messages show."""

    name: str
    open_raw: Callable[[], IO[bytes]]

    @property
    def extension(self) -> str:
        """In lower case and without the dot, looking through `.gz`."""
        return PurePath(self.name.lower().removesuffix(".gz")).suffix.removeprefix(".")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.open_raw() as raw:
                yield cast(IO[bytes], gzip.open(raw)) if self.name.lower().endswith(".gz") else raw
        except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
            raise InputError(f"Cannot read {self.name}: {error}") from error

    def lines(self, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
        """Numbered lines without their ending, trailing spaces or a byte-order mark."""
        with self.open() as stream:
            try:
                for number, line in enumerate(io.TextIOWrapper(stream, encoding), 1):
                    yield number, line.removeprefix("\ufeff").rstrip("\n ")
            except UnicodeError as error:
                advice = "Name its encoding, as in dataset.encoding=latin-1."
                raise InputError(f"{self.name} is not {encoding} text. {advice}") from error
            except LookupError as error:
                raise InputError(f"There is no encoding called {encoding!r}.") from error

    def checksum(self) -> str:
        with self.open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[arg-type]

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")


def sources(path: str | Path) -> Iterator[Source]:
    """The files at a path in order of their names, hidden ones aside. Archives are read in place.

    A member of an archive can be opened only until the iteration moves past that archive.
    """
    path = Path(path).expanduser()
    require(path.exists(), f"There is no file or folder {path}.")
    if path.is_dir():
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            if not _hidden(child.name):
                yield from sources(child)
    elif path.suffix.lower() == ".zip":
        require(zipfile.is_zipfile(path), f"{path} is not a zip archive, or is cut off.")
        with zipfile.ZipFile(path) as archive:
            for member in sorted(archive.namelist(), key=lambda name: name.split("/")):
                if not member.endswith("/") and not _hidden(PurePath(member).name):
                    yield Source(f"{path}/{member}", partial(archive.open, member))
    else:
        yield Source(str(path), lambda: path.open("rb"))


def _hidden(name: str) -> bool:
    return name.startswith(".")
