"""Linear models that tag a token at a time from left to right: online training, and decoding."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.runtime.compiled import kernel
from efbench.taggers.kernels.ranking import offer
from efbench.taggers.kernels.templates import Tokens, extract
from efbench.taggers.kernels.weights import Weights, averaged, empty_weights, has_room, score, update, with_room

PERCEPTRON, LOGISTIC, HINGE = range(3)
NEGLIGIBLE = 8.0  # A tag this far below the best has a probability under 0.0004.
SMALLEST_GRADIENT = 0.02  # Smaller ones are dropped, which keeps the weights sparse.
_LOWEST = -(2**63)


class Candidates(NamedTuple):
    """Token i may take `tags[starts[r]:starts[r + 1]]`, where r = `rows[i]`. With just one, it is not scored."""

    rows: Ints
    starts: Ints
    tags: Ints


def candidates_of(rows: Ints, allowed: csr_array) -> Candidates:
    return Candidates(*(array.astype(np.int32, copy=False) for array in (rows, allowed.indptr, allowed.indices)))


class Training(NamedTuple):
    """`PERCEPTRON` updates on errors and within `margin` of one; `HINGE` sets each tag against the rest."""

    loss: int
    rate: float = 1.0
    margin: float = 0.0
    gold_history: bool = False


def epoch_order(n_sentences: int, epochs: int, seed: int, shuffle_first: bool = True) -> Ints:
    random = np.random.default_rng(seed)
    first = random.permutation(n_sentences) if shuffle_first else np.arange(n_sentences)
    return np.concatenate([first, *(random.permutation(n_sentences) for _ in range(epochs - 1))])


def train(tokens: Tokens, candidates: Candidates, gold: Ints, n_tags: int, order: Ints, training: Training) -> Weights:
    """Learn from the sentences in this order, and return the averaged weights."""
    weights, history = empty_weights(n_tags), gold.copy()
    progress = np.zeros(3, np.int64)
    while progress[0] < len(order):
        weights = with_room(weights, len(tokens.templates))
        _train(tokens, candidates, gold, history, weights, order, training, progress)
    return averaged(weights, int(progress[2]), decimals=3)


@kernel
def allowed_tags(candidates: Candidates, token: int) -> Ints:
    row = candidates.rows[token]
    return candidates.tags[candidates.starts[row] : candidates.starts[row + 1]]


@kernel
def best_tag(scores: Floats, allowed: Ints, other_than: int) -> int:
    """The lowest tag with the highest float32 score. As a maximum of integers, it compiles to vector instructions."""
    bits, highest = scores.view(np.int32), _LOWEST
    for k in range(len(allowed)):
        tag = allowed[k]
        ordered = bits[np.uint32(tag)] ^ ((bits[np.uint32(tag)] >> 31) & 0x7FFFFFFF)  # Sorts as the float does.
        highest = max(highest, (np.int64(ordered) << 32) - tag if tag != other_than else _LOWEST)
    return -highest & 0xFFFFFFFF


@kernel
def softmax(scores: Floats, allowed: Ints, best: int, temperature: float, likely: Ints, probabilities: Floats) -> int:
    """Write the tags that have a chance, the best first, and their probabilities. Returns their number."""
    likely[0], probabilities[0], n, total = best, 1.0, 1, 1.0
    floor = scores[best] - NEGLIGIBLE * temperature
    for tag in allowed:
        if scores[np.uint32(tag)] > floor and tag != best:
            likely[n], probabilities[n] = tag, np.exp((scores[tag] - scores[best]) / temperature)
            n, total = n + 1, total + probabilities[n]
    for k in range(n):
        probabilities[k] /= total
    return n


@kernel
def _train(
    tokens: Tokens,
    candidates: Candidates,
    gold: Ints,
    history: Ints,
    weights: Weights,
    order: Ints,
    training: Training,
    progress: Ints,
) -> None:
    """`progress` is (place in the order, token in that sentence, steps). Stops early when the weights are full."""
    features, scores = np.empty(len(tokens.templates), np.int64), np.empty(weights.n_tags, np.float32)
    likely, probabilities = np.empty(len(scores), np.int32), np.empty(len(scores))
    while progress[0] < len(order):
        start, end = tokens.offsets[order[progress[0]]], tokens.offsets[order[progress[0]] + 1]
        for i in range(start + progress[1], end):
            allowed = allowed_tags(candidates, i)
            guess = allowed[0]
            if len(allowed) > 1:
                if not has_room(weights, len(features)):
                    progress[1] = i - start
                    return
                extract(tokens, history, start, end, i, features)
                score(weights, features, scores)
                guess, step = best_tag(scores, allowed, -1), progress[2] + 1
                progress[2] = step
                if training.loss == PERCEPTRON:
                    rival = best_tag(scores, allowed, guess) if guess == gold[i] and training.margin else guess
                    if rival != gold[i] and (guess != gold[i] or scores[guess] - scores[rival] < training.margin):
                        update(weights, features, gold[i], training.rate, step)
                        update(weights, features, rival, -training.rate, step)
                elif training.loss == LOGISTIC:
                    dropped = 0.0
                    for k in range(softmax(scores, allowed, guess, 1.0, likely, probabilities)):
                        if likely[k] != gold[i] and (probabilities[k] > SMALLEST_GRADIENT or k == 0):
                            update(weights, features, likely[k], -training.rate * probabilities[k], step)
                            dropped += probabilities[k]
                    if dropped:
                        update(weights, features, gold[i], training.rate * dropped, step)
                else:
                    for tag in allowed:
                        # Scores start at 0, on the negative margin: so only tags that are ever right get weights.
                        if scores[tag] < 2 * training.margin if tag == gold[i] else scores[tag] > 0:
                            update(weights, features, tag, training.rate if tag == gold[i] else -training.rate, step)
            if not training.gold_history:
                history[i] = guess
        progress[0], progress[1] = progress[0] + 1, 0


@kernel
def decode(
    tokens: Tokens,
    candidates: Candidates,
    weights: Weights,
    temperature: float,
    best_tags: Ints,
    best_scores: Floats,
) -> Ints:
    """Give each token its best tag, and rank its tags by a softmax of their scores."""
    features, scores = np.empty(len(tokens.templates), np.int64), np.empty(weights.n_tags, np.float32)
    likely, probabilities = np.empty(len(scores), np.int32), np.empty(len(scores))
    tags = np.empty(len(candidates.rows), np.int32)
    for s in range(len(tokens.offsets) - 1):
        start, end = tokens.offsets[s], tokens.offsets[s + 1]
        for i in range(start, end):
            allowed = allowed_tags(candidates, i)
            tags[i] = allowed[0]
            if len(allowed) > 1:
                extract(tokens, tags, start, end, i, features)
                score(weights, features, scores)
                tags[i] = best_tag(scores, allowed, -1)
            if best_tags.shape[1]:
                for k in range(softmax(scores, allowed, tags[i], temperature, likely, probabilities)):
                    if probabilities[k] > best_scores[i, -1]:  # Spares most calls.
                        offer(best_tags, best_scores, i, likely[k], probabilities[k])
    return tags
