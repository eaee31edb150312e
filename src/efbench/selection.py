"""Choosing the sentences that are most worth annotating.

A word is worth the model's mean doubt about it, the more so the more often it occurs in the text. Each time that it
is chosen, it loses half of its worth, which keeps the choice varied. The worth of a set of sentences is then
submodular, and the lazy greedy choice of Minoux (1978) finds the best next one without looking at them all.
"""

import heapq
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from efbench.arrays import Floats, Ints
from efbench.corpus.text import Text
from efbench.features.sparse import count_pairs
from efbench.features.word_features import token_feature
from efbench.predictions.prediction import Prediction

DOUBT_OF_NEW_WORDS = 0.2  # Added to the model's own: a new word teaches something even if it is guessed right.
WORTH_LEFT = 0.5
# In words. Without it, the choice would be headings and fragments, which teach little about running text.
COST_OF_SENTENCE = 3


def doubt_in(text: Text, predictions: Iterable[Prediction], vocabulary: Collection[str]) -> Floats:
    """For each word, over the layers that a model predicts."""
    trust = np.mean([prediction.confidence() for prediction in predictions], axis=0)
    is_new = text.words.normalised().satisfy(lambda word: word not in vocabulary)
    return 1 - trust + DOUBT_OF_NEW_WORDS * is_new


def new_sentences(hashes: Sequence[str], seen: Collection[str]) -> Ints:
    """The first of each set of equal sentences, unless it was seen before."""
    first: dict[str, int] = {}
    for sentence, checksum in enumerate(hashes):
        first.setdefault(checksum, sentence)
    return np.array([sentence for checksum, sentence in first.items() if checksum not in seen], int)


def choose_sentences(text: Text, doubt: Floats, budget: int) -> Ints:
    """Sentences of at most `budget` words in all, the most worthwhile first. A tie goes to the earlier one."""
    worth = _worth_of_forms(text, doubt)
    lengths = text.lengths.tolist()
    costs = text.lengths + COST_OF_SENTENCE
    left = np.ones(worth.shape[1])
    queue = list(zip((-worth.sum(axis=1) / costs).tolist(), range(text.n_sentences), strict=True))
    heapq.heapify(queue)
    chosen = []
    while queue and budget:
        _, sentence = heapq.heappop(queue)
        if lengths[sentence] > budget:
            continue
        entries = slice(worth.indptr[sentence], worth.indptr[sentence + 1])
        forms = worth.indices[entries]
        current = (-float(worth.data[entries] @ left[forms]) / costs[sentence], sentence)
        if queue and current > queue[0]:
            heapq.heappush(queue, current)
            continue
        chosen.append(sentence)
        budget -= lengths[sentence]
        left[forms] *= WORTH_LEFT
    return np.array(chosen, int)


def _worth_of_forms(text: Text, doubt: Floats) -> csr_array:
    """Sentences by forms. A form that a sentence repeats counts once."""
    _, forms, frequencies = np.unique(token_feature(text, "lower"), return_inverse=True, return_counts=True)
    mean_doubt = np.bincount(forms, doubt) / frequencies
    occurs = count_pairs(text.sentence_of_token(), forms, (text.n_sentences, len(frequencies))) > 0
    return csr_array(occurs * (mean_doubt * np.sqrt(frequencies)))
