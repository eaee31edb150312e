"""The user's own corpus."""

from dataclasses import dataclass
from pathlib import Path

from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.files import find_column, read_corpus, read_treebank
from efbench.corpus.taggings import split_taggings


@dataclass(frozen=True)
class Files(Dataset):
    """`train`, `test` and `dev` each name a file, a folder or a zip. Without `test`, `train` is split.

    `alternatives` is the character that separates a word's tags in sentences with several correct taggings.
    """

    train: str
    test: str | None = None
    dev: str | None = None
    column: str | None = None
    format: str | None = None
    encoding: str = "utf-8"
    alternatives: str | None = None

    def load(self) -> Data:
        paths = [path for path in (self.train, self.test, self.dev) if path]
        column = self.column or find_column(paths, self.format, self.encoding)
        title = " and ".join(Path(path).name for path in paths) + (f" ({column.upper()})" if column else "")
        test, dev = (self._read(path, column) if path else None for path in (self.test, self.dev))
        return Data(title, self._read(self.train, column), test, dev)

    def _read(self, path: str, column: str | None) -> Corpus:
        if column:
            corpus = read_treebank([path], column, self.format, self.encoding)
        else:
            corpus = read_corpus(path, format=self.format, encoding=self.encoding)
        return split_taggings(corpus, self.alternatives) if self.alternatives else corpus
