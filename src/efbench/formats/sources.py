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
from typing import IO, Any

from efbench.corpus.limits import FREELY_UNPACKED, LONGEST_LINE, MOST_EXPANSION
from efbench.errors import InputError, require


def _check_expansion(name: str, unpacked: int, packed: int) -> None:
    require(
        unpacked <= max(FREELY_UNPACKED, MOST_EXPANSION * packed),
        f"{name} unpacks to more than {MOST_EXPANSION} times its size. If it really is a corpus, unpack it first.",
    )


class _Gunzipped(io.RawIOBase):
    def __init__(self, name: str, raw: IO[bytes]) -> None:
        self._name, self._raw, self._file = name, raw, gzip.GzipFile(fileobj=raw, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        _check_expansion(self._name, self._file.tell(), self._raw.tell())
        return self._file.readinto(buffer)


@dataclass(frozen=True)
class Source:
    """One file, on disk or in an archive. Its name is the one that messages show."""

    name: str
    open_raw: Callable[[], IO[bytes]]

    @property
    def extension(self) -> str:
        return extension_of(self.name)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.open_raw() as raw:
                yield (
                    io.BufferedReader(_Gunzipped(self.name, raw), 1 << 16) if self.name.lower().endswith(".gz") else raw
                )
        except (OSError, EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError) as error:
            raise InputError(f"Cannot read {self.name}: {getattr(error, 'strerror', None) or error}") from error

    def raw_lines(self, encoding: str = "utf-8") -> Iterator[str]:
        """Lines with their endings. Only CR and LF end a line: other line separators stay inside words."""
        with self.open() as stream:
            try:
                text = io.TextIOWrapper(stream, encoding, newline="")
                for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
                    if "\0" in line:
                        raise UnicodeError
                    if len(line) == LONGEST_LINE:
                        raise self.error(number, f"the line is longer than {LONGEST_LINE:,} characters.")
                    yield line
            except UnicodeError as error:
                advice = "Name its encoding with --encoding, or with dataset.encoding in an experiment."
                raise InputError(f"{self.name} is not {encoding.upper()} text. {advice}") from error
            except LookupError as error:
                raise InputError(f"There is no encoding called {encoding!r}.") from error

    def lines(self, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
        return enumerate(map(content, self.raw_lines(encoding)), 1)

    def checksum(self) -> str:
        with self.open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")


def content(line: str) -> str:
    """A line without its ending, trailing spaces or a byte-order mark."""
    return line.removeprefix("\ufeff").rstrip("\r\n ")


def extension_of(name: str | Path) -> str:
    """In lower case and without the dot, looking through `.gz`."""
    return PurePath(str(name).lower().removesuffix(".gz")).suffix.removeprefix(".")


def sources(path: str | Path) -> Iterator[Source]:
    """The files at a path in order of their names, hidden ones aside. Archives are read in place.

    A member of an archive can be opened only until the iteration moves past that archive.
    """
    path = Path(path).expanduser()
    require(path.exists(), f"There is no file or folder {path}.")
    if path.is_dir():
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            if not child.name.startswith("."):
                yield from sources(child)
    elif path.suffix.lower() == ".zip":
        yield from _members(path)
    else:
        yield Source(str(path), lambda: path.open("rb"))


def _members(path: Path) -> Iterator[Source]:
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a zip archive, or is cut off.") from error
    with archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename.split("/"))
        _check_expansion(str(path), sum(member.file_size for member in members), path.stat().st_size)
        for member in members:
            require(not member.flag_bits & 1, f"{path} is encrypted. Unpack it first.")
            if not member.is_dir() and not PurePath(member.filename).name.startswith("."):
                yield Source(f"{path}/{member.filename}", partial(archive.open, member))
