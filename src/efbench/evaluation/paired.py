"""Exact paired tests between any two systems, from their errors per sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from efbench.arrays import Ints

NEGLIGIBLE = 1e-10


class SentenceErrors(NamedTuple):
    """A system's errors in each test sentence. Equal sentences have the same key."""

    keys: Ints
    errors: Ints


def pooled_differences(first: Sequence[SentenceErrors], second: Sequence[SentenceErrors]) -> Ints:
    """Per distinct sentence, summed over the runs: a sentence that is tested again is no new evidence."""
    keys = np.concatenate([run.keys for run in first])
    differences = np.concatenate([a.errors - b.errors for a, b in zip(first, second, strict=True)])
    differing = differences != 0
    _, sentence = np.unique(keys[differing], return_inverse=True)
    return np.bincount(sentence, differences[differing]).astype(np.int64)


def permutation_p_value(differences: Ints) -> float:
    """The share of all ways of swapping the two systems' sentences that give so large a difference; two-sided.

    The distribution of the sum is a convolution, so no sampling is needed (Zmigrod, Vieira and Cotterell 2022).
    """
    observed = abs(int(differences.sum()))
    if not observed:
        return 1.0
    hoeffding_bound = 2 * np.exp(-(observed**2) / (2 * np.square(differences).sum()))
    if hoeffding_bound < NEGLIGIBLE:
        return float(hoeffding_bound)

    sizes, counts = np.unique(np.abs(differences), return_counts=True)
    total = int(sizes @ counts)
    angles = 2 * np.pi * np.fft.rfftfreq(total + 1)
    spectrum = np.exp(-0.5j * total * angles)
    for size, count in zip(sizes.tolist(), counts.tolist(), strict=True):
        spectrum *= np.cos(size * angles / 2) ** count
    probabilities = np.fft.irfft(spectrum, total + 1)
    sums = 2 * np.arange(total + 1) - total
    return float(np.clip(probabilities[np.abs(sums) >= observed].sum(), NEGLIGIBLE, 1))
