"""Adding up the systems' votes for each token."""

from collections.abc import Sequence

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.labels import NO_ANSWER, Labels, merge_names
from efbench.predictions.prediction import Prediction


def support(votes: Ints, weights: Floats | None = None) -> Floats:
    """For each cell of a tokens-by-voters matrix, the weight of all votes in its row for the same tag."""
    weights = np.broadcast_to(np.float32(1) if weights is None else weights, votes.shape)
    totals = np.zeros(votes.shape, weights.dtype)
    for voter in range(votes.shape[1]):
        totals += (votes == votes[:, voter, None]) * weights[:, voter, None]
    return totals


def majority(votes: Ints) -> Ints:
    """Each row's most frequent tag; a tie goes to the earlier voter, and no answer abstains."""
    return pick(votes, np.where(votes == NO_ANSWER, 0, support(votes)).argmax(axis=1))


def first_mentions(tags: Ints) -> Bools:
    """Which cells hold a tag that no cell before them in their row holds."""
    first = tags != NO_ANSWER
    for k in range(1, tags.shape[1]):
        first[:, k] &= (tags[:, :k] != tags[:, k, None]).all(axis=1)
    return first


def pick(matrix: Ints, columns: Ints) -> Ints:
    """From each row of the matrix, the value in that row's column."""
    return matrix[np.arange(len(matrix)), columns]


def elect(
    candidates: Ints, scores: Floats, tagset: tuple[str, ...], n_best: int, tie_costs: Floats | None = None
) -> Prediction:
    """Each row's candidate with the highest score, and the n best distinct ones.

    A tie goes to the lower tie cost, then to the earlier column. No answer wins only where it stands alone.
    """
    if not n_best and tie_costs is None:  # Nothing needs sorting.
        first_best = np.where(candidates == NO_ANSWER, -np.inf, scores).argmax(axis=1)
        return Prediction(Labels(pick(candidates, first_best).astype(np.int32), tagset))
    keys = [-scores, candidates == NO_ANSWER]
    order = np.lexsort(keys if tie_costs is None else [tie_costs, *keys])
    tags = np.take_along_axis(candidates, order, 1)
    scores = np.take_along_axis(scores, order, 1)
    winners = Labels(tags[:, 0].astype(np.int32), tagset)
    if not n_best:
        return Prediction(winners)
    best_tags = np.full((len(tags), n_best), NO_ANSWER, np.int32)
    best_scores = np.zeros(best_tags.shape, np.float32)
    filled = np.zeros(len(tags), np.int64)
    for k, new in enumerate(first_mentions(tags).T):
        rows = np.flatnonzero(new & (filled < n_best))
        best_tags[rows, filled[rows]] = tags[rows, k]
        best_scores[rows, filled[rows]] = scores[rows, k]
        filled[rows] += 1
    return Prediction(winners, best_tags, best_scores)


def candidate_scores(predictions: Sequence[Prediction]) -> tuple[Ints, Floats, tuple[str, ...]]:
    """All systems' best tags side by side; each system's score for each of them; and the tagset."""
    tagset = merge_names(*(prediction.tags.names for prediction in predictions))
    rankings = [prediction.renumbered(tagset).scored() for prediction in predictions]
    candidates = np.hstack([tags for tags, _ in rankings])
    scores = np.zeros((len(rankings), *candidates.shape), np.float32)
    for system, (tags, own_scores) in enumerate(rankings):
        for rank in range(tags.shape[1]):
            scores[system] += (candidates == tags[:, [rank]]) * own_scores[:, [rank]]
    return candidates, scores, tagset
