"""Guessing the gold tags of a word from its spelling and from all that is known about it outside the gold."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from efbench.arrays import Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels, index_of, look_up
from efbench.features.external import Evidence
from efbench.features.hashing import hash_rows, hash_strings, slots_of, table_of
from efbench.features.lexicon import tag_counts
from efbench.features.sparse import row_of_entry
from efbench.features.word_features import word_feature
from efbench.predictions.prediction import Prediction
from efbench.taggers.contract import TaggerModel
from efbench.taggers.kernels.ranking import Ranking, empty_ranking
from efbench.taggers.kernels.scoring import all_tags
from efbench.taggers.linear.crf import RichCrfModel
from efbench.taggers.linear.perceptron import RichPerceptronModel
from efbench.taggers.neural.lstm import LstmModel
from efbench.taggers.neural.training import Inputs, Network, Recipe, train

SPELLING = ("shape", "suffix1", "suffix2", "suffix3", "suffix4", "prefix1", "prefix2", "prefix3")
N_GUESSES = 6
FOLDS = 4
MIN_COUNT = 2
EPOCHS = 12
MOST_STEPS = 120_000
VECTOR_WEIGHT = 3.0


class GoldWords(NamedTuple):
    """How often each distinct word of the gold has each tag."""

    words: Labels
    tagset: tuple[str, ...]
    counts: csr_array

    @classmethod
    def of(cls, corpus: Corpus) -> GoldWords:
        """The counts of this corpus."""
        return cls(corpus.text.words, corpus.gold.names, tag_counts(corpus))

    @classmethod
    def known_to(cls, members: Iterable[TaggerModel]) -> GoldWords | None:
        """The counts of the first member that keeps any."""
        for member in members:
            if isinstance(member, RichPerceptronModel | RichCrfModel | LstmModel):
                names = tuple(member.ambiguity.vocabulary)
                return cls(Labels(np.arange(len(names)), names), member.tagset, member.ambiguity.counts.matrix[:-1])
        return None


@dataclass(frozen=True, eq=False)
class UnknownWordNetwork:
    """An unknown-word model that reads the sources.

    It is the LSTM tagger's network on one word at a time, so it also learns what another tagset's tags stand for.

    A word of the gold has a stored guess from a network that did not learn from it: members must find the guesses
    no better in training than they will be for new words.
    """

    tagset: tuple[str, ...]
    keys: Ints
    network: Network
    vocabulary: dict[str, int]
    stored_tags: Ints
    stored_scores: Floats

    @classmethod
    def learn(cls, gold: GoldWords, views: Sequence[Evidence], seed: int) -> list[UnknownWordNetwork]:
        """A model for each view of the gold's words. They share a network, and differ in their stored guesses."""
        whole = cls.for_new_words(gold, views, seed)
        inputs = _inputs(_rows(whole._table, _features(gold.words, views)), views)
        fold_of_row = np.tile((word_feature(gold.words, "lower") >> 8) % FOLDS, len(views))
        stored = empty_ranking(len(fold_of_row), N_GUESSES)
        for fold in np.unique(fold_of_row):
            own = fold_of_row == fold
            network = _train(inputs, len(whole.keys), gold, ~own, seed)
            ranking = _rank(network, _some(inputs, np.flatnonzero(own)), len(gold.tagset))
            stored.tags[own] = ranking.tags
            stored.scores[own] = ranking.scores
        whole = replace(whole, vocabulary=index_of(gold.words.names))
        by_view = zip(np.split(stored.tags, len(views)), np.split(stored.scores, len(views)), strict=True)
        return [replace(whole, stored_tags=tags, stored_scores=scores) for tags, scores in by_view]

    @classmethod
    def for_new_words(cls, gold: GoldWords, views: Sequence[Evidence], seed: int) -> UnknownWordNetwork:
        """A model without stored guesses."""
        features = _features(gold.words, views)
        keys, counts = np.unique(features, return_counts=True)
        keys = keys[counts >= MIN_COUNT * len(views)]
        inputs = _inputs(_rows(_table(keys), features), views)
        network = _train(inputs, len(keys), gold, np.ones(len(features), bool), seed)
        return cls(gold.tagset, keys, network, {}, *empty_ranking(1, N_GUESSES))

    @cached_property
    def _table(self) -> tuple[Ints, Ints]:
        return _table(self.keys)

    def guess(self, words: Labels, evidence: Evidence) -> Prediction:
        """The likeliest tags, in a row per distinct word."""
        rows = look_up(words.names, self.vocabulary)
        tags = self.stored_tags[rows]
        scores = self.stored_scores[rows]
        new = np.flatnonzero(rows == NO_ANSWER)
        inputs = _inputs(_rows(self._table, _features(words, [evidence])[new]), [evidence.take(new)])
        tags[new], scores[new] = _rank(self.network, inputs, len(self.tagset))
        return Prediction(Labels(tags[:, 0], self.tagset), tags, scores)


def _features(words: Labels, views: Sequence[Evidence]) -> Ints:
    """A row for each view of each distinct word, with a hash of each feature's name and value."""
    spelling = {name: word_feature(words, name) for name in SPELLING}
    return np.vstack([_hashed(spelling | view.features) for view in views])


def _hashed(features: dict[str, Ints]) -> Ints:
    named = zip(hash_strings(features), features.values(), strict=True)
    return np.column_stack([hash_rows(np.full(len(values), name), values) for name, values in named])


def _table(keys: Ints) -> tuple[Ints, Ints]:
    """Embeddings count from 1, since any other key gets 0."""
    return table_of(keys, np.arange(1, len(keys) + 1, dtype=np.int32))


def _rows(table: tuple[Ints, Ints], features: Ints) -> Ints:
    keys, rows = table
    return rows[slots_of(keys, features.ravel())].reshape(features.shape)


def _inputs(rows: Ints, views: Sequence[Evidence]) -> Inputs:
    vectors = np.vstack([view.vectors for view in views], dtype=np.float32)
    return Inputs(np.arange(len(rows) + 1), rows, vectors * np.float32(VECTOR_WEIGHT))


def _some(inputs: Inputs, words: Ints) -> Inputs:
    return Inputs(np.arange(len(words) + 1), inputs.rows[words], inputs.vectors[words])


def _train(inputs: Inputs, n_keys: int, gold: GoldWords, learned: Ints, seed: int) -> Network:
    """Each word is an example of its tags. Frequent words count only a little more, since new words are rare ones."""
    counts = vstack([gold.counts] * (len(learned) // gold.counts.shape[0]), format="csr")  # Once for each view
    words = row_of_entry(counts)
    weights = counts.data / counts.sum(axis=1)[words] ** 0.75
    repeats = np.round(weights + 0.2).astype(int) * learned[words]
    tags = Labels(np.repeat(counts.indices, repeats).astype(np.int32), gold.tagset)
    recipe = Recipe(
        width=64,
        hidden=32,
        epochs=int(np.clip(MOST_STEPS // max(len(tags), 1), 2, EPOCHS)),
        batch_tokens=128,
        rate=0.01,
        embedding_rate=0.03,
        dropout=0.25,
        trait_dropout=0.2,
        look_ahead=0.0,
    )
    return train(_some(inputs, np.repeat(words, repeats)), 1 + n_keys, tags, recipe, seed)


def _rank(network: Network, inputs: Inputs, n_tags: int) -> Ranking:
    return network.rank(inputs, all_tags(len(inputs.rows), n_tags), N_GUESSES)
