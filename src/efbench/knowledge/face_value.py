"""Taking a lexicon's tags at face value, where the gold has too few of its words to show what they are worth."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from efbench.corpus.labels import Labels, index_of
from efbench.features.sparse import normalise_rows, scale_rows, top_entries
from efbench.knowledge.codes import shares_of
from efbench.knowledge.unknown_words import N_GUESSES, GoldWords
from efbench.knowledge.word_list import WordList
from efbench.predictions.prediction import Prediction

MOST_WEIGHT = 0.95
LEAST_GUESS = 0.05
HALF_WEIGHT_AT = 8  # Gold words that are listed with the tag


@dataclass(frozen=True, eq=False)
class FaceValue:
    """What a lexicon's tags mean by their names alone.

    `meanings` is listed tags by gold tags. A listed tag means the gold tag of its name, or the joint tags with it.

    So a list of new words alone counts, as does a rare tag. A row sums to the weight that it has against the network.
    """

    meanings: csr_array

    @classmethod
    def of(cls, word_list: WordList, gold: GoldWords) -> FaceValue:
        """The meanings of this list's tags, each weighed by how little the gold shows of it."""
        listed_tags = word_list.lexicon.tags.names
        numbers = index_of(listed_tags)
        meanings = np.zeros((len(listed_tags), len(gold.tagset)), np.float32)
        n_words = gold.counts.sign().sum(axis=0)
        for number, tag in enumerate(gold.tagset):
            for value in numbers.keys() & tag.split("\t"):
                meanings[numbers[value], number] = n_words[number]
        times_listed = word_list.shares(gold.words).sign().sum(axis=0)
        weights = MOST_WEIGHT * HALF_WEIGHT_AT / (HALF_WEIGHT_AT + times_listed)
        return cls(scale_rows(normalise_rows(csr_array(meanings)), weights))

    def mix(self, guesses: Prediction, word_list: WordList, words: Labels) -> Prediction:
        """The guesses for these distinct words, drawn towards their listed tags."""
        listed = word_list.shares(words) @ self.meanings
        weights = listed.sum(axis=1)
        guessed = shares_of(guesses)
        # Among the listed tags, and the joint tags that one of them may mean, the guess still decides.
        likely = normalise_rows(listed * guessed + listed * LEAST_GUESS)
        mixed = scale_rows(guessed, 1 - weights) + scale_rows(likely, weights)
        tags, scores = top_entries(mixed, N_GUESSES)
        return Prediction(Labels(tags[:, 0], guesses.tags.names), tags, scores.astype(np.float32))
