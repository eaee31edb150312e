"""How accurate a model expects to be on a text that has no gold tags."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from efbench.display import html_table
from efbench.predictions.prediction import Prediction

K = TypeVar("K")

# Confidence is calibrated on text like the corpus. In other text, known words also have uses that the corpus lacks,
# and the model is sure of itself there. This is what that costs at most, as measured across treebanks.
UNNOTICED_ERRORS = 0.025
# The reranker weighs evidence that the taggers lack. Without it, a model doubts too little by about this factor.
WITHOUT_RERANKER = 1.1
CLEARLY_WORSE = 0.05  # A text stands out if its expected accuracy is this far below the usual, beyond chance.
_STANDARD_ERRORS = 3


@dataclass(frozen=True, repr=False)
class Estimate:
    """The accuracy that a model expects on a text, and the text's share of unknown words.

    It holds sums, so `a + b` is the estimate for two texts together. `doubt` has each layer's summed probability
    that a word's value is wrong; a model whose scores are no probabilities has none.
    """

    n_words: float
    n_unknown: float
    doubt: Mapping[str, float]
    corpus_unknown_share: float | None = None

    @property
    def accuracy(self) -> dict[str, float]:
        """Each layer's expected share of right values: the mean confidence, less a margin for unfamiliar text."""
        margin = UNNOTICED_ERRORS * self._unfamiliarity()
        return {layer: max(1 - doubt / self.n_words - margin, 0) for layer, doubt in self.doubt.items() if self.n_words}

    @property
    def unknown_share(self) -> float:
        """The share of the words that the training corpus lacks."""
        return self.n_unknown / self.n_words if self.n_words else 0.0

    def _unfamiliarity(self) -> float:
        """The part of the text's unknown words that text like the corpus would not have."""
        if self.corpus_unknown_share is None or self.unknown_share <= self.corpus_unknown_share:
            return 0.0
        return 1 - self.corpus_unknown_share / self.unknown_share

    def __add__(self, other: Estimate) -> Estimate:
        doubt = {layer: self.doubt.get(layer, 0) + other.doubt.get(layer, 0) for layer in {**self.doubt, **other.doubt}}
        return replace(
            self, n_words=self.n_words + other.n_words, n_unknown=self.n_unknown + other.n_unknown, doubt=doubt
        )

    def __radd__(self, other: int) -> Estimate:
        return self if other == 0 else NotImplemented  # `sum` starts from 0.

    def scaled(self, factor: float) -> Estimate:
        """The estimate for a text of which this one's was a sample, with `factor` times as many words."""
        doubt = {layer: factor * own for layer, own in self.doubt.items()}
        return replace(self, n_words=factor * self.n_words, n_unknown=factor * self.n_unknown, doubt=doubt)

    def __str__(self) -> str:
        if not self.n_words:
            return "Expected accuracy: there are no words."
        figures = ", ".join(f"{layer} {share:.1%}" for layer, share in self.accuracy.items())
        unknown = f"{self.unknown_share:.1%}"
        if self.corpus_unknown_share is not None:
            unknown += f" ({self.corpus_unknown_share:.1%} in text like the training corpus)"
        return f"Expected accuracy: {figures or 'this model cannot tell'}. Unknown words: {unknown}."

    def __repr__(self) -> str:
        return f"<{self}>"

    def _repr_html_(self) -> str:
        rows = [(layer, f"{share:.1%}") for layer, share in self.accuracy.items()]
        rows.append(("Unknown words", f"{self.unknown_share:.1%}"))
        if self.corpus_unknown_share is not None:
            rows.append(("Unknown words in text like the training corpus", f"{self.corpus_unknown_share:.1%}"))
        return html_table("Expected accuracy", rows)


def summed_doubt(prediction: Prediction) -> float:
    """How many of the values are expected to be wrong. A word without a value is not counted as wrong."""
    confidence = prediction.scored()[1][:, 0]
    return float((1 - confidence[prediction.tags.present()]).sum(dtype=float))


def standing_out(estimates: Mapping[K, Estimate]) -> list[K]:
    """The texts that a model expects to do clearly worse on than on the others, the worst first.

    Each is compared with the median of the others, by its first layer or else by its share of known words.
    `n_words` must be the number of words that were looked at, since a short text may differ by chance.
    """
    names = [name for name, estimate in estimates.items() if estimate.n_words]
    if len(names) < 2:
        return []
    shares = np.array([_main_share(estimates[name]) for name in names])
    sizes = np.array([estimates[name].n_words for name in names])
    # Only a text in the lower half can stand out, and the median of its others is this one.
    usual = np.sort(shares)[len(shares) // 2]
    by_chance = _STANDARD_ERRORS * np.sqrt(usual * (1 - usual) / sizes)
    is_worse = usual - shares > CLEARLY_WORSE + by_chance
    return [names[place] for place in np.argsort(shares, kind="stable") if is_worse[place]]


def _main_share(estimate: Estimate) -> float:
    return next(iter(estimate.accuracy.values()), 1 - estimate.unknown_share)
