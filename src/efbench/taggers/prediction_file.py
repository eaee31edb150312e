"""Another tagger's output as a member."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from efbench.arrays import Ints, spans
from efbench.corpus.corpus import Corpus
from efbench.corpus.files import read_corpus
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import InputError, require
from efbench.formats.collection import corpus_sources
from efbench.predictions.prediction import Prediction
from efbench.runtime.digest import digest
from efbench.taggers.contract import Tagger, TaggerModel

_MISSING = -1


@dataclass(frozen=True, eq=False)
class PredictionFileModel(TaggerModel):
    """The content of a prediction file. A file of tags alone has no `text`."""

    path: str
    text: Text | None
    tags: Labels

    def covers(self, text: Text) -> bool:
        """Whether the file has tags for every sentence of a text. Tags alone are taken to be the test part's."""
        return self.text is not None and _MISSING not in _starts(text, self.text)

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        if self.text is None:
            require(
                len(self.tags) == text.n_tokens,
                f"{self.path} has {len(self.tags):,} tags and no words, but the test part has {text.n_tokens:,} words. "
                "If the tags belong to another file's words, name that file with the tagger's option `words`.",
            )
            return Prediction(self.tags)
        starts = []
        for number, start in enumerate(_starts(text, self.text)):
            if start == _MISSING:
                words = " ".join(text.select(np.array([number])).sentences()[0][:12])
                raise InputError(
                    f"{self.path} lacks the sentence that starts {words!r}. It must cover the test part, cut into "
                    "the gold's words. `efbench evaluate` scores output that is cut differently."
                )
            starts.append(start)
        return Prediction(self.tags.take(spans(np.array(starts, np.int64), text.lengths)))


def _starts(text: Text, file: Text) -> Iterator[int]:
    """The token of the file at which each sentence of the text starts."""
    own = file.words.normalised()
    wanted = text.words.normalised().ids_in(own.names).astype(own.ids.dtype)
    stream = own.ids.tobytes()
    if (first := _find(stream, wanted)) != _MISSING:
        yield from (first + text.offsets[:-1]).tolist()
        return
    whole_sentences: dict[bytes, int] = {}
    for start, end in pairwise(file.offsets.tolist()):
        whole_sentences.setdefault(own.ids[start:end].tobytes(), start)
    for start, end in pairwise(text.offsets.tolist()):
        found = whole_sentences.get(wanted[start:end].tobytes())
        yield _find(stream, wanted[start:end]) if found is None else found


def _find(stream: bytes, words: Ints) -> int:
    part = words.tobytes()
    place = stream.find(part)
    while place > 0 and place % words.itemsize:
        place = stream.find(part, place + 1)
    return place // words.itemsize


@dataclass(frozen=True)
class PredictionFile(Tagger):
    """The tags that another tool wrote: `predictions` is a file, folder or zip that covers at least the test part.

    A sentence is found by its words, whatever the file's order and breaks. One that occurs twice gets the tags of
    the first, unless the file has the whole text in order.

    Learned combiners read the file only if it also covers their examples, and its tagger was not trained on those.
    A run checks that, unless `trained_on_corpus` tells it.
    """

    predictions: str
    column: str | None = None
    format: str | None = None
    encoding: str = "utf-8"
    trained_on_corpus: bool | None = None
    savable = False

    def outside_state(self) -> str:
        return digest([file.checksum() for file in corpus_sources([self.predictions])])

    def read(self) -> PredictionFileModel:
        """The file's words and tags."""
        tagged = read_corpus(self.predictions, column=self.column, format=self.format, encoding=self.encoding)
        return PredictionFileModel(self.predictions, tagged.text, tagged.gold)

    def _fit(self, corpus: Corpus, seed: int) -> PredictionFileModel:
        return self.read()
