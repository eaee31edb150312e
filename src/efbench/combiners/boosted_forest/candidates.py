"""The tags worth validating for each token, and what the members say about them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.labels import NO_ANSWER
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import inner_kernel, kernel

MOST_CANDIDATES = 5
MIN_SCORE = 0.02


class Ballot(NamedTuple):
    """Tokens by members: each one's answer, and its best tags with their scores."""

    votes: Ints
    best_tags: Ints
    best_scores: Floats

    @classmethod
    def of(cls, predictions: list[Prediction], with_scores: bool) -> Ballot:
        if not with_scores:
            predictions = [Prediction(prediction.tags) for prediction in predictions]
        votes = np.column_stack([prediction.tags.ids for prediction in predictions]).astype(np.int32)
        rankings = [prediction.scored() for prediction in predictions]
        shape = (*votes.shape, max(tags.shape[1] for tags, _ in rankings))
        ballot = cls(votes, np.full(shape, NO_ANSWER, np.int32), np.zeros(shape, np.float32))
        for member, (tags, scores) in enumerate(rankings):
            ballot.best_tags[:, member, : tags.shape[1]] = tags
            ballot.best_scores[:, member, : tags.shape[1]] = scores
        return ballot

    def shortlist(self, extra: Ints, n_tags: int) -> tuple[Ints, Floats]:
        """Each token's candidates and their mean scores, best first. `extra` tags are added while there is room."""
        return _shortlist(self, np.ascontiguousarray(extra, np.int32), n_tags)

    def opinions(self, tokens: Ints, tags: Ints) -> tuple[Floats, Bools]:
        """Each member's score for these tags of these tokens, and whether it chose them."""
        return _scores_for(self, tokens, tags), self.votes[tokens] == tags[:, None]


@kernel
def _scores_for(ballot: Ballot, tokens: Ints, tags: Ints) -> Floats:
    _, n_members, width = ballot.best_tags.shape
    scores = np.zeros((len(tokens), n_members), np.float32)
    for row, token in enumerate(tokens):
        for member in range(n_members):
            for rank in range(width):
                is_tag = ballot.best_tags[token, member, rank] == tags[row]
                scores[row, member] += ballot.best_scores[token, member, rank] * np.float32(is_tag)
    return scores


@kernel
def _shortlist(ballot: Ballot, extra: Ints, n_tags: int) -> tuple[Ints, Floats]:
    n_tokens, n_members, width = ballot.best_tags.shape
    tags = np.full((n_tokens, MOST_CANDIDATES), NO_ANSWER, np.int32)
    means = np.zeros((n_tokens, MOST_CANDIDATES), np.float32)
    named = np.empty(n_members * (width + 1) + extra.shape[1], np.int32)
    sums = np.zeros(n_tags)
    for token in range(n_tokens):
        n = 0
        for member in range(n_members):
            n = _name(ballot.votes[token, member], named, n, sums)
            for rank in range(width):
                tag = ballot.best_tags[token, member, rank]
                score = ballot.best_scores[token, member, rank]
                if score >= MIN_SCORE and tag != NO_ANSWER:
                    n = _name(tag, named, n, sums)
                    sums[tag] += score
        for column in range(extra.shape[1]):
            n = _name(extra[token, column], named, n, sums)

        for place in range(min(n, MOST_CANDIDATES)):
            best = named[0]
            for k in range(n):
                if sums[named[k]] > sums[best]:
                    best = named[k]
            tags[token, place] = best
            means[token, place] = sums[best] / n_members
            sums[best] = -1.0
    return tags, means


@inner_kernel
def _name(tag: int, named: Ints, n: int, sums: Floats) -> int:
    """Add a tag to the n named so far, with a sum of 0, unless it is among them. Returns their new number."""
    if tag == NO_ANSWER:
        return n
    for k in range(n):
        if named[k] == tag:
            return n
    named[n] = tag
    sums[tag] = 0.0
    return n + 1
