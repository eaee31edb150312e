"""The user's own corpus."""

from dataclasses import dataclass, replace
from pathlib import Path

from efbench.corpus.alternatives import split_taggings
from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.files import read_annotated, read_corpus
from efbench.corpus.sentence_ends import cut_long_sentences
from efbench.formats.conllu import TAG_COLUMNS
from efbench.formats.options import ReadOptions


@dataclass(frozen=True)
class Files(Dataset):
    """`train`, `test` and `dev` each name a file, a folder or an archive. Without `test`, `train` is split.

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
    header: bool | None = None

    def load(self) -> Data:
        options = ReadOptions(self.column, self.word_column, self.format, self.encoding, self.header)
        column = self.column or read_annotated([self.train], replace(options, quiet=True)).columns.tags[0]
        if column in TAG_COLUMNS:  # The other parts must then have the same one.
            options = replace(options, column=column)
        names = " and ".join(Path(path).name for path in (self.train, self.test, self.dev) if path)
        title = f"{names} (column {options.column})" if options.column else names
        train = self._read(self.train, options, to_learn_from=True)
        return Data(title, train, *(self._read(path, options) if path else None for path in (self.test, self.dev)))

    def _read(self, path: str, options: ReadOptions, to_learn_from: bool = False) -> Corpus:
        corpus = read_corpus(
            path,
            column=options.column,
            word_column=self.word_column,
            format=self.format,
            encoding=self.encoding,
            header=self.header,
            to_learn_from=to_learn_from,
        )
        return cut_long_sentences(split_taggings(corpus, self.alternatives) if self.alternatives else corpus)
