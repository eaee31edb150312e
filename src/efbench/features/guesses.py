"""The likeliest tags of words with their probabilities, and the features that tell a tagger about them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.labels import NO_ANSWER
from efbench.features.hashing import EMPTY, mix
from efbench.features.sparse import SparseRows
from efbench.runtime.compiled import inner_kernel, kernel

N_GUESSES = 6
# A tag is among the draws about as often as it is likely, so the sum of their embeddings is a weighted one.
DRAWS = tuple(f"draw{number}" for number in range(6))
GUESS_FEATURES = ("likely", "sure", "second", "third", "likely_set", *DRAWS)

_SURENESS = (0.5, 0.7, 0.9, 0.97)
_LEAST_SECOND = 0.05
_LEAST_THIRD = 0.03
_LEAST_IN_SET = 0.1
_FLATTENING = 0.75
_N_FEATURES = len(GUESS_FEATURES)
_N_DRAWS = len(DRAWS)
_LIKELY, _SURE, _SECOND, _THIRD, _SET, _FIRST_DRAW = range(6)


class Guesses(NamedTuple):
    """A row per word, best first, padded with `NO_ANSWER` and 0."""

    tags: Ints
    scores: Floats

    @classmethod
    def empty(cls, n_words: int) -> Guesses:
        return cls(np.full((n_words, N_GUESSES), NO_ANSWER, np.int32), np.zeros((n_words, N_GUESSES), np.float32))

    @classmethod
    def certain(cls, tags: Ints) -> Guesses:
        guesses = cls.empty(len(tags))
        guesses.tags[:, 0] = tags
        guesses.scores[:, 0] = 1
        return guesses

    def take(self, rows: Ints | Bools) -> Guesses:
        return Guesses(self.tags[rows], self.scores[rows])

    def with_counts(self, counts: SparseRows, rows: Ints, n_tags: int) -> Guesses:
        """Each guess as one more occurrence of the word, beside its row of `counts`."""
        blended = Guesses.empty(len(rows))
        _blend(self, counts, rows.astype(np.int64), np.zeros(n_tags, np.float32), blended)
        return blended

    def joined(self, other: Guesses) -> Guesses:
        """These rows, and then the other's."""
        both = Guesses.empty(len(self.tags) + len(other.tags))
        for rows, (tags, scores) in ((slice(len(self.tags)), self), (slice(len(self.tags), None), other)):
            both.tags[rows, : tags.shape[1]] = tags[:, :N_GUESSES]
            both.scores[rows, : tags.shape[1]] = scores[:, :N_GUESSES]
        return both

    def features(self) -> dict[str, Ints]:
        return dict(zip(GUESS_FEATURES, _describe(self), strict=True))


def overruled(features: dict[str, Ints], tokens: Bools, guesses: Guesses) -> dict[str, Ints]:
    """Those of the `GUESS_FEATURES` that the tokens have, with these tokens' values taken from other guesses."""
    changed = {}
    for name, values in guesses.features().items():
        if name in features:
            changed[name] = features[name].copy()
            changed[name][tokens] = values
    return changed


@inner_kernel
def offer_guess(guesses: Guesses, word: int, tag: int, score: float) -> None:
    """Put the tag in its place among the word's guesses, if it is good enough. A tie goes to the earlier offer."""
    rank = N_GUESSES - 1
    if score <= guesses.scores[word, rank]:
        return
    while rank and score > guesses.scores[word, rank - 1]:
        guesses.tags[word, rank] = guesses.tags[word, rank - 1]
        guesses.scores[word, rank] = guesses.scores[word, rank - 1]
        rank -= 1
    guesses.tags[word, rank] = tag
    guesses.scores[word, rank] = score


@kernel
def _blend(guesses: Guesses, counts: SparseRows, rows: Ints, sums: Floats, blended: Guesses) -> None:
    for word, row in enumerate(rows):
        total = 1.0
        for rank in range(N_GUESSES):
            sums[guesses.tags[word, rank]] += guesses.scores[word, rank]
        for entry in range(counts.starts[row], counts.starts[row + 1]):
            sums[counts.columns[entry]] += counts.values[entry]
            total += counts.values[entry]
        for tags in (counts.columns[counts.starts[row] : counts.starts[row + 1]], guesses.tags[word]):
            for tag in tags:
                if tag != NO_ANSWER:
                    offer_guess(blended, word, tag, sums[tag] / total)
                    sums[tag] = 0


@kernel
def _describe(guesses: Guesses) -> Ints:
    features = np.zeros((_N_FEATURES, len(guesses.tags)), np.int64)
    n_guesses = guesses.tags.shape[1]
    weights = np.empty(n_guesses)
    for word in range(len(guesses.tags)):
        tags = guesses.tags[word]
        scores = guesses.scores[word]
        features[_LIKELY, word] = tags[0]
        for edge in _SURENESS:
            features[_SURE, word] += scores[0] >= edge
        features[_SECOND, word] = tags[1] if n_guesses > 1 and scores[1] > _LEAST_SECOND else NO_ANSWER
        features[_THIRD, word] = tags[2] if n_guesses > 2 and scores[2] > _LEAST_THIRD else NO_ANSWER
        total = 0.0
        for rank in range(n_guesses):
            if rank == 0 or scores[rank] >= _LEAST_IN_SET:
                features[_SET, word] ^= mix(EMPTY, tags[rank])  # The same in any order.
            total += scores[rank] ** np.float32(_FLATTENING)
            weights[rank] = total
        rank = 0
        for draw in range(_N_DRAWS):
            while weights[rank] < total * (draw + 0.5) / _N_DRAWS:
                rank += 1
            features[_FIRST_DRAW + draw, word] = tags[rank]
    return features
