"""Guessing a word's tags from its letters and from the known words that resemble it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels, index_of, look_up
from efbench.features.guesses import N_GUESSES, Guesses, offer_guess
from efbench.features.hashing import slots_of, table_of
from efbench.features.lexicon import count_tags
from efbench.features.memo import REMEMBERED_WORDS, Memo
from efbench.features.sparse import SparseRows, normalise_rows, sparse_matrix, top_entries
from efbench.features.word_features import word_feature
from efbench.features.word_parts import Relatives, parts_of
from efbench.runtime.compiled import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FOLDS = 5
EPOCHS = 6
FEWEST_EPOCHS = 2
ENOUGH_STEPS = 60_000
RATE = 0.25
DROPOUT = 0.3
_MASK_LENGTH = 1 << 16
_GUESS = np.dtype([("tags", np.int32, N_GUESSES), ("scores", np.float32, N_GUESSES)])

# The members of an ensemble learn from the same corpus, and then ask about the same words.
_learned: WeakKeyDictionary[Corpus, UnknownWordModel] = WeakKeyDictionary()
_guessed: WeakKeyDictionary[Labels, dict[str, Guesses]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class UnknownWordModel:
    """Logistic regression over a corpus's distinct words, each counting once, since new words are like the rare ones.

    A word of the `vocabulary` has a stored guess from a model that learned from the other folds of words. So a tagger
    finds the guesses no better in training than they will be for new words. Those get the mean of the folds' weights.
    Row 0 of `weights` is empty, and row i is for `keys[i - 1]`. `checksum` is that of the corpus.
    """

    checksum: str
    vocabulary: dict[str, int]
    usual_tags: Ints
    keys: Ints
    weights: csr_array
    stored_tags: Ints
    stored_scores: Floats

    @classmethod
    def of(cls, corpus: Corpus) -> UnknownWordModel:
        if corpus not in _learned:
            _learned[corpus] = cls._learn(corpus)
        return _learned[corpus]

    @classmethod
    def _learn(cls, corpus: Corpus) -> UnknownWordModel:
        words = corpus.text.words
        n_tags = len(corpus.gold.names)
        counts = count_tags(words.ids, corpus.gold.ids, (len(words.names), n_tags))
        usual_tags = top_entries(counts, 1)[0][:, 0]
        parts = parts_of(words.names, word_feature(words, "shape"), Relatives.of(words.names, usual_tags))
        keys, columns = np.unique(parts.keys, return_inverse=True)
        ones = np.ones(len(columns), np.float32)
        features = sparse_matrix((ones, columns + 1, parts.offsets), (len(words.names), len(keys) + 1))
        shares = normalise_rows(counts).astype(np.float32)

        fold_of_word = (word_feature(words, "lower") >> 8) % FOLDS
        stored = Guesses.empty(len(fold_of_word))
        of_folds = []
        for fold in range(FOLDS):
            own = np.flatnonzero(fold_of_word == fold)
            others = np.flatnonzero((fold_of_word != fold) & (usual_tags != NO_ANSWER))
            weights = _regress(features[others], shares[others], seed=fold)
            asked = SparseRows.of(features[own])
            _guess(asked.starts, asked.columns, SparseRows.of(weights), n_tags, own, stored)
            of_folds.append(weights)
        mean = (reduce(add, of_folds) / FOLDS).astype(np.float32)
        return cls(corpus.checksum, index_of(words.names), usual_tags, keys, mean, *stored)

    def guess(self, words: Labels) -> Guesses:
        """A row per distinct word."""
        known = _guessed.setdefault(words, {})
        if self.checksum not in known:
            known[self.checksum] = self._guess(words)
        return known[self.checksum]

    def _guess(self, words: Labels) -> Guesses:
        rows = look_up(words.names, self.vocabulary)
        guesses = Guesses(self.stored_tags, self.stored_scores).take(rows)
        new = np.flatnonzero(rows == NO_ANSWER)
        keys = word_feature(words, "word")[new]
        found = self._memo.values(keys, lambda unmet: self._guess_new(words, new[unmet]))
        guesses.tags[new] = found["tags"]
        guesses.scores[new] = found["scores"]
        return guesses

    def _guess_new(self, words: Labels, numbers: Ints) -> NDArray[Any]:
        names = [words.names[word] for word in numbers.tolist()]
        parts = parts_of(names, word_feature(words, "shape")[numbers], self._relatives)
        keys, row_of_slot = self._table
        features = row_of_slot[slots_of(keys, parts.keys)]
        guesses = Guesses.empty(len(names))
        _guess(parts.offsets, features, self._weights, self.weights.shape[1], np.arange(len(names)), guesses)
        return np.rec.fromarrays(guesses, _GUESS)

    @cached_property
    def _memo(self) -> Memo:
        return Memo(REMEMBERED_WORDS, _GUESS)

    @cached_property
    def _weights(self) -> SparseRows:
        return SparseRows.of(self.weights)

    @cached_property
    def _relatives(self) -> Relatives:
        return Relatives.of(list(self.vocabulary), self.usual_tags)

    @cached_property
    def _table(self) -> tuple[Ints, Ints]:
        return table_of(self.keys, np.arange(1, len(self.keys) + 1, dtype=np.int32))


def _regress(features: csr_array, shares: csr_array, seed: int) -> csr_array:
    """Weights as features by tags. Only a feature and a tag that occur together have one, which keeps them few."""
    random = np.random.default_rng(seed)
    n_words, n_tags = shares.shape
    epochs = np.clip(ENOUGH_STEPS // max(n_words, 1), FEWEST_EPOCHS, EPOCHS)
    order = np.concatenate([random.permutation(n_words) for _ in range(epochs)])
    weights = (features.T @ shares).tocsr().astype(np.float32)
    weights.data[:] = 0
    dropped = random.random(_MASK_LENGTH) < DROPOUT
    _descend(SparseRows.of(features), SparseRows.of(shares), order, dropped, SparseRows.of(weights), n_tags)
    weights.data *= 1 - DROPOUT
    return weights


@kernel
def _probabilities(features: Ints, weights: SparseRows, result: Floats) -> None:
    result[:] = 0
    for feature in features:
        for entry in range(np.uint32(weights.starts[feature]), np.uint32(weights.starts[feature + 1])):
            result[np.uint32(weights.columns[entry])] += weights.values[entry]
    highest = result.max()
    for tag in range(len(result)):
        result[tag] = np.exp(max(result[tag] - highest, np.float32(-25)))
    total = result.sum()
    for tag in range(len(result)):
        result[tag] /= total


@kernel
def _descend(
    features: SparseRows, shares: SparseRows, order: Ints, dropped: Bools, weights: SparseRows, n_tags: int
) -> None:
    """AdaGrad with a rate per feature. The dropout mask is read round and round."""
    squares = np.full(len(weights.starts), 0.1, np.float32)
    errors = np.empty(n_tags, np.float32)
    kept = np.empty(len(features.columns), np.int32)
    n_read = 0
    for word in order:
        n_kept = 0
        for feature in features.columns[features.starts[word] : features.starts[word + 1]]:
            kept[n_kept] = feature
            n_kept += not dropped[n_read & (len(dropped) - 1)]
            n_read += 1
        _probabilities(kept[:n_kept], weights, errors)
        for entry in range(shares.starts[word], shares.starts[word + 1]):
            errors[shares.columns[entry]] -= shares.values[entry]
        square = np.float32(0)
        for error in errors:
            square += error * error
        for feature in kept[:n_kept]:
            squares[feature] += square
            size = np.float32(RATE) / np.sqrt(squares[feature])
            for entry in range(np.uint32(weights.starts[feature]), np.uint32(weights.starts[feature + 1])):
                weights.values[entry] -= size * errors[np.uint32(weights.columns[entry])]


@kernel
def _guess(starts: Ints, features: Ints, weights: SparseRows, n_tags: int, words: Ints, guesses: Guesses) -> None:
    """Write over the guesses of these words, of which the i-th has `features[starts[i]:starts[i + 1]]`."""
    probabilities = np.empty(n_tags, np.float32)
    for number, word in enumerate(words):
        _probabilities(features[starts[number] : starts[number + 1]], weights, probabilities)
        guesses.tags[word] = NO_ANSWER
        guesses.scores[word] = 0
        for tag in range(n_tags):
            offer_guess(guesses, word, tag, probabilities[tag])
