"""The files of a Universal Dependencies treebank: in the user's data folder, or else from its repository."""

from __future__ import annotations

import gzip
import logging
import re
import tempfile
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from efbench.errors import InputError, require
from efbench.fetching.lookup import Resource, data_folder, find
from efbench.fetching.ud_languages import language_named, listed, name_after_prefix, suggestion_for, treebank_named

log = logging.getLogger(__name__)

RELEASE = "2.18"
REPOSITORIES = "https://github.com/UniversalDependencies"
_NAME = re.compile(r"[A-Za-z_]+-[A-Za-z0-9_]+")
# Large treebanks have several training files, such as `-ud-train-a.conllu` or `-ud-train-a-1.conllu`.
_PART_FILE = re.compile(r"\w+-ud-(?P<part>train|dev|test)(-\w+)*\.conllu(\.gz)?")
_PAPERWORK = ("LICENSE.txt", "README.md", "README.txt")
_WORD_LINE = re.compile(r"\d+\t([^\t]*)\t")


@dataclass(frozen=True)
class Treebank:
    """A treebank with a name like `Gothic-PROIEL`. Nothing is fetched until its files are asked for."""

    name: str

    def __post_init__(self) -> None:
        require(_NAME.fullmatch(self.name), f"A treebank has a name like Gothic-PROIEL, not {self.name!r}.")

    @classmethod
    def named(cls, name: str) -> Treebank:
        """By its name in any letter case, or by its language's name or code. The data folder may hold further ones."""
        if known := treebank_named(name):
            return cls(known)
        require(
            _NAME.fullmatch(name) and cls(name)._own_folder(),
            f"Universal Dependencies {RELEASE} has no language or treebank {name!r}. {suggestion_for(name)}",
        )
        return cls(name)

    @property
    def url(self) -> str:
        return f"{REPOSITORIES}/UD_{self.name}"

    @property
    def release(self) -> str | None:
        """None for the user's own copy, which may be of any release."""
        return None if self._own_folder() else RELEASE

    def is_here(self) -> bool:
        """Whether its files can be had without a download."""
        return bool(self._own_folder() or find(self._archive().path))

    @cached_property
    def folder(self) -> Path:
        if own := self._own_folder():
            return own
        place = self._archive().locate()
        return place if place.is_dir() else _unpacked(place)

    def files(self, part: str) -> list[Path]:
        """The files of the part `train`, `dev` or `test`, if there are any."""
        found: dict[str, Path] = {}
        for file in sorted(self.folder.iterdir()):
            if (name := _PART_FILE.fullmatch(file.name)) and name["part"] == part:
                found.setdefault(file.name.removesuffix(".gz"), file)
        return list(found.values())

    def training_files(self) -> list[Path]:
        """The training part or, failing that, the development part. It is never the test part."""
        if files := self.files("train"):
            return self.with_words(files)
        lack = f"The treebank {self.name} has no training part in {self.folder}"
        files = self.files("dev")
        require(files, f"{lack}, and efbench never learns from a test part. {self._alternatives()}")
        log.warning("%s, so its development part takes that place. %s", lack, self._alternatives())
        return self.with_words(files)

    def test_files(self) -> list[Path]:
        files = self.files("test")
        require(files, f"{self.folder} has no files named like xx_yyy-ud-test.conllu.")
        return self.with_words(files)

    def with_words(self, files: list[Path]) -> list[Path]:
        """The files, unless the text's licence keeps their words out, which leaves `_` in their place."""
        require(
            any(map(_has_words, files)),
            f"The treebank {self.name} is distributed without its words. {self.url} says how to add them. "
            f"{self._alternatives()}",
        )
        return files

    def _alternatives(self) -> str:
        language = language_named(self.name)
        others = tuple(name for name in language.trainable if name != self.name) if language else ()
        if others:
            return f"These have a training part: {listed(others)}."
        return "`efbench list languages` shows whether a related language has a larger one."

    def _archive(self) -> Resource:
        url = f"{self.url}/archive/refs/tags/r{RELEASE}.zip"
        return Resource(f"the treebank {self.name}", f"ud/{RELEASE}/UD_{self.name}.zip", url)

    def _own_folder(self) -> Path | None:
        own = data_folder()
        places = [own / "ud" / f"UD_{self.name}", own / f"UD_{self.name}"] if own else []
        return next((place for place in places if place.is_dir()), None)


def treebank_files(name: object, to_learn_from: bool) -> list[Path] | None:
    """What `ud:NAME` stands for as a corpus: the training part to learn from, and else the test part.

    It is None for any other value.
    """
    if (own := name_after_prefix(name)) is None:
        return None
    treebank = Treebank.named(own)
    return treebank.training_files() if to_learn_from else treebank.test_files()


def _has_words(file: Path) -> bool:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8", errors="replace") as lines:
        return any(word[1] != "_" for word in map(_WORD_LINE.match, lines) if word)


def _unpacked(archive: Path) -> Path:
    """The treebank's own files, in a folder that appears whole beside the archive."""
    folder = archive.with_suffix("")
    if folder.is_dir():
        return folder
    with tempfile.TemporaryDirectory(dir=archive.parent) as scratch:
        files = Path(scratch, "files")
        files.mkdir()
        try:
            with zipfile.ZipFile(archive) as members:
                for path in map(PurePosixPath, members.namelist()):
                    if len(path.parts) == 2 and (_PART_FILE.fullmatch(path.name) or path.name in _PAPERWORK):
                        (files / path.name).write_bytes(members.read(str(path)))
        except zipfile.BadZipFile as error:
            raise InputError(f"{archive} is damaged ({error}). Delete it, and try again.") from error
        with suppress(OSError):  # Another job may have been quicker.
            files.rename(folder)
    return folder
