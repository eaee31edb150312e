"""The user's own corpus."""

from dataclasses import dataclass
from pathlib import Path

from efbench.corpus.alternatives import split_taggings
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.files import read_treebank, with_column
from efbench.corpus.sentence_ends import cut_long_sentences
from efbench.formats.options import ReadOptions


@dataclass(frozen=True)
class Files(Dataset):
    """`train`, `test` and `dev` each name a file, a folder or a zip. Without `test`, `train` is split.

    `alternatives` is the character that separates a word's tags in sentences with several correct taggings.
    """

    train: str
    test: str | None = None
    dev: str | None = None
    column: str | None = None
    word_column: str | None = None
    format: str | None = None
    encoding: str = "utf-8"
    alternatives: str | None = None

    def load(self) -> Data:
        paths = [path for path in (self.train, self.test, self.dev) if path]
        options = with_column(paths, ReadOptions(self.column, self.word_column, self.format, self.encoding))
        title = " and ".join(Path(path).name for path in paths) + (
            f" (column {options.column})" if options.column else ""
        )
        train = self._read(self.train, options)
        return Data(title, train, *(self._read(path, options) if path else None for path in (self.test, self.dev)))

    def _read(self, path: str, options: ReadOptions) -> Corpus:
        corpus = read_treebank([path], options)
        return cut_long_sentences(split_taggings(corpus, self.alternatives) if self.alternatives else corpus)
