"""What every dataset offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from efbench.corpus.corpus import Corpus


@dataclass(frozen=True)
class Data:
    """A corpus, with its own test and development parts if it has any. `title` says in tables what it is."""

    title: str
    corpus: Corpus
    test: Corpus | None = None
    development: Corpus | None = None


class Dataset(ABC):
    """Subclasses are frozen dataclasses whose fields are their settings."""

    @abstractmethod
    def load(self) -> Data: ...
