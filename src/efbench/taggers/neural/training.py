"""Training and running the network on embedded traits and, if there are any, ready-made vectors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from efbench.arrays import Floats, Ints, rank_in_group
from efbench.runtime.compiled import kernel
from efbench.taggers.kernels.greedy import best_tag, softmax
from efbench.taggers.kernels.ranking import empty_ranking, offer
from efbench.taggers.neural.network import Batch, Parameters, Pass, initial_parameters

LONGEST_PIECE = 128  # A longer sentence is read in equal pieces.
ABSENT = 0  # The embedding of a trait that is unknown or dropped. It stays zero.


@dataclass(frozen=True)
class Recipe:
    width: int
    hidden: int
    epochs: int
    batch_tokens: int
    rate: float
    embedding_rate: float
    dropout: float
    trait_dropout: float
    look_ahead: float


@dataclass(frozen=True, eq=False)
class Inputs:
    """Per token: rows of the embedding table, and a vector, which may be empty."""

    offsets: Ints
    rows: Ints
    vectors: Floats

    def batches(self, n_tokens: int, random: np.random.Generator | None = None) -> Iterator[Batch]:
        """Sentences of about the same length go together."""
        whole = np.diff(self.offsets)
        pieces = -(-whole // LONGEST_PIECE)
        sentence = np.repeat(np.arange(len(whole)), pieces)
        starts = self.offsets[sentence] + rank_in_group(sentence) * whole[sentence] // pieces[sentence]
        lengths = np.diff(starts, append=self.offsets[-1])
        order = np.argsort(lengths * (random.uniform(0.9, 1.1, len(lengths)) if random else 1), kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(np.cumsum(lengths[order]) // n_tokens)) + 1)
        for number in random.permutation(len(groups)) if random else range(len(groups)):
            if len(group := groups[number]):
                yield Batch.of(starts[group], lengths[group])


@dataclass(frozen=True, eq=False)
class Network:
    """A token's input is the sum of its traits' embeddings and of its vector's projection."""

    embeddings: Floats
    parameters: Parameters

    def _embed(self, rows: Ints, vectors: Floats) -> Floats:
        inputs = _sum_rows(self.embeddings, rows)
        return inputs + vectors @ self.parameters["projection"] if vectors.shape[1] else inputs

    def rank(self, inputs: Inputs, n_best: int) -> tuple[Ints, Floats]:
        ranking = empty_ranking(len(inputs.rows), n_best)
        with threadpool_limits(1):
            for batch in inputs.batches(1024):
                embedded = self._embed(inputs.rows[batch.tokens], inputs.vectors[batch.tokens].astype(np.float32))
                _rank(Pass(self.parameters, batch, embedded).scores, batch.tokens, *ranking)
        return ranking

    @classmethod
    def train(cls, inputs: Inputs, n_rows: int, gold: Ints, n_tags: int, recipe: Recipe, seed: int) -> Network:
        """Adam for the network and AdaGrad for the embeddings, with rates that fall to zero."""
        random = np.random.default_rng(seed)
        parameters = initial_parameters(recipe.width, recipe.hidden, n_tags, random)
        parameters["projection"] = np.zeros((inputs.vectors.shape[1], recipe.width), np.float32)
        network = cls(np.zeros((n_rows, recipe.width), np.float32), parameters)
        moments = {name: np.zeros((2, array.size), np.float32) for name, array in parameters.items()}
        squares, seen, step = np.full(n_rows, 1e-3, np.float32), 0, 0
        # Drawing dropout masks would take longer than the rest of a step, so they are cut from one long one.
        noise = ((random.random(1 << 21) >= recipe.dropout) / (1 - recipe.dropout)).astype(np.float32)
        noise = np.resize(
            noise,
            len(noise)
            + (recipe.batch_tokens + LONGEST_PIECE) * max(inputs.vectors.shape[1], recipe.width + 2 * recipe.hidden),
        )

        def mask(n_tokens: int, width: int) -> Floats:
            return noise[(start := random.integers(1 << 21)) : start + n_tokens * width].reshape(n_tokens, width)

        # One thread: more would change the order of sums, and so the result, with the number of cores.
        with threadpool_limits(1):
            for batch in (b for _ in range(recipe.epochs) for b in inputs.batches(recipe.batch_tokens, random)):
                n, rows = len(batch.tokens), inputs.rows[batch.tokens]
                rows[random.random(rows.shape, np.float32) < recipe.trait_dropout] = ABSENT
                vectors = inputs.vectors[batch.tokens] * mask(n, inputs.vectors.shape[1])
                kept = mask(n, recipe.width)
                forward = Pass(
                    parameters, batch, network._embed(rows, vectors) * kept, mask(n, recipe.width + 2 * recipe.hidden)
                )
                gradients, by_inputs = forward.gradients(gold[batch.tokens], recipe.look_ahead, direction=step % 2)
                by_inputs *= kept
                gradients["projection"] = vectors.T @ by_inputs
                pace = min(1.0, 2 * (1 - seen / (recipe.epochs * len(gold))))
                seen, step = seen + n, step + 1
                rate = pace * recipe.rate * np.sqrt(1 - 0.99**step) / (1 - 0.9**step)
                for name, array in parameters.items():
                    _adam(
                        array.reshape(-1),
                        gradients[name].reshape(-1),
                        moments[name][0],
                        moments[name][1],
                        np.float32(rate / (10 if name == "projection" else 1)),
                    )
                _adagrad(network.embeddings, squares, rows, by_inputs, np.float32(pace * recipe.embedding_rate))
        del parameters["ahead"]  # Only training looks ahead.
        return network


@kernel
def _sum_rows(table: Floats, rows: Ints) -> Floats:
    sums = np.zeros((len(rows), table.shape[1]), np.float32)
    for i in range(len(rows)):
        for row in rows[i]:
            total, part = sums[i], table[row]
            for u in range(len(total)):
                total[u] += part[u]
    return sums


@kernel
def _adam(values: Floats, gradient: Floats, mean: Floats, square: Floats, rate: np.float32) -> None:
    for i in range(len(values)):
        mean[i] = np.float32(0.9) * mean[i] + np.float32(0.1) * gradient[i] + np.float32(1e-20)
        square[i] = np.float32(0.99) * square[i] + np.float32(0.01) * gradient[i] * gradient[i] + np.float32(1e-8)
        values[i] -= rate * mean[i] / np.sqrt(square[i])


@kernel
def _adagrad(table: Floats, squares: Floats, rows: Ints, gradients: Floats, rate: np.float32) -> None:
    for i in range(len(rows)):
        gradient, square = gradients[i], np.float32(0)
        for value in gradient:
            square += value * value
        for row in rows[i]:
            if row != ABSENT:
                squares[row] += square / len(gradient)
                values, size = table[row], rate / np.sqrt(squares[row])
                for u in range(len(values)):
                    values[u] -= size * gradient[u]


@kernel
def _rank(scores: Floats, tokens: Ints, best_tags: Ints, best_scores: Floats) -> None:
    tags = np.arange(scores.shape[1], dtype=np.int32)
    likely, probabilities = np.empty_like(tags), np.empty(len(tags))
    for row, token in enumerate(tokens):
        for k in range(softmax(scores[row], tags, best_tag(scores[row], tags, -1), 1.0, likely, probabilities)):
            offer(best_tags, best_scores, token, likely[k], probabilities[k])
