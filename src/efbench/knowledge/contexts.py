"""Counting the neighbours of the words of raw text, in one pass and in bounded memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import Labels, index_of, look_up
from efbench.corpus.text import Text
from efbench.features.hashing import slots_of, table_of
from efbench.features.shape import is_capitalised
from efbench.features.sparse import count_pairs
from efbench.features.word_features import word_feature

DISTANCES = (-1, 1, -2, 2)
CONTEXT_WORDS = 300
CONTEXT_ENDINGS = 99
N_CONTEXTS = 2 + CONTEXT_WORDS + CONTEXT_ENDINGS
OTHER, SENTENCE_END = 0, N_CONTEXTS - 1
TOKENS_AT_ONCE = 400_000
# These two bound the memory. The rarer half is forgotten whenever there are too many words.
MOST_WORDS = 300_000
ENOUGH_OCCURRENCES = 500
_INSIDE, _CAPITALISED = N_CONTEXTS * len(DISTANCES) + np.arange(2)


class Usage(NamedTuple):
    """For each word in lower case: how often it occurs, and with which neighbours at each of `DISTANCES`.

    `capitalised` is the share of capitals among its occurrences inside a sentence, or -1 if there are none.
    """

    words: list[str]
    occurrences: Ints
    neighbours: csr_array
    capitalised: Floats


class _Contexts:
    """A neighbour counts as itself if it is among the commonest words, and otherwise by its ending or shape."""

    def __init__(self, sample: Text) -> None:
        words = word_feature(sample.words, "lower")[sample.words.ids]
        common = _commonest(words, CONTEXT_WORDS)
        endings = _commonest(_endings(sample.words)[sample.words.ids][~np.isin(words, common)], CONTEXT_ENDINGS)
        self._words = table_of(common, 1 + np.arange(len(common)))
        self._endings = table_of(endings, 1 + CONTEXT_WORDS + np.arange(len(endings)))

    def of_tokens(self, text: Text) -> Ints:
        keys, numbers = self._words
        as_word = numbers[slots_of(keys, word_feature(text.words, "lower"))]
        keys, numbers = self._endings
        as_ending = numbers[slots_of(keys, _endings(text.words))]
        return np.where(as_word != OTHER, as_word, as_ending)[text.words.ids]


def _commonest(keys: Ints, n: int) -> Ints:
    distinct, counts = np.unique(keys, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:n]]


def _endings(words: Labels) -> Ints:
    by_shape = [is_capitalised(word) or word[:1].isdigit() for word in words.names]
    return np.where(by_shape, word_feature(words, "shape"), word_feature(words, "suffix2"))


def count_usage(texts: Iterable[Text]) -> Usage:
    """How the texts use each word.

    The first stretch of the text decides which neighbours are told apart.
    """
    vocabulary: dict[str, int] = {}
    occurrences = np.zeros(0, np.int64)
    counts = csr_array((0, _CAPITALISED + 1), dtype=np.float32)
    contexts = None
    for text in stretches(texts, TOKENS_AT_ONCE):
        contexts = contexts or _Contexts(text)
        lower = text.words.mapped(str.lower)
        for word in lower.names:
            vocabulary.setdefault(word, len(vocabulary))
        words = look_up(lower.names, vocabulary)[lower.ids]
        occurrences = np.pad(occurrences, (0, len(vocabulary) - len(occurrences)))
        counts.resize(len(vocabulary), counts.shape[1])
        counts += _count(text, words, contexts, wanted=occurrences < ENOUGH_OCCURRENCES)
        occurrences += np.bincount(words, minlength=len(vocabulary))
        if len(vocabulary) > MOST_WORDS:
            kept = np.zeros(len(vocabulary), bool)
            kept[np.argsort(-occurrences, kind="stable")[: MOST_WORDS // 2]] = True
            vocabulary = index_of(compress(vocabulary, kept))
            occurrences = occurrences[kept]
            counts = counts[np.flatnonzero(kept)]
    inside, capitalised = counts[:, [_INSIDE, _CAPITALISED]].toarray().T
    shares = np.where(inside > 0, capitalised / inside.clip(min=1), -1)
    return Usage(list(vocabulary), occurrences, counts[:, :_INSIDE], shares)


def _count(text: Text, words: Ints, contexts: _Contexts, wanted: Ints) -> csr_array:
    own_contexts = contexts.of_tokens(text)
    counted = wanted[words]
    rows = []
    columns = []
    for number, distance in enumerate(DISTANCES):
        rows.append(words[counted])
        columns.append(number * N_CONTEXTS + text.neighbours(own_contexts, distance, SENTENCE_END)[counted])
    counted[text.offsets[:-1]] = False
    for column, tokens in ((_INSIDE, counted), (_CAPITALISED, counted & text.words.satisfy(is_capitalised))):
        rows.append(words[tokens])
        columns.append(np.full(tokens.sum(), column))
    shape = len(wanted), int(_CAPITALISED) + 1
    return count_pairs(np.concatenate(rows), np.concatenate(columns), shape).astype(np.float32)


def stretches(texts: Iterable[Text], n_tokens: int) -> Iterator[Text]:
    """The same sentences in texts of about this size, however they came."""
    waiting: list[Text] = []
    room = n_tokens
    for text in chain.from_iterable(_cut(text, n_tokens // 8) for text in texts):
        waiting.append(text)
        room -= text.n_tokens
        if room <= 0:
            yield Text.join(waiting)
            waiting = []
            room = n_tokens
    if waiting:
        yield Text.join(waiting)


def _cut(text: Text, n_tokens: int) -> Iterator[Text]:
    piece = text.offsets[:-1] // n_tokens
    return (text.select(np.flatnonzero(piece == number)) for number in np.unique(piece))
