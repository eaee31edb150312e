"""Agreement between annotators: raw agreement, Cohen's kappa (1960) and Krippendorff's alpha (1980), for categories.

Each measure follows from counts per sentence and value, so the intervals come from resampling sentences without
looking at a word again. A measure is None where it is undefined, as kappa is when all words have the same value.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csc_array

from efbench.arrays import Floats, Ints
from efbench.corpus.labels import NO_ANSWER
from efbench.predictions.voting import support

RESAMPLES = 1_000
# More sentences are dealt out at random into this many pools. Resampling those gives nearly the same spread.
MOST_POOLS = 2_000
MEASURE_NAMES = {"agreement": "Agreement", "krippendorff_alpha": "Krippendorff's alpha", "cohen_kappa": "Cohen's kappa"}
_RESAMPLES_AT_ONCE = 50
_TAILS = (0.025, 0.975)
_ROUNDING_ERROR = 1e-12


class Estimate(NamedTuple):
    """A measure as a fraction, and the bounds of its 95% interval."""

    value: float | None
    low: float | None
    high: float | None

    def spelt(self, with_interval: bool = True) -> str:
        """As in `0.912 (0.897 to 0.926)`."""
        if self.value is None:
            return "undefined"
        has_interval = with_interval and self.low is not None
        return f"{self.value:.3f}" + (f" ({self.low:.3f} to {self.high:.3f})" if has_interval else "")


@dataclass(frozen=True)
class Measures:
    """How far annotators agree on some words. Cohen's kappa exists only for two annotators.

    `words` have a value from at least two of them. For one tag, they are the words to which anyone gave that tag,
    `agreement` is how often another annotator gave it too, and the other measures take all other tags as one.
    """

    words: int
    agreement: Estimate
    krippendorff_alpha: Estimate
    cohen_kappa: Estimate | None = None

    def estimates(self) -> dict[str, Estimate]:
        """The measures that exist, by name."""
        found = {"agreement": self.agreement, "krippendorff_alpha": self.krippendorff_alpha}
        return found | {"cohen_kappa": self.cohen_kappa} if self.cohen_kappa else found

    def summary(self) -> dict[str, Any]:
        """The same as plain data."""
        estimates = self.estimates()
        return {
            "words": self.words,
            **{name: estimate.value for name, estimate in estimates.items()},
            "intervals": {name: [estimate.low, estimate.high] for name, estimate in estimates.items()},
        }

    def record(self) -> dict[str, Any]:
        """The same as one flat row."""
        row: dict[str, Any] = {"words": self.words}
        for name, estimate in self.estimates().items():
            row |= dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))
        return row


@dataclass(frozen=True)
class LayerAgreement:
    """The agreement in one layer: of all annotators, of each pair of them, and on each tag, the commonest first."""

    overall: Measures
    pairs: Mapping[tuple[str, str], Measures]
    tags: Mapping[str, Measures]

    def summary(self) -> dict[str, Any]:
        """The same as plain data."""
        return {
            **self.overall.summary(),
            "pairs": [
                {"first": first, "second": second, **own.summary()} for (first, second), own in self.pairs.items()
            ],
            "tags": {tag: own.summary() for tag, own in self.tags.items()},
        }


class _Counts(NamedTuple):
    """Each is a matrix with a column per value, and a row per sentence or per resample.

    Unless there are to be figures per tag, the last three have one column for all values.

    A rating is one annotator's value for one word. `coinciding` is the diagonal of Krippendorff's coincidence
    matrix, in which each rating weighs the same. `pairs` and `equal_pairs` count ordered pairs of ratings instead.
    """

    ratings: Any
    first_ratings: Any
    coinciding: Any
    pairs: Any
    equal_pairs: Any

    @classmethod
    def per_sentence(cls, values: Ints, sentences: Ints, n_values: int, per_tag: bool) -> _Counts:
        given = values != NO_ANSWER
        words, annotators = np.nonzero(given)
        others = (given.sum(axis=1) - 1)[words]
        equal = support(values)[given] - 1

        def summed(weights: Floats, by_value: bool = True) -> csc_array:
            cells = sentences[words], values[given] * by_value
            return csc_array((weights.astype(float), cells), shape=(sentences.max() + 1, n_values if by_value else 1))

        of_pairs = (summed(weights, per_tag) for weights in (equal / others, others, equal))
        return cls(summed(np.ones(len(words))), summed(annotators == 0), *of_pairs)

    def weighted(self, weights: Floats) -> _Counts:
        """The sums over the sentences, for each row of weights."""
        return _Counts(*(weights @ counts for counts in self))


def measure(
    values: Ints, names: Sequence[str], sentences: Ints, *, per_tag: bool = True, seed: int = 0
) -> tuple[Measures, dict[str, Measures]]:
    """The agreement over all values, and on each tag.

    `values` has a row per word and a column per annotator, with `NO_ANSWER` where one gave no value. `sentences`
    numbers each word's sentence. Raw agreement is the share of all pairs of ratings of a word that are equal.
    """
    rated = (values != NO_ANSWER).sum(axis=1) > 1
    values = values[rated]
    of_two = values.shape[1] == 2
    if not len(values):
        unknown = Estimate(None, None, None)
        return Measures(0, unknown, unknown, unknown if of_two else None), {}
    random = np.random.default_rng(seed)
    sentences = np.unique(sentences[rated], return_inverse=True)[1]
    sentences = random.permutation(sentences.max() + 1)[sentences] % MOST_POOLS
    n_sentences = int(sentences.max()) + 1
    counts = _Counts.per_sentence(values, sentences, len(names), per_tag)

    def measures_under(weights: Floats) -> Floats:
        """By row of weights and by measure: the figure over all values, then that of each tag."""
        sums = counts.weighted(weights)
        with np.errstate(divide="ignore", invalid="ignore"):
            found = np.concatenate([_overall(sums), *([_per_tag(sums)] if per_tag else [])], axis=2)
        return np.where(np.isfinite(found), found, np.nan)[:, : 2 + of_two]

    observed = measures_under(np.ones((1, n_sentences)))[0]
    bounds = np.full((2, *observed.shape), np.nan)
    if n_sentences > 1:
        batches = (_times_drawn(n_sentences, random) for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE))
        resampled = np.concatenate([measures_under(weights) for weights in batches])
        defined = ~np.isnan(resampled).all(axis=0)
        bounds[:, defined] = np.nanquantile(resampled[:, defined], _TAILS, axis=0)

    def measures_of(column: int, n_words: int) -> Measures:
        figures = np.column_stack([observed[:, column], *bounds[:, :, column]]).tolist()
        return Measures(n_words, *(Estimate(*(None if np.isnan(x) else x for x in row)) for row in figures))

    tags = _words_per_tag(values) if per_tag else {}
    return measures_of(0, len(values)), {names[tag]: measures_of(tag + 1, n_words) for tag, n_words in tags.items()}


def _times_drawn(n_sentences: int, random: np.random.Generator) -> Floats:
    """For each of some resamples, how often it holds each sentence."""
    drawn = random.integers(n_sentences, size=(_RESAMPLES_AT_ONCE, n_sentences))
    return np.array([np.bincount(row, minlength=n_sentences) for row in drawn], float)


def _words_per_tag(values: Ints) -> Mapping[int, int]:
    """The commonest first."""
    ordered = np.sort(values, axis=1)
    distinct = ordered[np.diff(ordered, axis=1, prepend=NO_ANSWER) != 0]
    counts = np.bincount(distinct)
    return {tag: int(counts[tag]) for tag in np.argsort(-counts, kind="stable").tolist() if counts[tag]}


def _overall(sums: _Counts) -> Floats:
    def total(counts: Floats) -> Floats:
        return counts.sum(axis=1, keepdims=True)

    n = total(sums.ratings)
    agreement = total(sums.equal_pairs) / total(sums.pairs)
    alpha = 1 - (n - 1) * (n - total(sums.coinciding)) / (n**2 - total(sums.ratings**2))
    by_chance = total(sums.first_ratings * (sums.ratings - sums.first_ratings)) / (n / 2) ** 2
    return np.stack([agreement, alpha, _kappa(agreement, by_chance)], axis=1)


def _per_tag(sums: _Counts) -> Floats:
    n = sums.ratings.sum(axis=1, keepdims=True)
    disputed = sums.ratings - sums.coinciding
    alpha = 1 - (n - 1) * disputed / (sums.ratings * (n - sums.ratings))
    n_words = n / 2
    first = sums.first_ratings / n_words
    second = sums.ratings / n_words - first
    by_chance = first * second + (1 - first) * (1 - second)
    return np.stack([sums.equal_pairs / sums.pairs, alpha, _kappa(1 - disputed / n_words, by_chance)], axis=1)


def _kappa(agreement: Floats, by_chance: Floats) -> Floats:
    return np.where(by_chance < 1 - _ROUNDING_ERROR, (agreement - by_chance) / (1 - by_chance), np.nan)
