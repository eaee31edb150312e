"""Choosing the sentences that are most worth annotating.

A word is worth the model's mean doubt about it, the more so the more often it occurs in the text. Each time that it
is chosen, it loses half of its worth, which keeps the choice varied. The worth of a set of sentences is then
submodular, and the lazy greedy choice of Minoux (1978) finds the best next one without looking at them all.
"""

import heapq
from collections.abc import Collection, Iterable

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
    """A model's doubt about each word, as a mean over the layers that it predicts."""
    confidence = np.mean([prediction.confidence() for prediction in predictions], axis=0)
    is_new = text.words.normalised().satisfy(lambda word: word not in vocabulary)
    return 1 - confidence + DOUBT_OF_NEW_WORDS * is_new


def distinct_sentences(text: Text) -> Ints:
    """The first of each set of equal sentences."""
    return np.sort(np.unique(text.sentence_hashes(), return_index=True)[1])


def choose_sentences(text: Text, doubt: Floats, budget: int) -> Ints:
    """Sentences of at most `budget` words in all, the most worthwhile first. A tie goes to the earlier one."""
    forms, frequencies = _forms(text)
    mean_doubt = np.bincount(forms, doubt) / frequencies
    return _greedy_choice(text, forms, mean_doubt * np.sqrt(frequencies), WORTH_LEFT, budget)


def cover_common_words(text: Text, budget: int) -> Ints:
    """Sentences of at most `budget` words in all, whose words make up as much of the text as possible.

    This is the choice without a model: a word is worth its frequency, and nothing once it has been chosen.
    """
    forms, frequencies = _forms(text)
    return _greedy_choice(text, forms, frequencies.astype(float), 0, budget)


def share_covered(text: Text, sentences: Ints) -> float:
    """The share of the text's words that also occur in these of its sentences, in any case."""
    forms, frequencies = _forms(text)
    return float(frequencies[np.unique(forms[text.tokens_of(sentences)])].sum() / text.n_tokens)


def _forms(text: Text) -> tuple[Ints, Ints]:
    """The number of each word's form in lower case, and each form's frequency."""
    _, forms, frequencies = np.unique(token_feature(text, "lower"), return_inverse=True, return_counts=True)
    return forms, frequencies


def _greedy_choice(text: Text, form_of_word: Ints, worth_of_form: Floats, worth_left: float, budget: int) -> Ints:
    """A form that a sentence repeats counts once. Each time that it is chosen, it keeps `worth_left` of its worth."""
    occurs = count_pairs(text.sentence_of_token(), form_of_word, (text.n_sentences, len(worth_of_form))) > 0
    worth = csr_array(occurs * worth_of_form)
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
        left[forms] *= worth_left
    return np.array(chosen, int)
