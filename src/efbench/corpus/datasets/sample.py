"""The corpus that ships with efbench."""

from dataclasses import dataclass
from pathlib import Path

from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.files import read_corpus

SAMPLE_FILE = Path(__file__).with_name("sample.conllu")


@dataclass(frozen=True)
class Sample(Dataset):
    """A few hundred English sentences, written and labelled by a language model. For trying things out."""

    column: str = "xpos"

    def load(self) -> Data:
        corpus = read_corpus(SAMPLE_FILE, column=self.column)
        return Data(f"the model-labelled sample corpus ({self.column.upper()})", corpus)
