"""Keeping each token's best few tags."""

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.compiled import kernel
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.predictions.prediction import Prediction


def empty_ranking(n_tokens: int, n_best: int) -> tuple[Ints, Floats]:
    return np.full((n_tokens, n_best), NO_ANSWER, np.int32), np.zeros((n_tokens, n_best), np.float32)


def ranked(tags: Labels, best_tags: Ints, best_scores: Floats) -> Prediction:
    return Prediction(tags, best_tags, best_scores) if best_tags.shape[1] else Prediction(tags)


@kernel
def offer(best_tags: Ints, best_scores: Floats, token: int, tag: int, score: float) -> None:
    """Enter a tag into a token's ranking if its score earns a place. Equal scores keep their order."""
    n_best = best_tags.shape[1]
    place = n_best
    while place and np.float32(score) > best_scores[token, place - 1]:
        place -= 1
        if place + 1 < n_best:
            best_tags[token, place + 1] = best_tags[token, place]
            best_scores[token, place + 1] = best_scores[token, place]
    if place < n_best:
        best_tags[token, place], best_scores[token, place] = tag, min(score, 1.0)


@kernel
def offer_softmax(best_tags: Ints, best_scores: Floats, token: int, scores: Floats, chosen: int) -> None:
    """Rank all tags by the softmax of their scores, of which `chosen` has the highest."""
    floor = scores[chosen] - 30  # Lower scores change no float32 sum, and most are lower.
    total = 0.0
    for score in scores:
        if score > floor:
            total += np.exp(score - scores[chosen])
    offer(best_tags, best_scores, token, chosen, 1 / total)
    for tag, score in enumerate(scores):
        if score > floor and tag != chosen:
            offer(best_tags, best_scores, token, tag, np.exp(score - scores[chosen]) / total)
