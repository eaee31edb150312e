"""The rule for replacing files: efbench replaces only what it wrote itself.

That is a model or a page of its own, or an unchanged output of the same command on the same input paths. An empty file
and a device are fine too. Anything else needs `force`, and an input is never replaced.
"""

import os
import re
import sys
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Literal, Protocol

from efbench.errors import InputError, option, require
from efbench.output.notes import Note, note_on, remember
from efbench.paths import checked_path
from efbench.runtime.atomic import write_atomically
from efbench.runtime.digest import digest

PathName = str | PathLike[str]
Kind = Literal["file", "page", "model"]

_OUR_PAGE = re.compile(rb'<link rel="icon" href="data:,">\s*<title>[^<]* \xc2\xb7 efbench[^<]*</title>')


class Savable(Protocol):
    """A model or a saved combiner."""

    def save(self, path: Path) -> None:
        """Write the file."""


class Guard:
    """The rule for replacing files, applied to one call of a command.

    `inputs` are what the outputs are made from, and `also_read` are the further files that the command reads, such as
    its model. Those may differ from one call to the next. Values that are no paths are ignored in both.
    """

    def __init__(
        self, command: str, inputs: Iterable[object], force: bool = False, also_read: Iterable[object] = ()
    ) -> None:
        self.command = command
        self.inputs = _paths_among(inputs)
        self.force = force
        self.read = self.inputs + _paths_among(also_read)
        self._note = Note(command, digest(sorted(map(_identity, self.inputs))))
        self._kinds: dict[Path, Kind] = {}

    def check(self, *files: PathName | None, page: PathName | None = None, model: PathName | None = None) -> None:
        """Refuse, before any work, the outputs that cannot or may not be written. None is no output."""
        named: list[tuple[PathName | None, Kind]] = [(file, "file") for file in files]
        named += [(page, "page"), (model, "model")]
        outputs = [(as_path(name), kind) for name, kind in named if name is not None]
        require(len({path.resolve() for path, _ in outputs}) == len(outputs), "Two outputs have the same name.")
        for path, kind in outputs:
            self.check_place(path, kind=kind)
            self._require_replaceable(path)

    def check_place(self, path: Path, is_folder: bool = False, kind: Kind = "file") -> None:
        """Refuse an output that cannot be written, or that is an input or another output."""
        require(self._kinds.setdefault(path.resolve(), kind) == kind, "Two outputs have the same name.")
        require(is_folder or not path.is_dir(), f"The output {path} is a folder. Name a file.")
        require(not (is_folder and path.is_file()), f"The output {path} is a file, and not a folder.")
        if path.exists() and not (path.is_file() or path.is_dir()):
            return
        folder = next(place for place in [path] * is_folder + list(path.absolute().parents) if place.exists())
        can_write = folder.is_dir() and os.access(folder, os.W_OK)
        require(can_write, f"Cannot write {path}: {folder} is not a folder that you can write to.")
        for other in self.read:
            if _are_same(path, other):
                which = "the input" if other == standard_input() else "an input"
                raise InputError(f"The output {path} would replace {which}. Name another.")
            is_inside = other.is_dir() and path.resolve().is_relative_to(other.resolve())
            require(not is_inside, f"The output {path} lies in the input folder {other}. Name a place outside it.")

    def write(self, path: PathName, content: str | bytes) -> None:
        """Write a file or a page in one piece."""
        path = as_path(path)
        self._require_replaceable(path)  # Again, since someone may have edited it during the work.
        write_atomically(path, content)
        self.remember(path)

    def save(self, path: PathName, model: Savable) -> None:
        """Write a model file."""
        path = as_path(path)
        self.check(model=path)
        model.save(path)

    def for_input(self, source: PathName, recipe: str = "") -> "Guard":
        """The guard of one file in an output folder, which is made from one input file."""
        guard = Guard(self.command, [source], self.force)
        guard._note = guard._note._replace(recipe=recipe)
        return guard

    def is_done(self, path: Path) -> bool:
        """Whether the file is an unchanged output of the same recipe."""
        return not self.force and note_on(path) == self._note

    def may_replace(self, path: Path) -> bool:
        """Whether the rule allows writing to this path."""
        if self.force or not path.is_file() or not path.stat().st_size:
            return True
        kind = self._kinds.get(path.resolve())
        if (kind == "page" and _is_our_page(path)) or (kind == "model" and is_our_model(path)):
            return True
        note = note_on(path)
        return note is not None and (note.command, note.inputs) == (self._note.command, self._note.inputs)

    def refusal(self, path: Path) -> InputError:
        """The error for a file that may not be replaced."""
        note = note_on(path)
        if not note:
            cause = "may be a corpus of yours: efbench did not write it, or it has been changed since"
        elif note.command != self.command:
            cause = f"is an output of `{note.command}`"
        else:
            cause = "was made from other inputs"
        advice = f"Name another output, or replace it with {option('force', True)}."
        return InputError(f"The output {path} exists, and {cause}. {advice}")

    def remember(self, path: Path | None) -> None:
        """Note that this call wrote the file."""
        if path and path.is_file():
            remember(path, self._note)

    def _require_replaceable(self, path: Path) -> None:
        if not self.may_replace(path):
            raise self.refusal(path)


def as_path(name: object) -> Path:
    """An output's path, as a user gave it."""
    return checked_path(name, "an output")


def standard_input() -> Path:
    """What stands for standard input among a guard's inputs. It leads to the file, if one is redirected there."""
    with suppress(OSError, ValueError):
        return Path(f"/dev/fd/{sys.stdin.fileno()}")
    return Path("/dev/stdin")


def _paths_among(values: Iterable[object]) -> list[Path]:
    return [checked_path(value) for value in values if isinstance(value, str | PathLike)]


def _identity(path: Path) -> str:
    """All pipes count as one input, since their names change from call to call."""
    is_pipe = path.exists() and not (path.is_file() or path.is_dir())
    return "a pipe" if is_pipe else str(path.resolve())


def _are_same(path: Path, other: Path) -> bool:
    return path.samefile(other) if path.is_file() and other.exists() else path.resolve() == other.resolve()


def _is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        return _OUR_PAGE.search(file.read(1 << 14)) is not None


def is_our_model(path: Path) -> bool:
    """Whether the file is a model or a combiner that efbench saved."""
    if not path.is_file():
        return False
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(path) as archive, archive.open("model.json") as header:
        return header.read(100).startswith(b'{"format": "efbench model"')
    return False
