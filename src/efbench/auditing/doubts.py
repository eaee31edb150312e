"""From the models' opinions to the values that are most likely wrong.

The log odds of a rival against the present value alone would put the hard cases first, not the errors. So they are
lowered where the models often confuse the two values, where the corpus never gives the word the rival, and where
the word's document gives it the present value again and again.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from efbench.arrays import Floats, Ints, distinct_rows, find_rows
from efbench.auditing.panel import LEMMA, Opinions
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, merge_names
from efbench.features.traits import trait
from efbench.predictions.prediction import Prediction
from efbench.predictions.voting import first_mentions, pick

# No model is believed that a value is less likely than this.
LEAST_TRUST_OF_JUDGE = 0.002
LEAST_TRUST_OF_WITNESS = 0.02
# In log odds.
WITNESS_WEIGHT = 0.125
CONFUSION_WEIGHT = 0.6
UNATTESTED_COST = 2.0
HABIT_WEIGHT = 0.75
LEMMA_WEIGHT = 0.5
LEMMA_PRIOR = 2.0  # About what the confusion adds in the other layers.
# Each value counts as if it had these further words, of which one was taken for the rival.
ASSUMED_WORDS = 20
# The score at which the confidence is a half, and the width of the curve.
MIDDLE_SCORE = 6.0
SCORE_SCALE = 2.0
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
    prior = _prior(corpus, column, judges[0].tags.ids, words[rows], pick(values, best)[rows])
    confidences = expit((pick(odds, best)[rows] + prior - MIDDLE_SCORE) / SCORE_SCALE)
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


def _prior(corpus: Corpus, column: str, guesses: Ints, words: Ints, rivals: Ints) -> Floats:
    """What speaks for each of these words having the rival value, apart from its context."""
    text = corpus.text
    gold = corpus.gold.ids
    forms = np.unique(trait(text, "lower"), return_inverse=True)[1]
    groups = text.first_equal() if text.groups is None else text.groups
    documents = np.repeat(groups, text.lengths)
    # A sentence that is repeated says nothing new.
    counted = text.tokens_of(np.unique(text.first_equal(corpus.gold)))

    def count(columns: list[Ints], wanted: list[Ints]) -> Ints:
        rows = np.column_stack(columns)[counted]
        first, inverse = distinct_rows(rows)
        return np.append(np.bincount(inverse), 0)[find_rows(np.column_stack(wanted), rows[first])]

    present = gold[words]
    attested = count([forms, gold], [forms[words], rivals])
    habit = count([documents, forms, gold], [documents[words], forms[words], present]).clip(min=1)
    prior = -UNATTESTED_COST / (1 + attested) - HABIT_WEIGHT * np.log(habit)
    n_present = count([gold], [present])
    if column == LEMMA:
        # A common lemma that does not look like its word is mostly right, and the word irregular or misspelt.
        rarity = np.log((count([gold], [rivals]) + 1) / (n_present + 1)).clip(max=0)
        return prior + LEMMA_PRIOR + LEMMA_WEIGHT * rarity
    confusion = (count([gold, guesses], [present, rivals]) + 1) / (n_present + ASSUMED_WORDS)
    return prior - CONFUSION_WEIGHT * np.log(confusion)
