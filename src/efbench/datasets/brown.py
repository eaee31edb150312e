"""The Brown corpus (Francis and Kučera 1979), as NLTK distributes it."""

from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from efbench.corpus.corpus import Corpus
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.files import read_annotated
from efbench.errors import require
from efbench.fetching.lookup import NLTK_PACKAGES, Resource
from efbench.formats.collection import CorpusFile
from efbench.formats.options import ReadOptions
from efbench.formats.sources import sources
from efbench.formats.tables import read_pairs

BROWN = Resource(
    title="the Brown corpus",
    path="nltk_data/corpora/brown.zip",
    url=f"{NLTK_PACKAGES}/corpora/brown.zip",
    sha256="9b275f9b3b95d7bd66ccfb7cd259f445a13bbe5d1f4107aba09fd3e8364bafa6",
)


@dataclass(frozen=True)
class Brown(Dataset):
    """All of Brown or one category, with whole upper-case tags such as `NN-TL` and `VBG+TO`."""

    category: str | None = None

    def load(self) -> Data:
        place = BROWN.locate()
        index = (file for file in sources(place) if PurePath(file.name).name == "cats.txt")
        categories = read_pairs(index, "a text and its category")
        require(categories, f"Cannot read the Brown corpus at {place}: it has no cats.txt.")
        texts = {text for text, category in categories.items() if self.category in (None, category)}
        known = ", ".join(sorted(set(categories.values())))
        require(texts, f"Brown has no category {self.category!r}. Choose from: {known}.")
        title = f"Brown {self.category.replace('_', ' ')}" if self.category else "Brown"
        return Data(title, _read(place, texts))


def _read(place: Path, texts: set[str]) -> Corpus:
    files = {PurePath(source.name).name: source for source in sources(place)}
    missing = texts - files.keys()
    require(not missing, f"The Brown corpus at {place} lacks {', '.join(sorted(missing))}.")
    block = read_annotated(
        [CorpusFile(source, "slash") for name, source in files.items() if name in texts], ReadOptions()
    )
    corpus = block.corpus(block.columns.tags[0])
    return replace(corpus, gold=corpus.gold.mapped(str.upper))
