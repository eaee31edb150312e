"""The files behind a path: a plain or compressed file, a pipe, a folder, or an archive."""

from __future__ import annotations

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import re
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
from os import PathLike
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from efbench.corpus.limits import FREELY_UNPACKED, LONGEST_LINE, MOST_EXPANSION
from efbench.errors import InputError, require
from efbench.formats.options import dataset_option
from efbench.formats.passed_over import PassedOver
from efbench.formats.pipe import Pipe
from efbench.paths import checked_path

COMPRESSIONS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_HEAD_BYTES = 1 << 16
_FIRST_LINES = 200
_DEAD_LINK = "a link or device that leads to no further file"
_UNREADABLE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, NotImplementedError)


def check_expansion(name: str, unpacked: int, packed: int) -> None:
    """Refuse what unpacks to far more than any text does."""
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
        """A stream that can be read only once."""
        return cls(name, lambda: stream, pipe=Pipe(stream))

    @property
    def extension(self) -> str:
        """In lower case and without the dot."""
        return extension_of(self.name)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The content as a stream, unpacked if the file is compressed."""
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

    def first_lines(self, encoding: str) -> list[str]:
        """The first lines that are not blank, to judge the format by. What cannot be decoded is for the reader."""
        decoder = decoder_of(encoding, "ignore")
        try:
            text = decoder.decode(self.head().removeprefix(b"\xef\xbb\xbf"))
        except (InputError, UnicodeError):
            return []
        lines = (line.strip("\ufeff \t") for line in re.split("[\r\n]", text.replace("\0", "")))
        return [line for line in lines if line][:_FIRST_LINES]

    def read(self) -> bytes:
        """The whole content."""
        return b"".join(piece for piece, _ in self.pieces(1 << 20))

    def text(self, encoding: str) -> str:
        """The whole content as text, without a byte-order mark."""
        return "".join(text for text, _ in self.decoded(encoding, 1 << 20)).removeprefix("\ufeff")

    def zipped_document(self) -> io.BytesIO:
        """The content of a workbook or a Word file, which is an archive and may unpack to too much."""
        content = io.BytesIO(self.read())
        if zipfile.is_zipfile(content):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(content).infolist())
            check_expansion(self.name, unpacked, len(content.getvalue()))
        content.seek(0)
        return content

    def decoded(self, encoding: str, size: int) -> Iterator[tuple[str, bool]]:
        """As `pieces`, but as text."""
        decoder = decoder_of(encoding)
        name = encoding.upper()
        line = 1
        try:
            for piece, last in self.pieces(size):
                text = decoder.decode(piece, last)
                if "\0" in text:
                    advice = f"If the file is UTF-16 and not {name} text, say so with {dataset_option('encoding')}."
                    line += text.count("\n", 0, text.index("\0"))
                    raise self.error(line, f"there is a NUL character (U+0000). Remove it. {advice}")
                yield text, last
                line += 0 if last else text.count("\n")
        except UnicodeError as error:
            advice = f"Name its encoding with {dataset_option('encoding')}."
            raise InputError(f"{self.name} is not {name} text. {advice}") from error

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
        """Refuse a line past the limit."""
        if len(line) > LONGEST_LINE:
            raise self.error(number, f"the line is longer than {LONGEST_LINE:,} characters.")

    def checksum(self) -> str:
        """The SHA-256 of the content."""
        with self.open() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]

    def error(self, line: int, cause: str) -> InputError:
        """An error that names the file and the line."""
        return InputError(f"{self.name}, line {line}: {cause}")


def decoder_of(encoding: str, errors: str = "strict") -> codecs.IncrementalDecoder:
    """A decoder for the encoding that the user named."""
    try:
        "a".encode(encoding)  # This also refuses codecs that are not for text.
    except LookupError as error:
        raise InputError(f"There is no encoding called {encoding!r}.") from error
    return codecs.getincrementaldecoder(encoding)(errors)


def uncompressed(name: str | PurePath) -> PurePath:
    """The name without `.gz` or its like."""
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def extension_of(name: str | PurePath) -> str:
    """In lower case and without the dot, looking through `.gz` and its like."""
    return uncompressed(name).suffix.lower().removeprefix(".")


def sources(path: str | PathLike[str], passed_over: PassedOver | None = None) -> Iterator[Source]:
    """The files at a path in order of their names. Hidden ones and links to nothing go to `passed_over`."""
    passed_over = passed_over or PassedOver()
    path = checked_path(path)
    require(path.exists(), f"There is no file or folder {path}.")
    if path.is_dir():
        yield from _children(path, passed_over)
    elif not path.is_file():
        yield Source.of_stream(str(path), path.open("rb"))
    elif path.suffix.lower() == ".zip":
        yield from _members(path, _zip_members(path), passed_over)
    elif extension_of(path) == "tar" or path.suffix.lower() == ".tgz":
        yield from _members(path, _tar_members(path, passed_over), passed_over)
    else:
        yield Source(str(path), lambda: path.open("rb"), size=path.stat().st_size)


def single_source(path: str | PathLike[str]) -> Source:
    """The file at a path, which may be an archive of just that file."""
    found = list(sources(path))
    require(found, f"{path} is empty.")
    require(len(found) == 1, f"{path} holds several files. Name the one that you mean.")
    return found[0]


def _children(folder: Path, passed_over: PassedOver) -> Iterator[Source]:
    for child in sorted(folder.iterdir(), key=lambda child: child.name):
        if child.name.startswith("."):
            passed_over.add(str(child), "hidden")
        elif child.is_symlink() and (not child.exists() or folder.resolve().is_relative_to(child.resolve())):
            passed_over.add(str(child), _DEAD_LINK)
        else:
            for source in sources(child, passed_over):
                yield replace(source, relative=PurePath(child.name, source.relative or ""))


class _Member(NamedTuple):
    name: str
    open: Callable[[], Any]
    size: int


def _zip_members(path: Path) -> list[_Member]:
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a zip archive, or is cut off.") from error
    members = [member for member in archive.infolist() if not member.is_dir()]
    require(not any(member.flag_bits & 1 for member in members), f"{path} is encrypted. Unpack it first.")
    return [_Member(member.filename, partial(archive.open, member), member.file_size) for member in members]


def _tar_members(path: Path, passed_over: PassedOver) -> list[_Member]:
    """Through a temporary copy, since a compressed tar can be read quickly only in its own order.

    A link is read as the member that it points to.
    """
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with Source(str(path), lambda: path.open("rb")).open() as stream:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        archive = tarfile.TarFile(fileobj=copy)
        entries = [entry for entry in archive.getmembers() if not entry.isdir()]
    weakref.finalize(archive, copy.close)
    members = []
    for entry in entries:
        try:
            content = archive.extractfile(entry)
        except (KeyError, RecursionError):
            content = None
        if content is None:
            passed_over.add(f"{path}/{entry.name}", _DEAD_LINK)
        else:
            size = entry.size if entry.isfile() else content.seek(0, io.SEEK_END)
            members.append(_Member(entry.name, partial(archive.extractfile, entry), size))
    return members


def _members(path: Path, members: list[_Member], passed_over: PassedOver) -> Iterator[Source]:
    check_expansion(str(path), sum(member.size for member in members), path.stat().st_size)
    latest = {member.name: member for member in members}
    for member in sorted(members, key=lambda member: member.name.split("/")):
        name = f"{path}/{member.name}"
        # An output may be named after a member, and must stay inside its folder.
        parts = [part for part in member.name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
        if not parts or any(part.startswith(".") for part in parts):
            passed_over.add(name, "hidden")
        elif latest[member.name] is not member:
            passed_over.add(name, "replaced by a later member of the same name")
        else:
            yield Source(name, member.open, PurePath(*parts), size=member.size)
