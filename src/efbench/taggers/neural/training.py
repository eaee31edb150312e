"""Training and running the network on embedded features and, if there are any, ready-made vectors."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise

import numpy as np
from threadpoolctl import ThreadpoolController

from efbench.arrays import Floats, Ints, rank_in_group
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.features.tag_parts import shared_parts
from efbench.runtime.compiled import kernel
from efbench.taggers.kernels.ranking import (
    Probabilities,
    Ranking,
    best_tag,
    empty_probabilities,
    empty_ranking,
    offer_probabilities,
    softmax,
)
from efbench.taggers.kernels.scoring import Candidates, allowed_tags
from efbench.taggers.neural.network import (
    Batch,
    Direct,
    Parameters,
    Pass,
    candidate_scores_of,
    initial_parameters,
    scores_of,
)

LONGEST_PIECE = 128  # A longer sentence is read in equal pieces.
ABSENT = 0  # The embedding of a feature that is unknown or dropped. It stays zero.
TOKENS_AT_ONCE = 2048
BATCHES_THAT_SHARE = 16
PROJECTION_SLOWDOWN = 10
PARTS_SLOWDOWN = 2
_NOISE = 1 << 21


@dataclass(frozen=True)
class Recipe:
    """The sizes and rates with which a network is trained."""

    width: int
    hidden: int
    epochs: int
    batch_tokens: int
    rate: float
    embedding_rate: float
    dropout: float
    trait_dropout: float
    look_ahead: float
    factored: bool = False


@dataclass(frozen=True, eq=False)
class Inputs:
    """Per token: rows of the embedding table, and a vector, which may be empty.

    For tagging, tokens may share these: token i then has `rows[words[i]]`, and one more row, `styles[i]`.
    """

    offsets: Ints
    rows: Ints
    vectors: Floats
    words: Ints | None = None
    styles: Ints | None = None

    def batches(self, n_tokens: int, random: np.random.Generator | None = None) -> Iterator[Batch]:
        """Sentences of about the same length go together."""
        starts, lengths = self._pieces()
        jitter = random.uniform(0.9, 1.1, len(lengths)) if random else 1
        order = (lengths * jitter).argsort(kind="stable")
        batch_of_piece = lengths[order].cumsum() // n_tokens
        changes = np.flatnonzero(batch_of_piece[1:] != batch_of_piece[:-1]) + 1
        groups = [order[start:end] for start, end in pairwise([0, *changes.tolist(), len(order)])]
        if random:
            groups = [groups[number] for number in random.permutation(len(groups))]
        return (Batch.of(starts[group], lengths[group]) for group in groups if len(group))

    def _pieces(self) -> tuple[Ints, Ints]:
        whole = self.offsets[1:] - self.offsets[:-1]
        if whole.max(initial=0) <= LONGEST_PIECE:
            return self.offsets[:-1], whole
        pieces = -(-whole // LONGEST_PIECE)
        sentence = np.repeat(np.arange(len(whole)), pieces)
        starts = self.offsets[sentence] + rank_in_group(sentence) * whole[sentence] // pieces[sentence]
        return starts, np.diff(starts, append=self.offsets[-1])


@dataclass(frozen=True, eq=False)
class Network:
    """A token's input is the sum of its features' embeddings and of its vector's projection."""

    embeddings: Floats
    parameters: Parameters

    def embed(self, rows: Ints, vectors: Floats) -> Floats:
        inputs = _sum_rows(self.embeddings, rows)
        return inputs + vectors @ self.parameters["projection"] if vectors.shape[1] else inputs

    def rank(self, inputs: Inputs, candidates: Candidates, n_best: int, are_few: bool = False) -> Ranking:
        """If the candidates `are_few`, only they are scored, and else all tags at once."""
        ranking = empty_ranking(inputs.offsets[-1], n_best)
        probabilities = empty_probabilities(len(self.parameters["tag_bias"]))
        batches = inputs.batches(TOKENS_AT_ONCE)
        with _one_thread():
            while group := list(islice(batches, 1 if inputs.words is None else BATCHES_THAT_SHARE)):
                embedded, places = self._distinct(inputs, np.concatenate([batch.tokens for batch in group]))
                direct = Direct(self.parameters, embedded)
                for batch in group:
                    own, places = places[: len(batch.tokens)], places[len(batch.tokens) :]
                    allowed = candidates._replace(rows=candidates.rows[batch.tokens])
                    scores = (
                        candidate_scores_of(batch, direct, own, allowed) if are_few else scores_of(batch, direct, own)
                    )
                    _rank(scores, batch.tokens, allowed, probabilities, ranking)
        return ranking

    def best_tags_alone(self, rows: Ints, n_best: int) -> Ints:
        """The tags that each of these inputs favours, without any context."""
        with _one_thread():
            scores = Direct(self.parameters, _sum_rows(self.embeddings, rows)).scores
        return np.sort(scores.argpartition(-n_best, axis=1)[:, -n_best:], axis=1)

    def _distinct(self, inputs: Inputs, tokens: Ints) -> tuple[Floats, Ints]:
        """These tokens' distinct inputs, and which of them each has."""
        if inputs.words is None or inputs.styles is None:
            return self.embed(inputs.rows[tokens], inputs.vectors[tokens].astype(np.float32)), np.arange(len(tokens))
        n_rows = len(self.embeddings)
        keys = inputs.words[tokens].astype(np.int64) * n_rows + inputs.styles[tokens]
        pairs, places = np.unique(keys, return_inverse=True)
        words, styles = np.divmod(pairs, n_rows)
        return _sum_rows(self.embeddings, inputs.rows[words]) + self.embeddings[styles], places


def train(inputs: Inputs, n_rows: int, gold: Labels, recipe: Recipe, seed: int) -> Network:
    """Adam for the network and AdaGrad for the embeddings, with rates that fall to zero."""
    random = np.random.default_rng(seed)
    parameters = initial_parameters(recipe.width, recipe.hidden, len(gold.names), random)
    parameters["projection"] = np.zeros((inputs.vectors.shape[1], recipe.width), np.float32)
    network = Network(np.zeros((n_rows, recipe.width), np.float32), parameters)
    parts = shared_parts(gold.names) if recipe.factored else np.zeros((0, len(gold.names)), np.float32)
    trainer = _Trainer(network, recipe, parts, random)
    seen = 0
    with _one_thread():
        for _ in range(recipe.epochs):
            for batch in inputs.batches(recipe.batch_tokens, random):
                pace = min(1.0, 2 * (1 - seen / (recipe.epochs * len(gold))))
                trainer.learn(inputs, batch, gold.ids[batch.tokens], pace)
                seen += len(batch.tokens)
    del parameters["ahead"]  # Only training looks ahead.
    return network


class _Trainer:
    def __init__(self, network: Network, recipe: Recipe, parts: Floats, random: np.random.Generator) -> None:
        self.network = network
        self.recipe = recipe
        self.parts = parts
        self.moments_of_parts = np.zeros((2, len(network.parameters["output"]) * len(parts)), np.float32)
        self.random = random
        self.steps = 0
        self.moments = {name: np.zeros((2, array.size), np.float32) for name, array in network.parameters.items()}
        self.squares = np.full(len(network.embeddings), 1e-3, np.float32)
        # Drawing dropout masks would take longer than the rest of a step, so they are cut from one long one.
        noise = (random.random(_NOISE) >= recipe.dropout) / (1 - recipe.dropout)
        widest = max(len(network.parameters["projection"]), len(network.parameters["output"]))
        self.noise = np.resize(noise.astype(np.float32), _NOISE + (recipe.batch_tokens + LONGEST_PIECE) * widest)

    def learn(self, inputs: Inputs, batch: Batch, gold: Ints, pace: float) -> None:
        parameters = self.network.parameters
        rows = inputs.rows[batch.tokens]
        rows[self.random.random(rows.shape, np.float32) < self.recipe.trait_dropout] = ABSENT
        vectors = inputs.vectors[batch.tokens] * self._mask(len(gold), inputs.vectors.shape[1])
        input_mask = self._mask(len(gold), self.recipe.width)
        top_mask = self._mask(len(gold), len(parameters["output"]))

        forward = Pass(parameters, batch, self.network.embed(rows, vectors) * input_mask, top_mask)
        gradients, by_inputs = forward.gradients(gold, self.recipe.look_ahead, direction=self.steps % 2)
        by_inputs *= input_mask
        gradients["projection"] = vectors.T @ by_inputs

        self.steps += 1
        rate = pace * self.recipe.rate * np.sqrt(1 - 0.99**self.steps) / (1 - 0.9**self.steps)
        for name, array in parameters.items():
            own_rate = rate / PROJECTION_SLOWDOWN if name == "projection" else rate
            mean, square = self.moments[name]
            _adam(array.reshape(-1), gradients[name].reshape(-1), mean, square, np.float32(own_rate))
        if len(self.parts):
            self._learn_parts(gradients["output"], rate / PARTS_SLOWDOWN)
        _adagrad(self.network.embeddings, self.squares, rows, by_inputs, np.float32(pace * self.recipe.embedding_rate))

    def _learn_parts(self, by_output: Floats, rate: float) -> None:
        """A tag's weights are its own plus those of its parts. Only that sum is kept, so tagging is no slower."""
        by_parts = by_output @ self.parts.T
        change = np.zeros_like(by_parts)
        mean, square = self.moments_of_parts
        _adam(change.reshape(-1), by_parts.reshape(-1), mean, square, np.float32(rate))
        self.network.parameters["output"] += change @ self.parts

    def _mask(self, n_tokens: int, width: int) -> Floats:
        start = self.random.integers(_NOISE)
        return self.noise[start : start + n_tokens * width].reshape(n_tokens, width)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")  # Finding the libraries takes longer than tagging a sentence.


def _one_thread() -> AbstractContextManager[object]:
    """More would change the order of sums, and so the result, with the number of cores."""
    return _blas().limit(limits=1)


@kernel
def _sum_rows(table: Floats, rows: Ints) -> Floats:
    sums = np.zeros((len(rows), table.shape[1]), np.float32)
    for i in range(len(rows)):
        total = sums[i]
        for row in rows[i]:
            part = table[row]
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
        gradient = gradients[i]
        square = np.float32(0)
        for value in gradient:
            square += value * value
        for row in rows[i]:
            if row != ABSENT:
                squares[row] += square / len(gradient)
                values = table[row]
                size = rate / np.sqrt(squares[row])
                for u in range(len(values)):
                    values[u] -= size * gradient[u]


@kernel
def _rank(scores: Floats, tokens: Ints, candidates: Candidates, probabilities: Probabilities, ranking: Ranking) -> None:
    for row, token in enumerate(tokens):
        allowed = allowed_tags(candidates, row)
        best = best_tag(scores[row], allowed, NO_ANSWER)
        offer_probabilities(ranking, token, probabilities, softmax(scores[row], allowed, best, 1.0, probabilities))
