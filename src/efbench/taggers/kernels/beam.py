"""Beam search for a linear model whose scores are log-probabilities of a tag given the two before."""

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.runtime.compiled import kernel
from efbench.taggers.kernels.greedy import Candidates, allowed_tags, best_tag, softmax
from efbench.taggers.kernels.ranking import offer
from efbench.taggers.kernels.templates import Tokens, extract
from efbench.taggers.kernels.weights import Weights, score

HOPELESS = 1e-3  # A path this much less probable than the best is dropped.


@kernel
def search(tokens: Tokens, candidates: Candidates, weights: Weights, width: int) -> Ints:
    """The most probable of the `width` paths kept at each token."""
    features, scores = np.empty(len(tokens.templates), np.int64), np.empty(weights.n_tags, np.float32)
    likely, probabilities = np.empty(len(scores), np.int32), np.empty(len(scores))
    tags = np.empty(len(candidates.rows), np.int32)
    for s in range(len(tokens.offsets) - 1):
        start, end = tokens.offsets[s], tokens.offsets[s + 1]
        # Row t + 1 ranks the paths up to token t, each as (rank of its past) * (number of tags) + its last tag.
        paths, chances = np.zeros((end - start + 1, width), np.int32), np.zeros((end - start + 1, width), np.float32)
        chances[0, 0] = 1.0
        for t, i in enumerate(range(start, end)):
            allowed = allowed_tags(candidates, i)
            for rank in range(width):
                chance = chances[t, rank] / chances[t, 0]
                if chance < HOPELESS:
                    break
                past = rank
                for back in range(min(t, 2)):
                    past, tags[i - 1 - back] = divmod(paths[t - back, past], len(scores))
                extract(tokens, tags, start, end, i, features)
                score(weights, features, scores)
                for k in range(softmax(scores, allowed, best_tag(scores, allowed, -1), 1.0, likely, probabilities)):
                    offer(paths, chances, t + 1, rank * len(scores) + likely[k], chance * probabilities[k])
        past = 0
        for t in range(end - start, 0, -1):
            past, tags[start + t - 1] = divmod(paths[t, past], len(scores))
    return tags


@kernel
def rank_along(
    tokens: Tokens,
    candidates: Candidates,
    weights: Weights,
    tags: Ints,
    best_tags: Ints,
    best_scores: Floats,
) -> None:
    """Rank each token's tags by their probability after the tags of this path."""
    features, scores = np.empty(len(tokens.templates), np.int64), np.empty(weights.n_tags, np.float32)
    likely, probabilities = np.empty(len(scores), np.int32), np.empty(len(scores))
    for s in range(len(tokens.offsets) - 1):
        for i in range(tokens.offsets[s], tokens.offsets[s + 1]):
            allowed = allowed_tags(candidates, i)
            extract(tokens, tags, tokens.offsets[s], tokens.offsets[s + 1], i, features)
            score(weights, features, scores)
            for k in range(softmax(scores, allowed, best_tag(scores, allowed, -1), 1.0, likely, probabilities)):
                offer(best_tags, best_scores, i, likely[k], probabilities[k])
