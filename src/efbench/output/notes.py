"""The notes, kept in the cache, on which files efbench wrote and from what."""

import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from efbench.runtime.atomic import write_atomically
from efbench.runtime.digest import digest
from efbench.runtime.locations import user_cache


class Note(NamedTuple):
    """How an output came about. `inputs` is a checksum of their paths, and `recipe` of all that its bytes depend on."""

    command: str
    inputs: str
    recipe: str = ""


def remember(path: Path, note: Note) -> None:
    """Note that we wrote this file. Where the cache cannot be written, the file later counts as the user's."""
    with suppress(OSError):
        write_atomically(_note_file(path), json.dumps({"note": note, "content": _content_of(path)}))


def note_on(path: Path) -> Note | None:
    """The note on this file, if the file is still as we wrote it."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(_note_file(path).read_bytes())
        if stored["content"] == _content_of(path):
            return Note(*stored["note"])
    return None


def stamp(path: Path) -> list[object]:
    """What changes whenever an input file is edited or replaced. It is taken without reading the file."""
    with suppress(OSError):
        status = path.stat()
        return [str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return []


def _note_file(path: Path) -> Path:
    return user_cache() / "outputs" / digest(str(path.resolve()))[:32]


def _content_of(path: Path) -> list[int]:
    """The size and a checksum. A file's time would miss some edits, and take a copy or a checkout for one."""
    checksum = 0
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            checksum = zlib.crc32(piece, checksum)
        return [file.tell(), checksum]
