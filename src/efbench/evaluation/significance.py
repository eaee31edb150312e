"""Confidence intervals by resampling sentences (Koehn 2004), and each system's paired test against the best tagger."""

from itertools import combinations

import numpy as np

from efbench.arrays import Bools, Floats, Ints
from efbench.evaluation.paired import permutation_p_value
from efbench.evaluation.scored import Record, Scored

RESAMPLES = 10_000
CONFIDENCE = 0.95
MOST_SENTENCES = 15_000
JOINT_TAGS = 5_000
_CELLS_AT_ONCE = 200_000


def resample(correct: Ints, totals: Ints, seed: int = 0) -> Floats:
    """Each system's accuracy in each bootstrap sample, from its correct tokens and all tokens per sentence."""
    counts = np.column_stack([totals, correct]).astype(float)
    random = np.random.default_rng(seed)
    if len(counts) > MOST_SENTENCES:
        counts = _in_joint_tags(counts, random)
    n_sentences = len(counts)
    n_batches = min(RESAMPLES, 1 + RESAMPLES * n_sentences // _CELLS_AT_ONCE)
    batches = []
    for samples in np.array_split(np.arange(RESAMPLES), n_batches):
        drawn = random.integers(n_sentences, size=(len(samples), n_sentences), dtype=np.uint32)
        times_drawn = np.array([np.bincount(row, minlength=n_sentences) for row in drawn], float)
        batches.append(times_drawn @ counts)
    sums = np.vstack(batches)
    return sums[:, 1:] / sums[:, :1].clip(min=1)


def _in_joint_tags(counts: Floats, random: np.random.Generator) -> Floats:
    """The sums of sentences dealt out at random. Resampling these gives the same spread, within about 1%."""
    joint_tags = random.permutation(len(counts)) % JOINT_TAGS
    return np.column_stack([np.bincount(joint_tags, column) for column in counts.T])


def holm(p_values: Floats) -> Floats:
    """Holm's correction for making all these comparisons at once."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected


def against_best_tagger(scored: Scored, tokens: Bools | None = None, seed: int = 0) -> list[Record]:
    """Each system's interval, and its paired test against the best tagger on these tokens (by default, all).

    The test is the exact permutation test on sentences, with Holm's correction for the number of systems compared.
    """
    correct, totals = _per_sentence(scored, tokens)
    if not totals.sum():
        return []
    samples = resample(correct, totals, seed)
    observed = correct.sum(axis=0) / totals.sum()
    best = int(observed[: scored.n_taggers].argmax())
    others = np.arange(len(observed)) != best
    p_values = np.array([permutation_p_value(own - correct[:, best]) for own in correct.T.astype(np.int64)])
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


def all_pairs(scored: Scored) -> dict[frozenset[str], float]:
    """The same test's p-value for each pair of systems, with Holm's correction for the number of pairs."""
    correct = dict(zip(scored.systems, scored.right_per_sentence.T.astype(np.int64), strict=True))
    pairs = list(combinations(scored.systems, 2))
    p_values = np.array([permutation_p_value(correct[first] - correct[second]) for first, second in pairs])
    return dict(zip(map(frozenset, pairs), holm(p_values).tolist(), strict=True))


def _per_sentence(scored: Scored, tokens: Bools | None) -> tuple[Ints, Ints]:
    """Each system's correct tokens among these, and their number, in the sentences that have any."""
    if tokens is None:
        return scored.right_per_sentence, scored.text.lengths
    starts = scored.text.offsets[:-1]
    totals = np.add.reduceat(tokens, starts, dtype=np.int64)
    correct = np.add.reduceat(scored.right & tokens[:, None], starts, dtype=np.int64)
    return correct[totals > 0], totals[totals > 0]
