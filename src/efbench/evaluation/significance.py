"""Confidence intervals and paired tests, by resampling sentences (Koehn 2004; Berg-Kirkpatrick et al. 2012)."""

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.evaluation.scored import Record, Scored

RESAMPLES = 10_000
CONFIDENCE = 0.95
_CELLS_AT_ONCE = 200_000


def resample(correct: Ints, totals: Ints, seed: int = 0) -> Floats:
    """Each system's accuracy in each bootstrap sample, from its correct tokens and all tokens per sentence."""
    counts, random, n = np.column_stack([totals, correct]).astype(float), np.random.default_rng(seed), len(totals)
    batches = np.array_split(np.arange(RESAMPLES), min(RESAMPLES, 1 + RESAMPLES * n // _CELLS_AT_ONCE))
    draws = (random.integers(n, size=(len(batch), n), dtype=np.uint32) for batch in batches)
    sums = np.vstack([np.array([np.bincount(row, minlength=n) for row in rows], float) @ counts for rows in draws])
    return sums[:, 1:] / sums[:, :1].clip(min=1)


def paired_p_values(samples: Floats, observed: Floats, baseline: int) -> Floats:
    """Two-sided: how often a resampled difference from the baseline strays as far as the observed one is from 0."""
    differences = observed - observed[baseline]
    strays = np.abs(samples - samples[:, [baseline]] - differences) >= np.abs(differences) - 1e-12
    return (strays.sum(axis=0) + 1) / (len(samples) + 1)


def holm(p_values: Floats) -> Floats:
    """Holm's correction for making all these comparisons at once."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected


def against_best_tagger(scored: Scored, tokens: Bools | None = None, seed: int = 0) -> list[Record]:
    """Each system's interval, and its paired test against the best tagger on these tokens (by default, all).

    The p-values are corrected for the number of systems compared.
    """
    correct, totals = scored.right_per_sentence, scored.text.lengths
    if tokens is not None:
        counted = np.column_stack([tokens, scored.right & tokens[:, None]])
        sums = np.add.reduceat(counted, scored.text.offsets[:-1], dtype=np.int64)
        correct, totals = sums[sums[:, 0] > 0, 1:], sums[sums[:, 0] > 0, 0]
    if not totals.sum():
        return []
    samples, observed = resample(correct, totals, seed), correct.sum(axis=0) / totals.sum()
    best = int(observed[: scored.n_taggers].argmax())
    p_values, others = paired_p_values(samples, observed, best), np.arange(len(observed)) != best
    p_values[others] = holm(p_values[others])
    tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    low, high = np.quantile(samples, tails, axis=0).round(6)
    gain_low, gain_high = np.quantile(samples - samples[:, [best]], tails, axis=0).round(6)
    return scored.per_system(
        low=low,
        high=high,
        baseline=scored.systems[best],
        gain=(observed - observed[best]).round(6),
        gain_low=gain_low,
        gain_high=gain_high,
        p=p_values.round(6),
    )
