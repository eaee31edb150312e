"""The tags worth validating for each token, and what the members say about them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.labels import NO_ANSWER
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import kernel

MOST_CANDIDATES = 5
MIN_SCORE = 0.02


@dataclass(frozen=True, eq=False)
class Ballot:
    """Tokens by members: each one's answer, and its best tags with their scores."""

    votes: Ints
    best_tags: Ints
    best_scores: Floats

    @classmethod
    def of(cls, predictions: list[Prediction], with_scores: bool) -> Ballot:
        rankings = [(p if with_scores else Prediction(p.tags)).scored() for p in predictions]
        shape = len(predictions[0].tags), len(predictions), max(tags.shape[1] for tags, _ in rankings)
        best_tags, best_scores = np.full(shape, NO_ANSWER, np.int32), np.zeros(shape, np.float32)
        for member, (tags, scores) in enumerate(rankings):
            best_tags[:, member, : tags.shape[1]], best_scores[:, member, : tags.shape[1]] = tags, scores
        return cls(np.column_stack([p.tags.ids for p in predictions]).astype(np.int32), best_tags, best_scores)

    def shortlist(self, extra: Ints) -> tuple[Ints, Floats]:
        """Each token's candidates and their mean scores, best first. `extra` tags are added while there is room."""
        return _shortlist(self.votes, self.best_tags, self.best_scores, np.ascontiguousarray(extra, np.int32))

    def opinions(self, tokens: Ints, tags: Ints) -> tuple[Floats, Bools]:
        """Each member's score for these tags of these tokens, and whether it chose them."""
        scores = (self.best_scores[tokens] * (self.best_tags[tokens] == tags[:, None, None])).sum(axis=2)
        return scores, self.votes[tokens] == tags[:, None]


@kernel
def _shortlist(votes: Ints, best_tags: Ints, best_scores: Floats, extra: Ints) -> tuple[Ints, Floats]:
    n_tokens, n_members, width = best_tags.shape
    tags = np.full((n_tokens, MOST_CANDIDATES), NO_ANSWER, np.int32)
    means = np.zeros((n_tokens, MOST_CANDIDATES), np.float32)
    n_tags = max(votes.max(), best_tags.max(), extra.max()) + 1 if n_tokens else 0
    sums, wanted = np.zeros(n_tags), np.empty(n_members * (width + 1) + extra.shape[1], np.int32)
    listed = np.full(n_tags, -1)
    for i in range(n_tokens):
        n = 0
        for k in range(len(wanted)):
            member, rank = divmod(k, width + 1)
            if member >= n_members:
                tag = extra[i, k - n_members * (width + 1)]
            elif rank == 0:
                tag = votes[i, member]
            else:
                tag = best_tags[i, member, rank - 1] if best_scores[i, member, rank - 1] >= MIN_SCORE else NO_ANSWER
            if tag != NO_ANSWER:
                if listed[tag] != i:
                    listed[tag], sums[tag], wanted[n], n = i, 0.0, tag, n + 1
                if member < n_members and rank:
                    sums[tag] += best_scores[i, member, rank - 1]
        for place in range(min(n, MOST_CANDIDATES)):
            best = 0
            for k in range(n):
                if sums[wanted[k]] > sums[wanted[best]]:
                    best = k
            tags[i, place], means[i, place] = wanted[best], sums[wanted[best]] / n_members
            sums[wanted[best]] = -1.0
    return tags, means
