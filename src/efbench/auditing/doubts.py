"""From the models' opinions to the values that are most likely wrong."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from efbench.arrays import Floats, Ints
from efbench.auditing.panel import Opinions
from efbench.auditing.plausibility import Rivals, plausibility
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, merge_names
from efbench.predictions.prediction import Prediction
from efbench.predictions.voting import first_mentions, pick

# No model is believed that a value is less likely than this.
LEAST_TRUST_OF_JUDGE = 0.002
LEAST_TRUST_OF_WITNESS = 0.02
WITNESS_WEIGHT = 0.125
# The score at which the confidence is a half, and the width of the curve.
MIDDLE_SCORE = 10.0
SCORE_SCALE = 4.0
SHOWN_VALUES = 4


class Doubt(NamedTuple):
    """`word` counts through the text. `trust` has the present value, the suggestion, and the likeliest others."""

    word: int
    column: str
    suggested: str
    confidence: float
    trust: dict[str, float]


def find_doubts(corpus: Corpus, column: str, opinions: Opinions) -> list[Doubt]:
    """The words for which the judges and witnesses together prefer another value."""
    names = merge_names(corpus.gold.names, *(said.tags.names for said in [*opinions.judges, *opinions.witnesses]))
    judges = [judge.renumbered(names) for judge in opinions.judges]
    witnesses = [witness.renumbered(names) for witness in opinions.witnesses]
    disputed = np.any([said.tags.ids != corpus.gold.ids for said in [*judges, *witnesses]], axis=0)
    words = np.flatnonzero(disputed & corpus.gold.present())

    # A row per disputed word: its present value, then the judges' rivals.
    values = np.column_stack([corpus.gold.ids[words], *(judge.scored()[0][words] for judge in judges)])
    values = np.where(first_mentions(values), values, NO_ANSWER)
    trusts = [_trust_in(values, judge.take(words)) for judge in judges]
    odds = np.mean([_log_odds(trust, LEAST_TRUST_OF_JUDGE) for trust in trusts], axis=0)
    for witness in witnesses:
        testimony = _log_odds(_trust_in(values, witness.take(words)), LEAST_TRUST_OF_WITNESS)
        odds += WITNESS_WEIGHT * testimony.clip(min=0)

    odds[values == NO_ANSWER] = 0
    best = odds.argmax(axis=1)
    rows = np.flatnonzero(best)
    rivals = Rivals(words[rows], pick(values, best)[rows])
    scores = pick(odds, best)[rows] + plausibility(corpus, column, rivals, judges[0].tags.ids)
    confidences = expit((scores - MIDDLE_SCORE) / SCORE_SCALE)
    mean_trust = np.mean(trusts, axis=0)

    doubts = []
    for row, confidence in zip(rows.tolist(), confidences.tolist(), strict=True):
        likeliest = np.argsort(-mean_trust[row], kind="stable")[:SHOWN_VALUES].tolist()
        shown = [0, best[row], *(place for place in likeliest if mean_trust[row, place] >= LEAST_TRUST_OF_WITNESS)]
        trust = {names[values[row, place]]: float(mean_trust[row, place]) for place in shown}
        doubts.append(Doubt(int(words[row]), column, names[values[row, best[row]]], confidence, trust))
    return doubts


def _trust_in(values: Ints, prediction: Prediction) -> Floats:
    tags, scores = prediction.scored()
    trust = np.zeros(values.shape)
    for rank in range(tags.shape[1]):
        trust += (values == tags[:, [rank]]) * scores[:, [rank]]
    return trust


def _log_odds(trust: Floats, least: float) -> Floats:
    """Of each value against the first."""
    logs = np.log(trust + least)
    return logs - logs[:, :1]
