"""The user's own corpus."""

from dataclasses import dataclass
from pathlib import Path

from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.files import find_column, read_corpus


@dataclass(frozen=True)
class Files(Dataset):
    """`train` and `test` each name a file, a folder or a zip. Without `test`, `train` is split."""

    train: str
    test: str | None = None
    column: str | None = None
    format: str | None = None
    encoding: str = "utf-8"

    def load(self) -> Data:
        paths: list[str | Path] = [self.train, self.test] if self.test else [self.train]
        column = self.column or find_column(paths, self.format, self.encoding)
        parts = [read_corpus(p, column=column, format=self.format, encoding=self.encoding) for p in paths]
        title = " and ".join(Path(path).name for path in paths)
        return Data(f"{title} ({column.upper()})" if column else title, *parts)
