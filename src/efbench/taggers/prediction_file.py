"""Another tagger's output as a member."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from efbench.corpus.corpus import Corpus
from efbench.corpus.files import read_corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.formats.collection import corpus_sources
from efbench.predictions.prediction import Prediction
from efbench.runtime.digest import digest
from efbench.taggers.contract import Tagger, TaggerModel


@dataclass(frozen=True, eq=False)
class PredictionFileModel(TaggerModel):
    path: str
    text: Text
    tags: Labels

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        own = self.text.words.ids
        wanted = text.words.ids_in(self.text.words.names)
        starts: dict[bytes, int] = {}
        for a, b in pairwise(self.text.offsets.tolist()):
            starts.setdefault(own[a:b].tobytes(), a)
        stream = own.tobytes()
        tokens = np.empty(text.n_tokens, np.int64)
        for number, (a, b) in enumerate(pairwise(text.offsets.tolist())):
            sentence = wanted[a:b].tobytes()
            start = starts[sentence] if sentence in starts else _find(stream, sentence, own.itemsize)
            if start < 0:
                words = " ".join(text.select(np.array([number])).sentences()[0][:12])
                raise InputError(
                    f"{self.path} lacks the sentence that starts {words!r}. It must cover the whole corpus."
                )
            tokens[a:b] = np.arange(start, start + b - a)
        return Prediction(self.tags.take(tokens))


def _find(stream: bytes, part: bytes, item_size: int) -> int:
    place = stream.find(part)
    while place > 0 and place % item_size:
        place = stream.find(part, place + 1)
    return place // item_size


@dataclass(frozen=True)
class PredictionFile(Tagger):
    """The tags in a file, folder or zip of `predictions` that covers the training and the test sentences.

    A sentence is found by its words, whatever the file's order and breaks; one that occurs twice gets the tags of
    the first. The tagger that made the file should not have been trained on this corpus.
    """

    predictions: str
    column: str | None = None
    format: str | None = None
    encoding: str = "utf-8"
    savable = False

    def outside_state(self) -> str:
        return digest([file.checksum() for file in corpus_sources([self.predictions])])

    def _fit(self, corpus: Corpus, seed: int) -> PredictionFileModel:
        tagged = read_corpus(self.predictions, column=self.column, format=self.format, encoding=self.encoding)
        return PredictionFileModel(self.predictions, tagged.text, tagged.gold)
