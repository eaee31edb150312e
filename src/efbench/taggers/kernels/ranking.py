"""Keeping each token's best few tags."""

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import kernel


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
