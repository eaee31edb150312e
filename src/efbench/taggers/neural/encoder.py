"""The LSTM tagger on top of a frozen pretrained transformer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from efbench.arrays import Floats
from efbench.corpus.corpus import Corpus
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import TaggerModel
from efbench.taggers.neural.lstm import Lstm, LstmModel
from efbench.taggers.neural.pretrained import check_suitable, config_of, locate
from efbench.taggers.neural.training import Recipe
from efbench.taggers.neural.transformer import Transformer

DEFAULT_MODEL = "FacebookAI/xlm-roberta-large"
PINNED = {
    DEFAULT_MODEL: "c23d21b0620b635a76227c604d44e43a9f0ee389",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}
TWELFTHS_OF_DEPTH = (3, 5, 7)
_ROWS_AT_ONCE = 10_000


def _standardise(vectors: Floats, mean: Floats, spread: Floats) -> Floats:
    """In place: a few of a transformer's dimensions are far larger than the rest."""
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        vectors[rows] = ((vectors[rows] - mean) / spread).clip(-10, 10)
    return vectors


@dataclass(frozen=True, eq=False)
class EncoderModel(TaggerModel):
    """A trained `Encoder`."""

    transformer: Transformer
    version: str
    mean: Floats
    spread: Floats
    classifier: LstmModel
    uses_all_cores = True

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        require(
            self.transformer.version() == self.version,
            f"{self.transformer.model} has changed since this model was trained.",
        )
        # Kept, the vectors of a million tagged words would fill gigabytes.
        vectors = _standardise(self.transformer.vectors(text, keep=False), self.mean, self.spread)
        return self.classifier.predict_with(text, vectors, n_best)


@dataclass(frozen=True)
class Encoder(Lstm):
    """`model` is a hub id or a folder, and `layers` are those whose vectors the classifier sees; none above them runs.

    Without `layers`, they lie at 3, 5 and 7 twelfths of the model's depth.
    The default is multilingual. Vectors are cached by sentence, so folds and seeds share them. Without `revision`,
    XLM-R is taken at a pinned commit, and any other model at its newest. A trained model keeps to its commit.
    `quantised` runs it on 8-bit integers, if it has an x86 processor and no GPU. Without `epochs`, the classifier makes
    at least `fewest_epochs`: even on a large corpus, they cost less than the transformer.
    """

    model: str = DEFAULT_MODEL
    layers: tuple[int, ...] | None = (12, 16, 20)
    width: int = 160
    hidden: int | None = 128
    rate: float = 0.002
    embedding_rate: float = 0.03
    dropout: float = 0.3
    trait_dropout: float = 0.3
    revision: str | None = None
    quantised: bool = False
    fewest_epochs: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.layers is None or min(self.layers, default=0) > 0, "layers are counted from 1.")

    @property
    def _transformer(self) -> Transformer:
        checkpoint = locate(self.model, self.revision or PINNED.get(self.model))
        check_suitable(checkpoint, max(self.layers or [1]))
        depth = config_of(checkpoint).num_hidden_layers
        layers = self.layers or tuple(sorted({math.ceil(depth * twelfths / 12) for twelfths in TWELFTHS_OF_DEPTH}))
        return Transformer(self.model, layers, checkpoint.commit, self.quantised)

    def recipe(self, corpus: Corpus) -> Recipe:
        recipe = super().recipe(corpus)
        return recipe if self.epochs else replace(recipe, epochs=max(recipe.epochs, self.fewest_epochs))

    def outside_state(self) -> str:
        return self._transformer.version()

    def prepare(self, texts: Sequence[Text]) -> None:
        for text in texts:
            self._transformer.vectors(text)

    def _fit(self, corpus: Corpus, seed: int) -> EncoderModel:
        vectors = self._transformer.vectors(corpus.text)
        sample = vectors[:: 1 + len(vectors) // _ROWS_AT_ONCE].astype(np.float32)
        mean = sample.mean(axis=0)
        spread = sample.std(axis=0) + np.float32(1e-3)
        classifier = LstmModel.train(corpus, _standardise(vectors, mean, spread), self, seed)
        return EncoderModel(self._transformer, self.outside_state(), mean, spread, classifier)
