"""A first-order CRF whose lattice holds only the tags that a token's own features make likely.

This is coarse-to-fine training (Müller et al. 2013): one set of weights both prunes and scores.
"""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.taggers.kernels.greedy import SENTENCE, SMALLEST_GRADIENT, STEPS, TOKEN, TrainingExamples
from efbench.taggers.kernels.lattice import Expected, Lattice, forward_backward
from efbench.taggers.kernels.ranking import Ranking, best_tag, empty_ranking, offer, softmax
from efbench.taggers.kernels.scoring import Candidates, Scratch, allowed_tags, score_token, scratch_for
from efbench.taggers.kernels.templates import Tape, Tokens, extract, lay_out
from efbench.taggers.kernels.weights import Weights, averaged, empty_weights, has_room, update, with_room

WIDTH = 6
MIN_PROBABILITY = 1e-3
LONGEST_PIECE = 64  # Longer sentences are learned piece by piece, which bounds the room that an update needs.
SMALLEST_TRANSITION_GRADIENT = 1e-3
LARGEST_TRANSITION = 1e12  # No product of two such weights overflows.


class _Transitions(NamedTuple):
    """Tags by next tags, with a last row for the start of a sentence."""

    weights: Floats
    dated_sums: Floats
    gradient: Floats


class _Pruner(NamedTuple):
    """`best` is room for one token's likeliest tags."""

    candidates: Candidates
    weights: Weights
    scratch: Scratch
    best: Ranking


class _Piece(NamedTuple):
    """Some tokens of the sentence on the tape, from `place` on, and the step in which they are learned."""

    place: int
    gold: Ints
    lattice: Lattice
    step: int


def prune(tokens: Tokens, candidates: Candidates, weights: Weights) -> Lattice:
    """The lattice of each token's likely tags."""
    return _prune(tokens, _pruner(tokens, candidates, weights))


def train(examples: TrainingExamples, n_tags: int, rate: float) -> tuple[Weights, Floats]:
    """Averaged stochastic gradient descent. Returns the weights and the transitions for a lattice."""
    weights = empty_weights(n_tags)
    shape = (n_tags + 1, n_tags)
    transitions = _Transitions(np.ones(shape), np.zeros(shape), np.zeros(shape))
    progress = np.zeros(3, np.int64)
    while progress[SENTENCE] < len(examples.order):
        weights = with_room(weights, len(examples.tokens.tape.sizes) * LONGEST_PIECE)
        _train(
            examples,
            _pruner(examples.tokens, examples.candidates, weights),
            transitions,
            rate,
            progress,
        )
    steps = int(progress[STEPS])
    return averaged(weights, steps, decimals=3), transitions.weights * np.exp(-transitions.dated_sums / steps)


def _pruner(tokens: Tokens, candidates: Candidates, weights: Weights) -> _Pruner:
    return _Pruner(candidates, weights, scratch_for(tokens, weights.n_tags), empty_ranking(1, WIDTH))


@kernel
def _empty_lattice(offsets: Ints) -> Lattice:
    """With a row per token."""
    n = offsets[-1]
    rows = np.arange(n).astype(np.int32)
    return Lattice(offsets, rows, np.zeros(n + 1, np.int32), np.empty(n * WIDTH, np.int32), np.empty(n * WIDTH))


@kernel
def _prune(tokens: Tokens, pruner: _Pruner) -> Lattice:
    lattice = _empty_lattice(tokens.offsets)
    for sentence in range(len(tokens.offsets) - 1):
        start = tokens.offsets[sentence]
        end = tokens.offsets[sentence + 1]
        lay_out(tokens, start, end)
        for token in range(start, end):
            _find_likely_tags(pruner, tokens.tape, token - start, allowed_tags(pruner.candidates, token))
            _fill_row(lattice, token, pruner.best)
    return lattice


@inner_kernel
def _find_likely_tags(pruner: _Pruner, tape: Tape, place: int, allowed: Ints) -> None:
    scratch = pruner.scratch
    top = allowed[0]
    if len(allowed) > 1:
        score_token(tape, place, allowed, pruner.weights, scratch)
        top = best_tag(scratch.scores, allowed, NO_ANSWER)
    tags, probabilities = scratch.probabilities
    pruner.best.scores[:] = 0
    for k in range(softmax(scratch.scores, allowed, top, 1.0, scratch.probabilities)):
        if probabilities[k] >= MIN_PROBABILITY * probabilities[0]:
            offer(pruner.best, 0, tags[k], probabilities[k])


@inner_kernel
def _fill_row(lattice: Lattice, row: int, best: Ranking) -> None:
    node = lattice.starts[row]
    for rank in range(WIDTH):
        if best.scores[0, rank] > 0:
            lattice.tags[node] = best.tags[0, rank]
            lattice.weights[node] = best.scores[0, rank]
            node += 1
    lattice.starts[row + 1] = node


@kernel
def _train(examples: TrainingExamples, pruner: _Pruner, transitions: _Transitions, rate: float, progress: Ints) -> None:
    """Stops early when the weights are full."""
    tokens, candidates, gold, order = examples
    no_ranking = Ranking(np.empty((0, 0), np.int32), np.empty((0, 0), np.float32))
    most_updates = len(pruner.scratch.features) * LONGEST_PIECE
    while progress[SENTENCE] < len(order) and has_room(pruner.weights, most_updates):
        start = tokens.offsets[order[progress[SENTENCE]]]
        end = tokens.offsets[order[progress[SENTENCE]] + 1]
        if not progress[TOKEN]:
            lay_out(tokens, start, end)
        first = start + progress[TOKEN]
        last = min(end, first + LONGEST_PIECE)

        lattice = _empty_lattice(np.array([0, last - first]))
        for token in range(first, last):
            _find_likely_tags(pruner, tokens.tape, token - start, allowed_tags(candidates, token))
            _fill_row(lattice, token - first, pruner.best)
        expected = Expected(np.zeros(len(lattice.tags)), transitions.gradient)
        forward_backward(lattice, transitions.weights, expected, no_ranking)

        progress[STEPS] += 1
        piece = _Piece(first - start, gold[first:last], lattice, progress[STEPS])
        _learn_tags(pruner, tokens.tape, piece, expected.candidates, rate)
        _learn_transitions(transitions, piece, rate)

        progress[TOKEN] = last - start
        if last == end:
            progress[SENTENCE] += 1
            progress[TOKEN] = 0


@inner_kernel
def _learn_tags(pruner: _Pruner, tape: Tape, piece: _Piece, probabilities: Floats, rate: float) -> None:
    """Where the gold tag was pruned, all the probability is wrong, and all of it goes to the gold tag."""
    features = pruner.scratch.features
    for token in range(len(piece.gold)):
        gold = np.int64(piece.gold[token])
        taken = 0.0
        for node in range(piece.lattice.starts[token], piece.lattice.starts[token + 1]):
            tag = np.int64(piece.lattice.tags[node])
            if tag != gold and probabilities[node] > SMALLEST_GRADIENT:
                if not taken:
                    extract(tape, piece.place + token, 0, features)
                update(pruner.weights, features, tag, -rate * probabilities[node], piece.step)
                taken += probabilities[node]
        if taken:
            update(pruner.weights, features, gold, rate * taken, piece.step)


@inner_kernel
def _learn_transitions(transitions: _Transitions, piece: _Piece, rate: float) -> None:
    """The gradient comes with the expected transitions. Only those and the gold ones are visited."""
    starts = piece.lattice.starts
    tags = piece.lattice.tags
    outside = len(transitions.weights) - 1
    for token in range(len(piece.gold)):
        gold_before = piece.gold[token - 1] if token else outside
        transitions.gradient[gold_before, piece.gold[token]] -= 1
    for token in range(len(piece.gold)):
        gold_before = piece.gold[token - 1] if token else outside
        _descend(transitions, gold_before, piece.gold[token], rate, piece.step)
        for node in range(starts[token], starts[token + 1]):
            if token:
                for previous in range(starts[token - 1], starts[token]):
                    _descend(transitions, tags[previous], tags[node], rate, piece.step)
            else:
                _descend(transitions, outside, tags[node], rate, piece.step)


@inner_kernel
def _descend(transitions: _Transitions, before: int, tag: int, rate: float, step: int) -> None:
    """Use up one transition's gradient."""
    if abs(transitions.gradient[before, tag]) > SMALLEST_TRANSITION_GRADIENT:
        change = -rate * transitions.gradient[before, tag]
        moved = transitions.weights[before, tag] * np.exp(change)
        if 1 / LARGEST_TRANSITION < moved < LARGEST_TRANSITION:
            transitions.weights[before, tag] = moved
            transitions.dated_sums[before, tag] += change * step
    transitions.gradient[before, tag] = 0.0
