"""The F1 scores of the CoNLL 2018 shared task (Zeman et al. 2018), which hold for any tokenisation of the text."""

from typing import NamedTuple

import numpy as np

from efbench.arrays import Bools, Ints
from efbench.corpus.block import Block
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.evaluation.alignment import Placed, align, distinct, shared_spans

BLANK = "_"
# The scorer looks at no other features.
UNIVERSAL_FEATURES = frozenset(
    {
        *("PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number", "Case"),
        *("Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident", "Polarity", "Person"),
        "Polite",
    }
)


class Score(NamedTuple):
    """The number of correct units, and the number of units in the gold and in the system's output."""

    correct: int
    gold: int
    system: int

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.correct / max(self.gold + self.system, 1)


def scores(gold: Block, system: Block) -> dict[str, Score]:
    """Counts for `tokens`, `sentences`, `words`, `upos`, `xpos`, `feats`, `alltags` and `lemma`, as `udeval`'s.

    A missing value equals a missing one, and any lemma is right where the gold has none. Any further layer
    of the gold is scored as `upos` is.
    """
    placed_gold = Placed.of(gold)
    placed_system = Placed.of(system)
    partners = align(placed_gold, placed_system)
    paired = np.flatnonzero(partners != NO_ANSWER)

    def agree(layer: str) -> Bools:
        expected = _compared(gold, layer)
        given = _compared(system, layer).ids_in(expected.names)
        right = expected.ids[paired] == given[partners[paired]]
        return right | expected.satisfy(BLANK.__eq__)[paired] if layer == "lemma" else right

    right = {"words": np.ones(len(paired), bool), **{layer: agree(layer) for layer in ("upos", "xpos", "feats")}}
    right["alltags"] = right["upos"] & right["xpos"] & right["feats"]
    right |= {layer: agree(layer) for layer in ("lemma", *gold.layers) if layer not in right}
    totals = len(placed_gold.words.numbers), len(placed_system.words.numbers)
    return {
        "tokens": _same_spans(placed_gold.bounds, placed_system.bounds),
        "sentences": _same_spans(placed_gold.sentence_bounds, placed_system.sentence_bounds),
        **{name: Score(int(is_right.sum()), *totals) for name, is_right in right.items()},
    }


def f1_scores(gold: Block, system: Block) -> dict[str, float]:
    """The F1 of each of the `scores`, as a fraction."""
    return {name: score.f1 for name, score in scores(gold, system).items()}


def _compared(block: Block, layer: str) -> Labels:
    """A layer's values as the scorer reads them."""
    labels = block.layer(layer).normalised()
    names = [*labels.names, BLANK]
    distinct = Labels.of(map(_universal, names) if layer == "feats" else names)
    return Labels(distinct.ids[labels.ids], distinct.names)


def _universal(features: str) -> str:
    return "|".join(sorted(pair for pair in features.split("|") if pair.partition("=")[0] in UNIVERSAL_FEATURES))


def _same_spans(gold: Ints, system: Ints) -> Score:
    gold = distinct(gold)
    system = distinct(system)
    return Score(int(shared_spans(gold, system).sum()), len(gold) - 1, len(system) - 1)
