"""A bidirectional LSTM over embeddings of words, affixes and ambiguity classes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.ambiguity import Ambiguity
from efbench.features.hashing import hash_rows, slots_of, table_of
from efbench.features.traits import trait
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.kernels.ranking import ranked
from efbench.taggers.neural.training import Inputs, Network, Recipe

TRAITS = (
    *("lower", "shape", "last_part", "style", "class", "likely", "lower_class", "first_likely", "last_likely"),
    *("prefix1", "prefix2", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4"),
)
MIN_COUNT = 2
MANY_TAGS = 100


def _keys(text: Text, ambiguity: dict[str, Ints], name: str) -> Ints:
    values = ambiguity[name] if name in ambiguity else trait(text, name)
    # Words that look unknown in training stay so, or the network would learn them by heart and not learn to guess.
    return hash_rows(np.where(ambiguity["likely"] == NO_ANSWER, 0, values) if name == "lower" else values)


@dataclass(frozen=True, eq=False)
class TraitIndex:
    """For each of `TRAITS`, the sorted keys that have an embedding. Their rows follow each other from 1."""

    keys: tuple[Ints, ...]

    @classmethod
    def of(cls, text: Text, ambiguity: dict[str, Ints]) -> TraitIndex:
        counted = (np.unique(_keys(text, ambiguity, name), return_counts=True) for name in TRAITS)
        return cls(tuple(keys[counts >= MIN_COUNT] for keys, counts in counted))

    def rows(self, text: Text, ambiguity: dict[str, Ints]) -> Ints:
        columns, first = [], 1
        for name, known in zip(TRAITS, self.keys, strict=True):
            table, own_rows = table_of(known, first + np.arange(len(known)))  # Any other key gets 0, which is absent.
            columns.append(own_rows[slots_of(table, _keys(text, ambiguity, name))])
            first += len(known)
        return np.array(columns, np.int32).T.copy()


@dataclass(frozen=True, eq=False)
class LstmModel(TaggerModel):
    tagset: tuple[str, ...]
    ambiguity: Ambiguity
    index: TraitIndex
    network: Network

    @classmethod
    def train(cls, corpus: Corpus, vectors: Floats, recipe: Recipe, seed: int) -> LstmModel:
        text, tagset, ambiguity = corpus.text, corpus.gold.names, Ambiguity.of(corpus)
        traits = ambiguity.out_of_fold(corpus)
        index = TraitIndex.of(text, traits)
        inputs, n_rows = Inputs(text.offsets, index.rows(text, traits), vectors), 1 + sum(map(len, index.keys))
        return cls(tagset, ambiguity, index, Network.train(inputs, n_rows, corpus.gold.ids, len(tagset), recipe, seed))

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        return self.predict_with(text, np.zeros((text.n_tokens, 0), np.float32), n_best)

    def predict_with(self, text: Text, vectors: Floats, n_best: int) -> Prediction:
        inputs = Inputs(text.offsets, self.index.rows(text, self.ambiguity.traits(text.words)), vectors)
        tags, scores = self.network.rank(inputs, max(n_best, 1))
        return ranked(Labels(tags[:, 0].copy(), self.tagset), tags[:, :n_best], scores[:, :n_best])


@dataclass(frozen=True)
class Lstm(Tagger):
    """A one-layer BiLSTM tagger (Plank et al. 2016), with embedded affixes in place of a character model.

    It sees the whole sentence, and so errs in other places than the linear taggers. Ties go to the tag first seen
    in training. Without `epochs`, it makes 8 over 150,000 tokens: up to 25 over fewer, and down to 4 over more.
    Without `hidden`, it has 128 units, or 64 for over 100 tags, where scoring the tags takes most of the time.
    In training, the two directions take turns to guess the next tag as well, a task with the weight `look_ahead`.
    """

    width: int = 64
    hidden: int | None = None
    epochs: int | None = None
    batch_tokens: int = 400
    rate: float = 0.003
    embedding_rate: float = 0.02
    dropout: float = 0.2
    trait_dropout: float = 0.2
    look_ahead: float = 0.4

    def __post_init__(self) -> None:
        sizes = self.width, self.hidden or 1, self.epochs or 1, self.batch_tokens, self.rate, self.embedding_rate
        require(min(sizes) > 0, "Its sizes and rates must be above 0.")
        require(0 <= self.dropout < 1 and 0 <= self.trait_dropout < 1, "Dropout is a share below 1.")
        require(self.look_ahead >= 0, "look_ahead is a weight of 0 or more.")

    def _fit(self, corpus: Corpus, seed: int) -> TaggerModel:
        return LstmModel.train(corpus, np.zeros((corpus.text.n_tokens, 0), np.float32), self.recipe(corpus), seed)

    def recipe(self, corpus: Corpus) -> Recipe:
        epochs = self.epochs or int(np.clip(round(8 * (150_000 / corpus.text.n_tokens) ** 0.4), 4, 25))
        return Recipe(
            self.width,
            self.hidden or (128 if len(corpus.gold.names) <= MANY_TAGS else 64),
            epochs,
            self.batch_tokens,
            self.rate,
            self.embedding_rate,
            self.dropout,
            self.trait_dropout,
            self.look_ahead,
        )
