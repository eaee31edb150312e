"""Choosing among a token's scored tags, and keeping its best few."""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import inner_kernel, kernel_with

NEGLIGIBLE = 8.0  # A tag this far below the best has a probability under 0.0004.
_LOWEST = -(2**63)
_RECIPROCALS = tuple(1 / n for n in range(10, 0, -1))  # For the Taylor series of `exp`.


class Ranking(NamedTuple):
    """A row per token: its best tags and their scores, best first."""

    tags: Ints
    scores: Floats


class Probabilities(NamedTuple):
    """Room for one token's tags and their probabilities."""

    tags: Ints
    probabilities: Floats


def empty_ranking(n_tokens: int, n_best: int) -> Ranking:
    """Room for each token's best tags and their scores."""
    return Ranking(np.full((n_tokens, n_best), NO_ANSWER, np.int32), np.zeros((n_tokens, n_best), np.float32))


def empty_probabilities(n_tags: int) -> Probabilities:
    """Room for one token's tags and their probabilities."""
    return Probabilities(np.empty(n_tags, np.int32), np.empty(n_tags))


def ranked(tags: Labels, ranking: Ranking) -> Prediction:
    """A prediction of these tags, with the ranking if it has any places."""
    return Prediction(tags, ranking.tags, ranking.scores) if ranking.tags.shape[1] else Prediction(tags)


@inner_kernel
def best_tag(scores: Floats, allowed: Ints, other_than: int | np.int64) -> int:
    """The lowest tag with the highest float32 score. As a maximum of integers, it compiles to vector instructions."""
    bits = scores.view(np.int32)
    highest: int | np.int64 = _LOWEST
    if len(allowed) == len(scores):  # Spares the look-ups.
        for tag in range(len(bits)):
            highest = max(highest, _merit(bits[tag], tag) if tag != other_than else _LOWEST)
    else:
        for k in range(len(allowed)):
            tag = allowed[k]
            highest = max(highest, _merit(bits[np.uint32(tag)], tag) if tag != other_than else _LOWEST)
    return -highest & 0xFFFFFFFF  # type: ignore[return-value]


@inner_kernel
def _merit(bits: int, tag: int) -> np.int64:
    """An integer that sorts as the float32 with these bits does, and then against the tag."""
    ordered = bits ^ ((bits >> 31) & 0x7FFFFFFF)
    return (np.int64(ordered) << 32) - tag


@inner_kernel
def softmax(scores: Floats, allowed: Ints, best: int, temperature: float, shares: Probabilities) -> int:
    """Write the tags that have a chance, the best first, and their probabilities. Returns their number."""
    shares.tags[0] = best
    shares.probabilities[0] = total = 1.0
    n = 1
    floor = scores[best] - NEGLIGIBLE * temperature
    for k in range(len(allowed)):
        tag = allowed[k]
        if scores[np.uint32(tag)] > floor and tag != best:
            shares.tags[n] = tag
            shares.probabilities[n] = np.exp((scores[tag] - scores[best]) / temperature)
            total += shares.probabilities[n]
            n += 1
    for k in range(n):
        shares.probabilities[k] /= total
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
def offer_probabilities(ranking: Ranking, token: int, shares: Probabilities, n: int) -> None:
    """Offer the first n of these tags to a token's ranking."""
    for k in range(n):
        offer(ranking, token, shares.tags[k], shares.probabilities[k])


@inner_kernel
def offer_softmax(ranking: Ranking, token: int, scores: Floats, allowed: Ints, best: int, temperature: float) -> None:
    """As `softmax` and then `offer_probabilities`, but quicker with hundreds of tags, most of which earn no place."""
    if len(allowed) == 1:
        offer(ranking, token, best, 1.0)
        return
    tags, probabilities = ranking
    n_best = tags.shape[1]
    tags[token, 0] = best
    n_ranked = 1
    to_beat = scores[best] - NEGLIGIBLE * temperature
    for k in range(len(allowed)):
        tag = allowed[k]
        if scores[np.uint32(tag)] > to_beat and tag != best and n_best > 1:
            place = min(n_ranked, n_best - 1)
            while place > 1 and scores[tag] > scores[tags[token, place - 1]]:
                tags[token, place] = tags[token, place - 1]
                place -= 1
            tags[token, place] = tag
            n_ranked = min(n_ranked + 1, n_best)
            if n_ranked == n_best:
                to_beat = scores[tags[token, n_best - 1]]

    total = _sum_of_odds(scores, allowed, scores[best], temperature)
    for place in range(n_ranked):
        probabilities[token, place] = _odds((scores[tags[token, place]] - scores[best]) / temperature) / total


@kernel_with(fastmath={"reassoc"}, _nrt=False)  # So the sum compiles to vector instructions.
def _sum_of_odds(scores: Floats, allowed: Ints, highest: float, temperature: float) -> float:
    scale = 1 / temperature
    total = 0.0
    if len(allowed) == len(scores):  # Spares the look-ups.
        for tag in range(len(scores)):
            total += _odds((scores[tag] - highest) * scale)
    else:
        for k in range(len(allowed)):
            total += _odds((scores[np.uint32(allowed[k])] - highest) * scale)
    return total


@inner_kernel
def _odds(gap: float) -> float:
    """`exp(gap)` to twelve digits for a gap up to 0, and 0 if that is negligible. Unlike `exp`, it is no call."""
    step = max(gap, -NEGLIGIBLE) / 32
    series = 1.0
    for coefficient in _RECIPROCALS:
        series = 1 + series * (step * coefficient)
    for _ in range(5):
        series *= series
    return series if gap > -NEGLIGIBLE else 0.0
