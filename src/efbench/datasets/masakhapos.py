"""MasakhaPOS (Dione, Adelani et al. 2023): news in twenty African languages, with UPOS tags."""

import csv
from dataclasses import dataclass
from pathlib import Path

from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.files import read_corpus
from efbench.errors import require
from efbench.fetching.lookup import Resource

FILES = "https://raw.githubusercontent.com/masakhane-io/masakhane-pos/a42273e/data"


@dataclass(frozen=True)
class MasakhaPos(Dataset):
    """One language by its code, such as `swa`, with its own three parts."""

    language: str

    def load(self) -> Data:
        known = list(dict.fromkeys(language for language, _ in checksums()))
        require(self.language in known, f"MasakhaPOS has no language {self.language!r}. It has {', '.join(known)}.")
        return Data(f"MasakhaPOS {self.language}", self._read("train"), self._read("test"), self._read("dev"))

    def _read(self, part: str) -> Corpus:
        name = f"{self.language}/{part}.txt"
        checksum = checksums()[self.language, part]
        file = Resource(f"the MasakhaPOS file {name}", f"masakhapos/{name}", f"{FILES}/{name}", checksum).locate()
        return read_corpus(file, format="columns", header=False)


def checksums() -> dict[tuple[str, str], str]:
    """The SHA-256 of each language's files, by language and part."""
    lines = Path(__file__).with_suffix(".tsv").read_text("ascii").splitlines()
    return {(row["language"], row["part"]): row["sha256"] for row in csv.DictReader(lines, delimiter="\t")}
