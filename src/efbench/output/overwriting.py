"""Keeping an output from destroying a corpus.

When the output's name is forgotten, `-o gold/*.conllu` makes the first gold file the output. So we note which files we
wrote, and replace those, but no corpus that came from elsewhere or has been edited since.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from efbench.errors import InputError
from efbench.runtime.atomic import write_atomically
from efbench.runtime.digest import digest
from efbench.runtime.locations import user_cache


@dataclass(frozen=True)
class Guard:
    """For one call of a command. With `force`, anything but an input may be replaced."""

    command: str
    inputs: Sequence[Path]
    force: bool = False

    def may_replace(self, path: Path) -> bool:
        if self.force or not path.is_file() or not path.stat().st_size:
            return True
        note = self.note_on(path)
        if note.get("command") == self.command:
            return note["inputs"] == self._inputs() or not self._is_first_of_pattern(path)
        has_sibling = any(_are_siblings(path, other) for other in self.inputs)
        return bool(self.inputs) and not has_sibling and not _is_corpus(path)

    def for_folder(self) -> "Guard":
        """A file in an output folder has the name of its input, so no pattern can have put it there."""
        return Guard(self.command, (), self.force)

    def check(self, path: Path | None) -> None:
        if path and not self.may_replace(path):
            raise self.refusal(path)

    def refusal(self, path: Path) -> InputError:
        return InputError(
            f"The output {path} exists, and may be a corpus of yours. Is the name missing after -o? "
            "To replace the file, delete it or give --force."
        )

    def remember(self, path: Path | None, **more: Any) -> None:
        """Note that we wrote this file. Without the note, only an equal file may take its place."""
        if path and path.is_file():
            note = {"stamp": stamp(path), "command": self.command, "inputs": self._inputs(), **more}
            with suppress(OSError):
                write_atomically(_note_file(path), json.dumps(note))

    def note_on(self, path: Path) -> dict[str, Any]:
        """What we noted on writing this file, if it is still as we wrote it."""
        with suppress(OSError, ValueError, KeyError):
            note = json.loads(_note_file(path).read_bytes())
            if note["stamp"] == stamp(path):
                return note
        return {}

    def _inputs(self) -> str:
        return digest([str(path.resolve()) for path in self.inputs])

    def _is_first_of_pattern(self, path: Path) -> bool:
        """Whether the output and the inputs are just what `*.ext` gives."""
        siblings = {other.name for other in self.inputs if _are_siblings(path, other)}
        if not siblings or min(siblings) < path.name:
            return False
        return siblings | {path.name} == {other.name for other in path.parent.iterdir() if _are_siblings(path, other)}


def stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _note_file(path: Path) -> Path:
    return user_cache() / "outputs" / digest(str(path.resolve()))[:32]


def _are_siblings(path: Path, other: Path) -> bool:
    return path.suffix == other.suffix and path.absolute().parent == other.absolute().parent


def _is_corpus(path: Path) -> bool:
    """Whether the file has words with tags, or is named like one that does and cannot be read."""
    from efbench.formats.collection import corpus_files
    from efbench.formats.options import ReadOptions
    from efbench.formats.registry import BY_EXTENSION
    from efbench.formats.sources import extension_of

    options = ReadOptions(quiet=True)
    try:
        files = corpus_files([path], options)
        return files[0].format not in ("raw", "sentences") and len(next(files[0].blocks(options)).layers) > 1
    except InputError:
        return extension_of(path) in (*BY_EXTENSION, "txt", "json", "zip", "tar")
