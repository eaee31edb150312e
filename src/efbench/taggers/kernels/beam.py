"""Beam search for a linear model whose scores are log-probabilities of a tag given the two before."""

import numpy as np

from efbench.arrays import Ints
from efbench.corpus.labels import NO_ANSWER
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.taggers.kernels.ranking import Ranking, best_tag, offer, offer_probabilities, softmax
from efbench.taggers.kernels.scoring import Candidates, Scratch, allowed_tags, score_token, scratch_for
from efbench.taggers.kernels.templates import Tape, Tokens, lay_out, write_tag
from efbench.taggers.kernels.weights import Weights

HOPELESS = 1e-3  # A path this much less probable than the best is dropped.
TAGS_SEEN = 2


def search(tokens: Tokens, candidates: Candidates, weights: Weights, width: int, ranking: Ranking) -> Ints:
    """The most probable of the `width` paths kept at each token.

    Each token's tags are ranked by their probability after the tags of that path.
    """
    scratch = scratch_for(tokens, weights.n_tags)
    tags = _search(tokens, candidates, weights, scratch, width)
    if ranking.tags.shape[1]:
        _rank_along(tokens, candidates, weights, scratch, tags, ranking)
    return tags


@inner_kernel
def _weigh_tags(tape: Tape, place: int, allowed: Ints, weights: Weights, scratch: Scratch) -> int:
    """Fill the scratch's probabilities, and return their number."""
    score_token(tape, place, allowed, weights, scratch)
    best = best_tag(scratch.scores, allowed, NO_ANSWER)
    return softmax(scratch.scores, allowed, best, 1.0, scratch.probabilities)


@kernel
def _search(tokens: Tokens, candidates: Candidates, weights: Weights, scratch: Scratch, width: int) -> Ints:
    n_tags = weights.n_tags
    weighed = scratch.probabilities
    tags = np.empty(len(tokens.words), np.int32)
    for sentence in range(len(tokens.offsets) - 1):
        start = tokens.offsets[sentence]
        length = tokens.offsets[sentence + 1] - start
        lay_out(tokens, start, start + length)
        # Row t + 1 ranks the paths up to token t, each as (rank of its past) * (number of tags) + its last tag.
        paths = Ranking(np.zeros((length + 1, width), np.int32), np.zeros((length + 1, width), np.float32))
        paths.scores[0, 0] = 1.0
        for place in range(length):
            allowed = allowed_tags(candidates, start + place)
            for rank in range(width):
                probability = paths.scores[place, rank] / paths.scores[place, 0]
                if probability < HOPELESS:
                    break
                past = rank
                for back in range(min(place, TAGS_SEEN)):
                    past, tag = divmod(paths.tags[place - back, past], n_tags)
                    write_tag(tokens.tape, place - 1 - back, tag)
                for k in range(_weigh_tags(tokens.tape, place, allowed, weights, scratch)):
                    offer(paths, place + 1, rank * n_tags + weighed.tags[k], probability * weighed.probabilities[k])
        past = 0
        for place in range(length, 0, -1):
            past, tags[start + place - 1] = divmod(paths.tags[place, past], n_tags)
    return tags


@kernel
def _rank_along(
    tokens: Tokens, candidates: Candidates, weights: Weights, scratch: Scratch, tags: Ints, ranking: Ranking
) -> None:
    for sentence in range(len(tokens.offsets) - 1):
        start = tokens.offsets[sentence]
        end = tokens.offsets[sentence + 1]
        lay_out(tokens, start, end)
        for token in range(start, end):
            n = _weigh_tags(tokens.tape, token - start, allowed_tags(candidates, token), weights, scratch)
            offer_probabilities(ranking, token, scratch.probabilities, n)
            write_tag(tokens.tape, token - start, tags[token])
