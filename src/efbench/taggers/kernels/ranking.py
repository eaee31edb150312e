"""Choosing among a token's scored tags, and keeping its best few."""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import inner_kernel

NEGLIGIBLE = 8.0  # A tag this far below the best has a probability under 0.0004.
_LOWEST = -(2**63)


class Ranking(NamedTuple):
    """A row per token: its best tags and their scores, best first."""

    tags: Ints
    scores: Floats


class Chances(NamedTuple):
    """Room for one token's tags and their probabilities."""

    tags: Ints
    probabilities: Floats


def empty_ranking(n_tokens: int, n_best: int) -> Ranking:
    return Ranking(np.full((n_tokens, n_best), NO_ANSWER, np.int32), np.zeros((n_tokens, n_best), np.float32))


def empty_chances(n_tags: int) -> Chances:
    return Chances(np.empty(n_tags, np.int32), np.empty(n_tags))


def ranked(tags: Labels, ranking: Ranking) -> Prediction:
    return Prediction(tags, ranking.tags, ranking.scores) if ranking.tags.shape[1] else Prediction(tags)


@inner_kernel
def best_tag(scores: Floats, allowed: Ints, other_than: int | np.int64) -> int:
    """The lowest tag with the highest float32 score. As a maximum of integers, it compiles to vector instructions."""
    bits = scores.view(np.int32)
    highest = _LOWEST
    if len(allowed) == len(scores):  # Spares the look-ups.
        for tag in range(len(bits)):
            highest = max(highest, _merit(bits[tag], tag) if tag != other_than else _LOWEST)
    else:
        for k in range(len(allowed)):
            tag = allowed[k]
            highest = max(highest, _merit(bits[np.uint32(tag)], tag) if tag != other_than else _LOWEST)
    return -highest & 0xFFFFFFFF


@inner_kernel
def _merit(bits: int, tag: int) -> np.int64:
    """An integer that sorts as the float32 with these bits does, and then against the tag."""
    ordered = bits ^ ((bits >> 31) & 0x7FFFFFFF)
    return (np.int64(ordered) << 32) - tag


@inner_kernel
def softmax(scores: Floats, allowed: Ints, best: int, temperature: float, chances: Chances) -> int:
    """Write the tags that have a chance, the best first, and their probabilities. Returns their number."""
    chances.tags[0] = best
    chances.probabilities[0] = total = 1.0
    n = 1
    floor = scores[best] - NEGLIGIBLE * temperature
    for k in range(len(allowed)):
        tag = allowed[k]
        if scores[np.uint32(tag)] > floor and tag != best:
            chances.tags[n] = tag
            chances.probabilities[n] = np.exp((scores[tag] - scores[best]) / temperature)
            total += chances.probabilities[n]
            n += 1
    for k in range(n):
        chances.probabilities[k] /= total
    return n


@inner_kernel
def offer(ranking: Ranking, token: int, tag: int, score: float) -> None:
    """Enter a tag into a token's ranking if its score earns a place. Equal scores keep their order."""
    tags, scores = ranking
    n_best = tags.shape[1]
    place = n_best
    while place and np.float32(score) > scores[token, place - 1]:
        place -= 1
        if place + 1 < n_best:
            tags[token, place + 1] = tags[token, place]
            scores[token, place + 1] = scores[token, place]
    if place < n_best:
        tags[token, place] = tag
        scores[token, place] = min(score, 1.0)


@inner_kernel
def offer_chances(ranking: Ranking, token: int, chances: Chances, n: int) -> None:
    for k in range(n):
        offer(ranking, token, chances.tags[k], chances.probabilities[k])
