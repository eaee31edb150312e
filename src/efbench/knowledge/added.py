"""A lexicon that members have not learned with."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from efbench.corpus.labels import NO_ANSWER, Labels, index_of, look_up
from efbench.knowledge.face_value import FaceValue
from efbench.knowledge.unknown_words import N_GUESSES, GoldWords, UnknownWordNetwork
from efbench.knowledge.word_list import WordList
from efbench.lexicon.lexicon import Lexicon
from efbench.predictions.prediction import Prediction


@dataclass(frozen=True, eq=False)
class AddedLexicon:
    """A lexicon that was given after training.

    It speaks only about the listed words that the gold lacks, so all other words keep their external features.
    """

    word_list: WordList
    network: UnknownWordNetwork
    face_value: FaceValue
    gold_words: dict[str, int]

    @classmethod
    def learn(cls, lexicon: Lexicon, gold: GoldWords) -> AddedLexicon:
        """Learn from the gold's words what the listed tags stand for."""
        word_list = WordList.of("added", lexicon)
        network = UnknownWordNetwork.for_new_words(gold, [word_list.describe(gold.words)], seed=0)
        return cls(word_list, network, FaceValue.of(word_list, gold), index_of(gold.words.names))

    def amend(self, guesses: Prediction | None, words: Labels) -> Prediction:
        """The guesses for each distinct word, amended by the lexicon. Without earlier ones, other words get none."""
        listed = self.word_list.lexicon.vocabulary
        headwords = (word if word in listed else word.lower() for word in words.names)
        is_new = np.fromiter((word in listed and word not in self.gold_words for word in headwords), bool)
        chosen = np.flatnonzero(is_new & (look_up(words.names, self.gold_words) == NO_ANSWER))
        new_words = Labels(np.arange(len(words.names)), words.names).take(chosen)
        own = self.network.guess(new_words, self.word_list.describe(new_words))

        tags = np.full((len(words.names), N_GUESSES), NO_ANSWER, np.int32)
        scores = np.zeros(tags.shape, np.float32)
        if guesses:
            tags[:], scores[:] = guesses.renumbered(self.network.tagset).scored()
        tags[chosen], scores[chosen] = self.face_value.mix(own, self.word_list, new_words).scored()
        return Prediction(Labels(tags[:, 0], self.network.tagset), tags, scores)
