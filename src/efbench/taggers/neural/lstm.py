"""A bidirectional LSTM over embeddings of words, affixes and ambiguity classes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.ambiguity import Ambiguity, with_given_tags
from efbench.features.hashing import EMPTY, hash_onto, hash_rows, mix, slot_of, table_of
from efbench.features.hints import hints_of
from efbench.features.traits import trait
from efbench.predictions.allowed import Allowed
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import kernel
from efbench.taggers.contract import GuidedModel, Tagger, TaggerModel
from efbench.taggers.kernels.ranking import Ranking, ranked
from efbench.taggers.kernels.scoring import candidates_of
from efbench.taggers.neural.training import Inputs, Network, Recipe, train

TRAITS = (
    *("lower", "shape", "last_part", "style", "class", "likely", "lower_class", "first_likely", "last_likely"),
    *("prefix1", "prefix2", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4"),
)
MIN_COUNT = 2
MANY_TAGS = 100


def _values(traits: dict[str, Ints]) -> Ints:
    """A row for each of `TRAITS`."""
    # Words that look unknown in training stay so, or the network would learn them by heart and not learn to guess.
    traits = traits | {"lower": traits["lower"] * (traits["likely"] != NO_ANSWER)}
    return np.array([traits[name] for name in TRAITS], np.int64)


@kernel
def _look_up(values: Ints, keys: Ints, rows: Ints) -> Ints:
    """The embedding's row for each token and trait."""
    found = np.empty(values.shape[::-1], np.int32)
    for column in range(len(values)):
        for token, value in enumerate(values[column]):
            found[token, column] = rows[slot_of(keys, mix(mix(EMPTY, value), column))]
    return found


def _token_traits(text: Text, ambiguity: dict[str, Ints]) -> dict[str, Ints]:
    return {name: ambiguity[name] if name in ambiguity else trait(text, name) for name in TRAITS}


@dataclass(frozen=True, eq=False)
class TraitIndex:
    """For each of `TRAITS`, the sorted keys that have an embedding. Their rows follow each other from 1."""

    keys: tuple[Ints, ...]

    @classmethod
    def of(cls, traits: dict[str, Ints]) -> TraitIndex:
        counted = [np.unique(hash_rows(values), return_counts=True) for values in _values(traits)]
        return cls(tuple(keys[counts >= MIN_COUNT] for keys, counts in counted))

    @property
    def n_rows(self) -> int:
        return 1 + sum(map(len, self.keys))

    @cached_property
    def _table(self) -> tuple[Ints, Ints]:
        """All traits' keys, each mixed with its trait's number. Any other key gets row 0, which is absent."""
        columns = np.repeat(np.arange(len(self.keys)), [len(known) for known in self.keys])
        return table_of(hash_onto(np.concatenate(self.keys), columns), np.arange(1, self.n_rows, dtype=np.int32))

    def rows(self, traits: dict[str, Ints]) -> Ints:
        return _look_up(_values(traits), *self._table)


@dataclass(frozen=True, eq=False)
class LstmModel(GuidedModel):
    """A `hinted` one has learned with the vectors of its text's hints."""

    tagset: tuple[str, ...]
    ambiguity: Ambiguity
    index: TraitIndex
    network: Network
    hinted: bool = False

    @classmethod
    def train(cls, corpus: Corpus, vectors: Floats, recipe: Recipe, seed: int) -> LstmModel:
        tagset = corpus.gold.names
        ambiguity = Ambiguity.of(corpus)
        traits = _token_traits(corpus.text, ambiguity.out_of_fold(corpus))
        index = TraitIndex.of(traits)
        inputs = Inputs(corpus.text.offsets, index.rows(traits), vectors)
        network = train(inputs, index.n_rows, corpus.gold, recipe, seed)
        return cls(tagset, ambiguity, index, network)

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        hints = hints_of(text)
        vectors = hints.vectors() if hints and self.hinted else np.zeros((text.n_tokens, 0), np.float32)
        return self.predict_with(text, vectors, n_best, allowed)

    def predict_with(self, text: Text, vectors: Floats, n_best: int, allowed: Allowed | None = None) -> Prediction:
        ambiguity = self.ambiguity.traits(text.words)
        if not self.hinted and (hints := hints_of(text)):
            ambiguity = hints.fill_in(ambiguity, self.tagset)
        rows = np.zeros(text.n_tokens, np.int32)
        options = self._all_tags
        if allowed is not None:
            ambiguity = with_given_tags(ambiguity, allowed.given.ids_in(self.tagset))
            rows, options = allowed.narrow(rows, options, self.tagset, most=0)
        inputs = Inputs(text.offsets, self.index.rows(_token_traits(text, ambiguity)), vectors)
        tags, scores = self.network.rank(inputs, candidates_of(rows, options), max(n_best, 1))
        return ranked(Labels(tags[:, 0].copy(), self.tagset), Ranking(tags[:, :n_best], scores[:, :n_best]))

    @cached_property
    def _all_tags(self) -> csr_array:
        return csr_array(np.ones((1, len(self.tagset))))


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
    handles_blanks = True
    reads_hints = True

    def __post_init__(self) -> None:
        sizes = self.width, self.hidden or 1, self.epochs or 1, self.batch_tokens, self.rate, self.embedding_rate
        require(min(sizes) > 0, "Its sizes and rates must be above 0.")
        require(0 <= self.dropout < 1 and 0 <= self.trait_dropout < 1, "Dropout is a share below 1.")
        require(self.look_ahead >= 0, "look_ahead is a weight of 0 or more.")

    def _fit(self, corpus: Corpus, seed: int) -> TaggerModel:
        hints = hints_of(corpus.text)
        vectors = hints.vectors() if hints else np.zeros((corpus.text.n_tokens, 0), np.float32)
        return replace(LstmModel.train(corpus, vectors, self.recipe(corpus), seed), hinted=bool(hints))

    def recipe(self, corpus: Corpus) -> Recipe:
        n_annotated = corpus.gold.present().sum()
        epochs = self.epochs or int(np.clip(round(8 * (150_000 / n_annotated) ** 0.4), 4, 25))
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
