"""The files behind a path: a plain or compressed file, a pipe, a folder, or an archive."""

from __future__ import annotations

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import shutil
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from efbench.corpus.limits import FREELY_UNPACKED, LONGEST_LINE, MOST_EXPANSION
from efbench.errors import InputError, require
from efbench.formats.pipe import Pipe

COMPRESSIONS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_HEAD_BYTES = 1 << 16
_UNREADABLE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, NotImplementedError)


def check_expansion(name: str, unpacked: int, packed: int) -> None:
    require(
        unpacked <= max(FREELY_UNPACKED, MOST_EXPANSION * packed),
        f"{name} unpacks to more than {MOST_EXPANSION} times its size. If it really is a corpus, unpack it first.",
    )


class _Unpacked(io.RawIOBase):
    def __init__(self, name: str, raw: IO[bytes]) -> None:
        self._name = name
        self._raw = raw
        self._file = COMPRESSIONS[PurePath(name).suffix.lower()](raw, "rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        check_expansion(self._name, self._file.tell(), self._raw.tell())
        return self._file.readinto(buffer)


@dataclass(frozen=True)
class Source:
    """One file. Messages show its `name`; `relative` is its path within the folder or archive that was named."""

    name: str
    open_raw: Callable[[], IO[bytes]]
    relative: PurePath | None = None
    pipe: Pipe | None = None
    size: int = 0
    _places: list[int] = field(default_factory=lambda: [0], compare=False, init=False)

    @classmethod
    def of_stream(cls, name: str, stream: IO[bytes]) -> Source:
        return cls(name, lambda: stream, pipe=Pipe(stream))

    @property
    def extension(self) -> str:
        return extension_of(self.name)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._open() as (stream, _):
            yield stream

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The content, and the file that it is unpacked from."""
        is_compressed = PurePath(self.name).suffix.lower() in COMPRESSIONS
        try:
            with self.open_raw() as raw:
                yield io.BufferedReader(_Unpacked(self.name, raw), 1 << 16) if is_compressed else raw, raw
        except _UNREADABLE as error:
            raise InputError(f"Cannot read {self.name}: {getattr(error, 'strerror', None) or error}") from error

    def pieces(self, size: int) -> Iterator[tuple[bytes, bool]]:
        """The content in pieces, each with whether it is the last. A pipe gives less when its writer pauses."""
        if self.pipe:
            yield from self.pipe.pieces(size)
            return
        with self._open() as (stream, raw):
            last = False
            while not last:
                piece = stream.read(size)
                last = len(piece) < size
                self._places[0] = raw.tell()
                yield piece, last

    @property
    def bytes_read(self) -> int:
        """How far the latest reading has come, of `size`."""
        return self._places[0]

    def head(self) -> bytes:
        """The first bytes, which can be read again afterwards."""
        return self.pipe.peek(_HEAD_BYTES) if self.pipe else next(self.pieces(_HEAD_BYTES))[0]

    def read(self) -> bytes:
        return b"".join(piece for piece, _ in self.pieces(1 << 20))

    def decoded(self, encoding: str, size: int) -> Iterator[tuple[str, bool]]:
        """As `pieces`, but as text."""
        decoder = decoder_of(encoding)
        try:
            for piece, last in self.pieces(size):
                text = decoder.decode(piece, last)
                if "\0" in text:
                    raise UnicodeError
                yield text, last
        except UnicodeError as error:
            advice = "Name its encoding with --encoding, or with dataset.encoding in an experiment."
            raise InputError(f"{self.name} is not {encoding.upper()} text. {advice}") from error

    def lines(self, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
        """Numbered lines, without endings and trailing spaces. Only CR and LF end a line."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        rest = ""
        number = 1
        for text, last in self.decoded(encoding, 1 << 20):
            *lines, rest = (rest + newlines.decode(text, last)).split("\n")
            self.check_line(number + len(lines), rest)
            if last and rest:
                lines.append(rest)
            yield from enumerate((line.removeprefix("\ufeff").rstrip(" ") for line in lines), number)
            number += len(lines)

    def check_line(self, number: int, line: str | bytes) -> None:
        if len(line) > LONGEST_LINE:
            raise self.error(number, f"the line is longer than {LONGEST_LINE:,} characters.")

    def checksum(self) -> str:
        with self.open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")


def decoder_of(encoding: str, errors: str = "strict") -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # This also refuses codecs that are not for text.
    except LookupError as error:
        raise InputError(f"There is no encoding called {encoding!r}.") from error
    return codecs.getincrementaldecoder(encoding)(errors)


def uncompressed(name: str | PurePath) -> PurePath:
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def extension_of(name: str | PurePath) -> str:
    """In lower case and without the dot, looking through `.gz` and its like."""
    return uncompressed(name).suffix.lower().removeprefix(".")


def sources(path: str | Path) -> Iterator[Source]:
    """The files at a path in order of their names, hidden ones aside."""
    path = Path(path).expanduser()
    require(path.exists(), f"There is no file or folder {path}.")
    if path.is_dir():
        yield from _children(path)
    elif not path.is_file():
        yield Source.of_stream(str(path), path.open("rb"))
    elif path.suffix.lower() == ".zip":
        yield from _zip_members(path)
    elif extension_of(path) == "tar" or path.suffix.lower() == ".tgz":
        yield from _tar_members(path)
    else:
        yield Source(str(path), lambda: path.open("rb"), size=path.stat().st_size)


def _children(folder: Path) -> Iterator[Source]:
    for child in sorted(folder.iterdir(), key=lambda child: child.name):
        if not child.name.startswith("."):
            for source in sources(child):
                yield replace(source, relative=PurePath(child.name, source.relative or ""))


def _zip_members(path: Path) -> Iterator[Source]:
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a zip archive, or is cut off.") from error
    members = [member for member in archive.infolist() if not member.is_dir()]
    check_expansion(str(path), sum(member.file_size for member in members), path.stat().st_size)
    require(not any(member.flag_bits & 1 for member in members), f"{path} is encrypted. Unpack it first.")
    return _members(path, {member.filename: (partial(archive.open, member), member.file_size) for member in members})


def _tar_members(path: Path) -> Iterator[Source]:
    """Through a temporary copy, since a compressed tar can be read quickly only in its own order."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with Source(str(path), lambda: path.open("rb")).open() as stream:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        archive = tarfile.TarFile(fileobj=copy)
        members = [member for member in archive.getmembers() if member.isfile()]
    weakref.finalize(archive, copy.close)
    check_expansion(str(path), sum(member.size for member in members), path.stat().st_size)
    return _members(path, {member.name: (partial(archive.extractfile, member), member.size) for member in members})


def _members(path: Path, members: dict[str, tuple[Any, int]]) -> Iterator[Source]:
    for name in sorted(members, key=lambda name: name.split("/")):
        # An output may be named after a member, and must stay inside its folder.
        parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        if parts and not any(part.startswith(".") for part in parts):
            opener, size = members[name]
            yield Source(f"{path}/{name}", opener, PurePath(*parts), size=size)
