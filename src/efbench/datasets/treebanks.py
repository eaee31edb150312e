"""Universal Dependencies treebanks: any by name, and some at the commits that `treebanks.tsv` pins."""

import csv
import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.files import read_corpus
from efbench.errors import InputError
from efbench.fetching.lookup import Resource
from efbench.fetching.treebank import Treebank
from efbench.fetching.ud_languages import name_after_prefix

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ud(Dataset):
    """A treebank by its name, such as `Gothic-PROIEL`, or by its language's name or code, with its own parts.

    Without a training part, its development part takes that place; with only a test part, that is split.
    """

    treebank: str
    column: str = "upos"

    def __post_init__(self) -> None:
        self._treebank()

    def files(self, part: str) -> list[Path]:
        """Those of the part `train`, `dev` or `test`, if there are any."""
        return self._treebank().files(part)

    def load(self) -> Data:
        treebank = self._treebank()
        train, development, test = (self._read(treebank, part) for part in ("train", "dev", "test"))
        title = f"{treebank.name.replace('_', ' ').replace('-', ' ')} ({self.column.upper()})"
        if train:
            return Data(title, train, test, development)
        if not test:
            raise InputError(f"{treebank.folder} has no files named like xx_yyy-ud-test.conllu.")
        title += ", trained on its development part" if development else ", its test part only"
        log.warning("%s has no training part. Using %s", treebank.folder, title)
        return Data(title, development, test) if development else Data(title, test)

    def _treebank(self) -> Treebank:
        return Treebank.named(name_after_prefix(self.treebank) or self.treebank.removeprefix("UD_"))

    def _read(self, treebank: Treebank, part: str) -> Corpus | None:
        files = treebank.files(part)
        return read_corpus(*treebank.with_words(files), column=self.column) if files else None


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
    parts = (read_corpus(*_locate(f"{name}-ud-{part}"), column=column) for part in ("train", "test", "dev"))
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
        corpus = read_corpus(*_locate("it_"), column=self.column)
        first: dict[tuple[str, ...], int] = {}
        for number, words in enumerate(corpus.text.sentences()):
            first.setdefault(tuple(words), number)
        return Data(f"five Italian treebanks ({self.column.upper()})", corpus.select(np.array([*first.values()])))
