"""How well a system's confidence tells right answers from wrong ones (Steding 2017, 6.3)."""

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.labels import NO_ANSWER
from efbench.evaluation.scored import Record
from efbench.predictions.prediction import Prediction

CONFIDENCE_BINS = 20
TARGET_ACCURACIES = (0.98, 0.99, 0.995, 0.998, 0.999)


def calibration(confidence: Floats, right: Bools) -> list[Record]:
    """Tokens, summed confidence and hits in equally wide bins of confidence."""
    bins = np.minimum(confidence * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
    tokens = np.bincount(bins)
    summed = np.bincount(bins, confidence)
    hits = np.bincount(bins, right)
    return [
        {"bin": int(b), "tokens": int(tokens[b]), "trust": round(float(summed[b]), 3), "correct": int(hits[b])}
        for b in np.flatnonzero(tokens)
    ]


def coverage(confidence: Floats, right: Bools) -> list[Record]:
    """The largest share of tokens above some threshold of confidence that is tagged with each target accuracy."""
    _, level = np.unique(-confidence, return_inverse=True)
    accepted = np.cumsum(np.bincount(level))
    hits = np.cumsum(np.bincount(level, right))
    return [
        {"target": target, "coverage": round(accepted[hits >= target * accepted].max(initial=0) / len(confidence), 6)}
        for target in TARGET_ACCURACIES
    ]


def n_best_hits(prediction: Prediction, gold: Ints) -> list[Record]:
    """For each n, how often the n best tags include the gold's."""
    found = np.cumsum((prediction.scored()[0] == gold[:, None]).sum(axis=0)).tolist()
    return [{"n": n, "tokens": len(gold), "correct": hits} for n, hits in enumerate(found, 1)]


def level1_outputs(prediction: Prediction, gold: Ints) -> tuple[Floats, Bools]:
    """The trust and correctness of every answer of an ensemble's members, and of its own suggestions."""
    assert prediction.member_tags is not None
    assert prediction.member_trust is not None
    best, scores = prediction.scored()
    tags = np.hstack([prediction.member_tags, np.where(_is_own(prediction), best, NO_ANSWER)])
    trust = np.hstack([prediction.member_trust, scores])
    return trust[tags != NO_ANSWER], (tags == gold[:, None])[tags != NO_ANSWER]


def trust_patterns(prediction: Prediction, gold: Ints) -> list[Record]:
    """Table 6.12, where c and w are the highest trust in a right and in a wrong member."""
    assert prediction.member_tags is not None
    assert prediction.member_trust is not None
    right = prediction.member_tags == gold[:, None]
    c = np.where(right, prediction.member_trust, -1).max(axis=1)
    w = np.where(~right, prediction.member_trust, -1).max(axis=1)
    everything = np.ones(len(gold), bool)
    none_right = ~right.any(axis=1)
    mixed = ~none_right & ~right.all(axis=1)
    changed = _is_own(prediction)[:, 0]
    cases = {
        "no_wrong": (right.all(axis=1), everything),
        "c_above_w": (mixed & (c > w), everything),
        "c_equals_w": (mixed & (c == w), everything),
        "c_below_w": (mixed & (c < w), everything),
        "no_correct": (none_right, everything),
        "vote_correct": (prediction.tags.ids == gold, mixed),
        "changed_rightly": (changed, none_right),
        "changed_wrongly": (changed, ~none_right),
    }
    return [
        {"case": case, "count": int(np.sum(holds & given)), "tokens": int(given.sum())}
        for case, (holds, given) in cases.items()
    ]


def _is_own(prediction: Prediction) -> Bools:
    """Which of the best tags no member proposed."""
    assert prediction.member_tags is not None
    best = prediction.scored()[0]
    unproposed = np.column_stack([(prediction.member_tags != tags[:, None]).all(axis=1) for tags in best.T])
    return unproposed & (best != NO_ANSWER)
