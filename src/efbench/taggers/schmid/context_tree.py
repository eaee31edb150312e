"""P(tag | two previous tags) from a binary decision tree (Schmid 1994)."""

import numpy as np

from efbench.arrays import Floats, Ints, distinct_rows
from efbench.corpus.corpus import Corpus
from efbench.runtime.compiled import kernel

PREDICTED = 2


def count_trigrams(corpus: Corpus) -> tuple[Ints, Ints]:
    """Distinct tag trigrams and their counts. One extra tag stands before and after each sentence."""
    text = corpus.text
    tags = corpus.gold.ids
    outside = len(corpus.gold.names)
    inner = np.column_stack([text.neighbours(tags, -2, outside), text.neighbours(tags, -1, outside), tags])
    final = np.column_stack([inner[text.offsets[1:] - 1, 1:], np.full(text.n_sentences, outside, np.int32)])
    trigrams = np.concatenate([inner, final])
    first, inverse = distinct_rows(trigrams)
    return trigrams[first], np.bincount(inverse)


def grow_context_tree(corpus: Corpus, min_gain: float, smoothing: float) -> tuple[Ints, Floats]:
    """The leaf of each pair of previous tags, and each leaf's distribution over the next tag.

    A node asks "is the tag at -1 (or -2) t?", unless its gain in bits times its frequency is below
    `min_gain`. Each node's counts are smoothed towards its parent's distribution.
    """
    trigrams, counts = count_trigrams(corpus)
    n = len(corpus.gold.names) + 1
    leaf_of_context = np.empty((n, n), np.int32)
    leaves = list[Floats]()
    scratch = np.zeros((n, n), np.int64)
    pending = [(trigrams, counts, np.ones((2, n), bool), np.full(n, 1 / n))]
    while pending:
        trigrams, counts, covered, inherited = pending.pop()
        totals = np.bincount(trigrams[:, PREDICTED], counts, n)
        prior = smoothing * np.count_nonzero(totals)
        distribution = (totals + prior * inherited) / (totals.sum() + prior)
        gain, position, tag = _best_question(trigrams, counts, totals, scratch)
        if gain < min_gain:
            leaf_of_context[np.ix_(*covered)] = len(leaves)
            leaves.append(distribution)
            continue
        for answer in (True, False):
            rows = (trigrams[:, position] == tag) == answer
            narrowed = covered.copy()
            narrowed[position] &= (np.arange(n) == tag) == answer
            pending.append((trigrams[rows], counts[rows], narrowed, distribution))
    return leaf_of_context, np.array(leaves)


@kernel
def _bits(count: float) -> float:
    return count * np.log2(count) if count > 0 else 0.0


@kernel
def _best_question(trigrams: Ints, counts: Ints, totals: Floats, joint: Ints) -> tuple[float, int, int]:
    """The highest frequency-weighted gain, and its position and tag. `joint` comes and goes all zeros."""
    total = totals.sum()
    best_gain = 0.0
    best_position = 0
    best_tag = 0
    for position in range(PREDICTED - 1, -1, -1):
        sizes = np.zeros(len(totals))
        gains = np.zeros(len(totals))
        for row in range(len(counts)):
            joint[trigrams[row, position], trigrams[row, PREDICTED]] += counts[row]
        for row in range(len(counts)):
            asked = trigrams[row, position]
            predicted = trigrams[row, PREDICTED]
            yes = joint[asked, predicted]
            if yes:
                gains[asked] += _bits(float(yes)) + _bits(totals[predicted] - yes) - _bits(totals[predicted])
                sizes[asked] += yes
                joint[asked, predicted] = 0
        for tag in range(len(totals)):
            if 0 < sizes[tag] < total:
                gain = gains[tag] + _bits(total) - _bits(sizes[tag]) - _bits(total - sizes[tag])
                if gain > best_gain:
                    best_gain = gain
                    best_position = position
                    best_tag = tag
    return best_gain, best_position, best_tag
