"""Another tagger's output as a member."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from efbench.arrays import Ints, spans
from efbench.corpus.corpus import Corpus
from efbench.corpus.files import read_annotated, read_predictions
from efbench.corpus.labels import Labels
from efbench.corpus.text import Text
from efbench.errors import InputError
from efbench.formats.collection import corpus_sources
from efbench.formats.options import ReadOptions
from efbench.formats.sources import single_source
from efbench.predictions.prediction import Prediction
from efbench.runtime.digest import digest
from efbench.taggers.contract import Tagger, TaggerModel

_MISSING = -1


@dataclass(frozen=True, eq=False)
class PredictionFileModel(TaggerModel):
    """The words and tags of a prediction file."""

    path: str
    text: Text
    tags: Labels

    def covers(self, text: Text) -> bool:
        """Whether the file has every sentence of a text."""
        return _MISSING not in _starts(text, self.text)

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        starts = []
        for number, start in enumerate(_starts(text, self.text)):
            if start == _MISSING:
                words = " ".join(text.select(np.array([number])).sentences()[0][:12])
                raise InputError(
                    f"{self.path} lacks the sentence that starts {words!r}. It must cover the test part (with "
                    "split.development, the development part), cut into the gold's words. `efbench evaluate` scores "
                    "output that is cut differently."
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
    the first, unless the file has the whole text in order. A file of tags alone has one for each word of the test
    part, or of the corpus that `words` names. `labels` are the names of numbered tags, or one file that has them.

    Learned combiners read the file only if it also covers their examples, and its tagger was not trained on those.
    A run checks that, unless `trained_on_corpus` tells it.
    """

    predictions: str
    column: str | None = None
    format: str | None = None
    encoding: str = "utf-8"
    words: str | None = None
    labels: tuple[str, ...] | None = None
    trained_on_corpus: bool | None = None
    savable = False

    def outside_state(self) -> str:
        paths = [path for path in (self.predictions, self.words) if path]
        checksums = [file.checksum() for file in corpus_sources(paths)]
        return digest(
            [*checksums, single_source(self._file_of_labels).checksum()] if self._file_of_labels else checksums
        )

    @property
    def _file_of_labels(self) -> str | None:
        return self.labels[0] if self.labels and len(self.labels) == 1 else None

    def read(self, text: Text, tagset: Collection[str] = ()) -> PredictionFileModel:
        """The file's words, and of several columns the one with the most tags from this tagset.

        If the file has tags alone and there are no `words`, the tags are for this text.
        """
        if self.words:
            text = read_annotated(self.words, ReadOptions(quiet=True), several=True).text
        labels = self._file_of_labels or self.labels
        options = ReadOptions(self.column, format=self.format, encoding=self.encoding, labels=labels, quiet=True)
        try:
            block = read_predictions(self.predictions, text, options, several=not self.column)
        except InputError as error:
            if not Path(self.predictions).is_dir():
                raise
            raise InputError(
                f"The files in the folder {self.predictions} must have words and tags. If they have tags alone, name "
                f"one of them, in a sweep with a key such as ${{dataset.treebank}} in its path. {error}"
            ) from error
        layers = [block.layer(layer) for layer in block.columns.tags]
        tags = max(layers, key=lambda layer: int(layer.satisfy(set(tagset).__contains__).sum()))
        return PredictionFileModel(self.predictions, block.text, tags)

    def _fit(self, corpus: Corpus, seed: int) -> PredictionFileModel:
        return self.read(corpus.text, corpus.gold.names)
