"""The Brown corpus (Francis and Kučera 1979), read by NLTK."""

import zipfile
from dataclasses import dataclass

import nltk.data
from nltk.corpus.reader import CategorizedTaggedCorpusReader

from efbench.corpus.corpus import NEW_DOCUMENT, Corpus
from efbench.corpus.datasets.contract import Data, Dataset
from efbench.corpus.lookup import NLTK_PACKAGES, Resource
from efbench.errors import InputError, require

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
        place = BROWN.locate().resolve()
        # NLTK refuses to read outside its data path.
        if str(place.parent) not in nltk.data.path:
            nltk.data.path.append(str(place.parent))
        try:
            root = str(place) if place.is_dir() else nltk.data.ZipFilePathPointer(str(place), "brown/")
            reader = CategorizedTaggedCorpusReader(root, r"c[a-z]\d\d", cat_file="cats.txt", encoding="ascii")
            known = reader.categories()
            require(
                self.category in (None, *known),
                f"Brown has no category {self.category!r}. Choose from: {', '.join(known)}.",
            )
            texts = map(reader.tagged_sents, reader.fileids(self.category))
            corpus = Corpus.of(sentence for text in texts for sentence in (NEW_DOCUMENT, *text))
        except (OSError, zipfile.BadZipFile) as error:
            raise InputError(f"Cannot read the Brown corpus at {place}: {error}") from error
        return Data(f"Brown {self.category}" if self.category else "Brown", corpus)
