"""From the models' opinions to the values that are most likely wrong."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from efbench.arrays import Floats, Ints
from efbench.auditing.opinions import Opinions
from efbench.auditing.plausibility import Rivals, plausibility
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, merge_names
from efbench.predictions.prediction import Prediction
from efbench.predictions.voting import first_mentions, pick

# No model is believed that a value is less likely than this.
LEAST_MAIN_PROBABILITY = 0.002
LEAST_AUXILIARY_PROBABILITY = 0.02
AUXILIARY_WEIGHT = 0.125
# The score at which the confidence is a half, and the width of the curve.
MIDDLE_SCORE = 10.0
SCORE_SCALE = 4.0
SHOWN_VALUES = 4


class Doubt(NamedTuple):
    """A value to ask about: that of word number `word`, counted through the text, in the layer `column`.

    `probabilities` has the present value, the suggestion and the likeliest others. In a dispute, `votes` has the
    value that each annotator gave.
    """

    word: int
    column: str
    suggested: str
    confidence: float
    probabilities: dict[str, float]
    votes: Mapping[str, str] = MappingProxyType({})


def find_doubts(corpus: Corpus, column: str, opinions: Opinions) -> list[Doubt]:
    """The words for which the detectors together prefer another value."""
    names = merge_names(corpus.gold.names, *(said.tags.names for said in [*opinions.main, *opinions.auxiliary]))
    main = [said.renumbered(names) for said in opinions.main]
    auxiliary = [said.renumbered(names) for said in opinions.auxiliary]
    disputed = np.any([said.tags.ids != corpus.gold.ids for said in [*main, *auxiliary]], axis=0)
    words = np.flatnonzero(disputed & corpus.gold.present())

    # A row per disputed word: its present value, then the main detectors' rivals.
    values = np.column_stack([corpus.gold.ids[words], *(said.scored()[0][words] for said in main)])
    values = np.where(first_mentions(values), values, NO_ANSWER)
    by_detector = [_probabilities_of(values, said.take(words)) for said in main]
    odds = np.mean([_log_odds(probabilities, LEAST_MAIN_PROBABILITY) for probabilities in by_detector], axis=0)
    for said in auxiliary:
        evidence = _log_odds(_probabilities_of(values, said.take(words)), LEAST_AUXILIARY_PROBABILITY)
        odds += AUXILIARY_WEIGHT * evidence.clip(min=0)

    odds[values == NO_ANSWER] = 0
    best = odds.argmax(axis=1)
    rows = np.flatnonzero(best)
    rivals = Rivals(words[rows], pick(values, best)[rows])
    scores = pick(odds, best)[rows] + plausibility(corpus, column, rivals, main[0].tags.ids)
    confidences = expit((scores - MIDDLE_SCORE) / SCORE_SCALE)
    mean = np.mean(by_detector, axis=0)

    doubts = []
    for row, confidence in zip(rows.tolist(), confidences.tolist(), strict=True):
        likeliest = np.argsort(-mean[row], kind="stable")[:SHOWN_VALUES].tolist()
        shown = [0, best[row], *(place for place in likeliest if mean[row, place] >= LEAST_AUXILIARY_PROBABILITY)]
        probabilities = {names[values[row, place]]: float(mean[row, place]) for place in shown}
        doubts.append(Doubt(int(words[row]), column, names[values[row, best[row]]], confidence, probabilities))
    return doubts


def _probabilities_of(values: Ints, prediction: Prediction) -> Floats:
    tags, scores = prediction.scored()
    probabilities = np.zeros(values.shape)
    for rank in range(tags.shape[1]):
        probabilities += (values == tags[:, [rank]]) * scores[:, [rank]]
    return probabilities


def _log_odds(probabilities: Floats, least: float) -> Floats:
    """Of each value against the first."""
    logs = np.log(probabilities + least)
    return logs - logs[:, :1]
