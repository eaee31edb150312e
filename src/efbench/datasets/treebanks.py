"""Universal Dependencies treebanks: any by name, and some at the commits that `treebanks.tsv` pins."""

import csv
import logging
import re
import tempfile
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.files import read_treebank
from efbench.errors import InputError, require
from efbench.fetching.lookup import Resource, data_folder
from efbench.formats.options import ReadOptions

log = logging.getLogger(__name__)

RELEASE = "2.18"
REPOSITORIES = "https://github.com/UniversalDependencies"
_NAME = re.compile(r"[A-Za-z_]+-[A-Za-z0-9_]+")
# Large treebanks have several training files, such as `-ud-train-a.conllu`.
_PART_FILE = re.compile(r"\w+-ud-(?P<part>train|dev|test)(-\w+)?\.conllu(\.gz)?")


@dataclass(frozen=True)
class Ud(Dataset):
    """A treebank by its name, such as `Gothic-PROIEL`, with its own parts.

    Without a training part, its development part takes that place; with only a test part, that is split.
    """

    treebank: str
    column: str = "upos"

    def __post_init__(self) -> None:
        require(_NAME.fullmatch(self._name), f"A treebank has a name like Gothic-PROIEL, not {self.treebank!r}.")

    def files(self, part: str) -> list[Path]:
        """Those of the part `train`, `dev` or `test`, if there are any."""
        found: dict[str, Path] = {}
        for file in sorted(self._folder().iterdir()):
            if (name := _PART_FILE.fullmatch(file.name)) and name["part"] == part:
                found.setdefault(file.name.removesuffix(".gz"), file)
        return list(found.values())

    def load(self) -> Data:
        train, development, test = (self._read(part) for part in ("train", "dev", "test"))
        title = f"{self._name.replace('_', ' ').replace('-', ' ')} ({self.column.upper()})"
        if train:
            return Data(title, train, test, development)
        if not test:
            raise InputError(f"{self._folder()} has no files named like xx_yyy-ud-test.conllu.")
        title += ", trained on its development part" if development else ", its test part only"
        log.warning("%s has no training part. Using %s", self._folder(), title)
        return Data(title, development, test) if development else Data(title, test)

    @property
    def _name(self) -> str:
        return self.treebank.removeprefix("UD_")

    def _read(self, part: str) -> Corpus | None:
        files = self.files(part)
        if not files:
            return None
        corpus = read_treebank(files, ReadOptions(self.column))
        require(corpus.text.words.names != ("_",), f"{self._name} is distributed without its words.")
        return corpus

    def _folder(self) -> Path:
        repository = f"UD_{self._name}"
        if own := data_folder():
            for folder in (own / "ud" / repository, own / repository):
                if folder.is_dir():
                    return folder
        url = f"{REPOSITORIES}/{repository}/archive/refs/tags/r{RELEASE}.zip"
        place = Resource(f"the treebank {self._name}", f"ud/{RELEASE}/{repository}.zip", url).locate()
        return place if place.is_dir() else _unpacked(place)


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
                    if len(path.parts) == 2 and (_PART_FILE.fullmatch(path.name) or path.name == "LICENSE.txt"):
                        (files / path.name).write_bytes(members.read(str(path)))
        except zipfile.BadZipFile as error:
            raise InputError(f"{archive} is damaged ({error}). Delete it, and try again.") from error
        with suppress(OSError):  # Another job may have been quicker.
            files.rename(folder)
    return folder


def _locate(prefix: str) -> list[Path]:
    pinned = Path(__file__).with_suffix(".tsv").read_text("ascii").splitlines()
    paths = []
    for row in csv.DictReader(pinned, delimiter="\t"):
        repository, name = row["file"].split("/")
        if name.startswith(prefix):
            url = f"https://raw.githubusercontent.com/UniversalDependencies/{repository}/{row['commit']}/{name}"
            paths.append(Resource(f"the treebank file {name}", f"ud/{row['file']}", url, row["sha256"]).locate())
    return paths


def _in_three_parts(title: str, name: str, column: str) -> Data:
    parts = (read_treebank(_locate(f"{name}-ud-{part}"), ReadOptions(column)) for part in ("train", "test", "dev"))
    return Data(f"{title} ({column.upper()})", *parts)


@dataclass(frozen=True)
class Ewt(Dataset):
    """The English Web Treebank (Silveira, Dozat, Manning et al.)."""

    column: str = "upos"

    def load(self) -> Data:
        return _in_three_parts("English EWT", "en_ewt", self.column)


@dataclass(frozen=True)
class Vietnamese(Dataset):
    """The Vietnamese treebank VTB (Nguyễn Thị Lương et al.), whose words may hold spaces."""

    column: str = "upos"

    def load(self) -> Data:
        return _in_three_parts("Vietnamese VTB", "vi_vtb", self.column)


@dataclass(frozen=True)
class Italian(Dataset):
    """ISDT and VIT without their training files, MarkIT, ParTUT and ParlaMint: each word sequence once."""

    column: str = "xpos"

    def load(self) -> Data:
        corpus = read_treebank(_locate("it_"), ReadOptions(self.column))
        first: dict[tuple[str, ...], int] = {}
        for number, words in enumerate(corpus.text.sentences()):
            first.setdefault(tuple(words), number)
        return Data(f"five Italian treebanks ({self.column.upper()})", corpus.select(np.array([*first.values()])))
