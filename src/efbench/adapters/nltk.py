"""A trained model as a tagger of NLTK's."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from nltk.tag.api import TaggerI

from efbench.corpus.text import Text
from efbench.model.pipeline import Pipeline
from efbench.workflows.load import load

TaggedWords = list[tuple[str, str | None]]


class NltkTagger(TaggerI):  # type: ignore[misc]
    """An NLTK tagger that gives one layer of a model, by default the first. The model may be a path or `ud:NAME`."""

    def __init__(self, model: Pipeline | str | Path, layer: str | None = None) -> None:
        self.pipeline = load(model)
        self.layer = layer or self.pipeline.layers[0]

    def tag(self, tokens: Sequence[str]) -> TaggedWords:
        return self.tag_sents([tokens])[0]

    def tag_sents(self, sentences: Iterable[Sequence[str]]) -> list[TaggedWords]:
        """Much quicker than a sentence at a time."""
        listed = [words if isinstance(words, str) else list(words) for words in sentences]
        prediction = self.pipeline.annotate(Text.of(listed), layers=[self.layer])[self.layer]
        tags = iter(prediction.tags.strings())
        return [[(word, next(tags)) for word in words] for words in listed]
