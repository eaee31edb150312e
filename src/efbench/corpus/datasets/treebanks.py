"""Universal Dependencies treebanks, at the commits that `treebanks.tsv` pins."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.files import read_treebank
from efbench.corpus.lookup import Resource
from efbench.formats.options import ReadOptions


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
