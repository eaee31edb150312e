"""A first-order CRF whose lattice holds only the tags that a token's own features make likely.

This is coarse-to-fine training (Müller et al. 2013): one set of weights both prunes and scores.
"""

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.runtime.compiled import kernel
from efbench.taggers.kernels.greedy import SMALLEST_GRADIENT, Candidates, allowed_tags, best_tag, softmax
from efbench.taggers.kernels.lattice import Lattice, forward_backward
from efbench.taggers.kernels.ranking import offer
from efbench.taggers.kernels.templates import Tokens, extract
from efbench.taggers.kernels.weights import Weights, averaged, empty_weights, has_room, score, update, with_room

WIDTH = 6
MIN_PROBABILITY = 1e-3
LONGEST_PIECE = 64  # Longer sentences are learned piece by piece, which bounds the room that an update needs.


def train(
    tokens: Tokens, candidates: Candidates, gold: Ints, n_tags: int, order: Ints, rate: float
) -> tuple[Weights, Floats]:
    """Averaged stochastic gradient descent. Returns the weights and the transitions for a lattice."""
    weights, progress = empty_weights(n_tags), np.zeros(3, np.int64)
    transitions, dated_sums = np.ones((n_tags + 1, n_tags)), np.zeros((n_tags + 1, n_tags))
    while progress[0] < len(order):
        weights = with_room(weights, len(tokens.templates) * LONGEST_PIECE)
        _train(tokens, candidates, gold, weights, transitions, dated_sums, order, rate, progress)
    return averaged(weights, int(progress[2]), decimals=3), transitions * np.exp(-dated_sums / progress[2])


@kernel
def prune(tokens: Tokens, candidates: Candidates, weights: Weights, offsets: Ints, start: int, end: int) -> Lattice:
    """The lattice of the tokens from `offsets[0]` to `offsets[-1]`, a sentence between each two offsets.

    If `start` is not negative, they are a piece of the one sentence from there to `end`.
    """
    features, scores = np.empty(len(tokens.templates), np.int64), np.empty(weights.n_tags, np.float32)
    likely, probabilities = np.empty(len(scores), np.int32), np.empty(len(scores))
    n = offsets[-1] - offsets[0]
    starts, tags, chances = np.zeros(n + 1, np.int32), np.empty(n * WIDTH, np.int32), np.empty(n * WIDTH)
    best, best_chances = np.empty((1, WIDTH), np.int32), np.empty((1, WIDTH), np.float32)
    for s in range(len(offsets) - 1):
        first, last = (offsets[s], offsets[s + 1]) if start < 0 else (start, end)
        for i in range(offsets[s], offsets[s + 1]):
            allowed = allowed_tags(candidates, i)
            if len(allowed) > 1:
                extract(tokens, tags, first, last, i, features)
                score(weights, features, scores)
            best_chances[:] = 0
            top = best_tag(scores, allowed, -1) if len(allowed) > 1 else allowed[0]
            for k in range(softmax(scores, allowed, top, 1.0, likely, probabilities)):
                if probabilities[k] >= MIN_PROBABILITY * probabilities[0]:
                    offer(best, best_chances, 0, likely[k], probabilities[k])
            node = starts[i - offsets[0]]
            for k in range(WIDTH):
                if best_chances[0, k] > 0:
                    tags[node], chances[node], node = best[0, k], best_chances[0, k], node + 1
            starts[i - offsets[0] + 1] = node
    return Lattice(offsets - offsets[0], np.arange(n).astype(np.int32), starts, tags, chances)


@kernel
def _train(
    tokens: Tokens,
    candidates: Candidates,
    gold: Ints,
    weights: Weights,
    transitions: Floats,
    dated_sums: Floats,
    order: Ints,
    rate: float,
    progress: Ints,
) -> None:
    """`progress` is (place in the order, token in that sentence, steps). Stops early when the weights are full."""
    n_tags, features = transitions.shape[1], np.empty(len(tokens.templates), np.int64)
    edges, no_tags, no_scores = np.zeros_like(transitions), np.empty((0, 0), np.int32), np.empty((0, 0), np.float32)
    while progress[0] < len(order) and has_room(weights, len(features) * LONGEST_PIECE):
        start, end = tokens.offsets[order[progress[0]]], tokens.offsets[order[progress[0]] + 1]
        first, step = start + progress[1], progress[2] + 1
        last = min(end, first + LONGEST_PIECE)
        lattice = prune(tokens, candidates, weights, np.array([first, last]), start, end)
        starts, tags, nodes = lattice.starts, lattice.tags, np.zeros(len(lattice.tags))
        forward_backward(lattice, transitions, nodes, edges, no_tags, no_scores)
        for t, i in enumerate(range(first, last)):
            # Where the gold tag was pruned, all the probability is wrong, and all of it goes to the gold tag.
            dropped = 0.0
            for node in range(starts[t], starts[t + 1]):
                if tags[node] != gold[i] and nodes[node] > SMALLEST_GRADIENT:
                    if not dropped:
                        extract(tokens, gold, start, end, i, features)
                    update(weights, features, tags[node], -rate * nodes[node], step)
                    dropped += nodes[node]
            if dropped:
                update(weights, features, gold[i], rate * dropped, step)
            edges[gold[i - 1] if t else n_tags, gold[i]] -= 1
        for t, i in enumerate(range(first, last)):
            _descend(transitions, dated_sums, edges, gold[i - 1] if t else n_tags, gold[i], rate, step)
            for node in range(starts[t], starts[t + 1]):
                for previous in range(starts[t - 1] if t else -1, starts[t]):
                    _descend(transitions, dated_sums, edges, tags[previous] if t else n_tags, tags[node], rate, step)
        progress[0], progress[1], progress[2] = progress[0] + (last == end), 0 if last == end else last - start, step


@kernel
def _descend(transitions: Floats, dated_sums: Floats, gradient: Floats, a: int, b: int, rate: float, step: int) -> None:
    """Use up one transition's gradient. Its weight stays within bounds that no product of two overflows."""
    if abs(gradient[a, b]) > 1e-3:
        change = -rate * gradient[a, b]
        moved = transitions[a, b] * np.exp(change)
        if 1e-12 < moved < 1e12:
            transitions[a, b] = moved
            dated_sums[a, b] += change * step
    gradient[a, b] = 0.0
