"""A trigram hidden Markov model with a suffix model for unknown words."""

from dataclasses import dataclass

import numpy as np

from efbench.arrays import Floats, Ints, distinct_rows
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels
from efbench.corpus.text import Text
from efbench.features.lexicon import most_frequent_tags
from efbench.predictions.prediction import Prediction
from efbench.predictions.voting import elect, support
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.schmid.context_tree import count_trigrams
from efbench.taggers.schmid.lexicon import Lexicon
from efbench.taggers.schmid.tagger import SecondOrderModel

MIN_WORD_COUNT = 100
MIN_CONTEXT_COUNT = 5
SMOOTHING = 5.0


@dataclass(frozen=True, eq=False)
class TrigramModel(TaggerModel):
    tagset: tuple[str, ...]
    tag_of_state: Ints
    states: SecondOrderModel

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        states = self.states.predict(text, n_best)
        tags = Labels(self.tag_of_state[states.tags.ids], self.tagset)
        if not n_best:
            return Prediction(tags)
        best, scores = states.scored()
        best = np.where(best == NO_ANSWER, NO_ANSWER, self.tag_of_state[best])
        return Prediction(tags, **elect(best, support(best, scores).clip(max=1), self.tagset, n_best).arrays())


@dataclass(frozen=True)
class Trigram(Tagger):
    """After TnT (Brants 2000), with Witten-Bell smoothing and `schmid`'s lexicon and suffix tree.

    The `lexicalised` frequent words that most often depart from their usual tag get states of their own
    (Pla and Molina 2004), so that transitions can tell `that` from other conjunctions.
    """

    lexicalised: int = 60

    def _fit(self, corpus: Corpus, seed: int) -> TrigramModel:
        words = corpus.text.words.ids
        totals = np.bincount(words)
        departures = np.where(totals >= MIN_WORD_COUNT, totals - most_frequent_tags(corpus)[1] + totals // 20, 0)
        chosen = np.argsort(-departures, kind="stable")[: max(self.lexicalised, 0)]
        own_state = np.where(np.isin(words, chosen[departures[chosen] > 0]), words, -1)
        first, state = distinct_rows(np.column_stack([corpus.gold.ids, own_state]))
        refined = Corpus(corpus.text, Labels(state.astype(np.int32), tuple(map(str, range(len(first))))))
        lexicon = Lexicon.learn(refined, class_weight=0.3, suffix_length=6, suffix_gain=0.0, smoothing=2.0)
        return TrigramModel(
            corpus.gold.names, corpus.gold.ids[first], SecondOrderModel.of(refined, lexicon, *_transitions(refined))
        )


def _transitions(corpus: Corpus) -> tuple[Ints, Floats]:
    """A distribution per previous state, then one per pair of previous states that is frequent enough."""
    trigrams, counts = count_trigrams(corpus)
    n = len(corpus.gold.names) + 1

    def smoothed(contexts: Ints, n_contexts: int, kept: Ints, lower_order: Floats) -> Floats:
        table = np.zeros((n_contexts, n), np.float32)
        np.add.at(table, (contexts, trigrams[kept, 2]), counts[kept])
        prior = np.float32(SMOOTHING) * np.count_nonzero(table, axis=1, keepdims=True).clip(min=1).astype(np.float32)
        table += prior * lower_order
        return table / table.sum(axis=1, keepdims=True)

    unigram = np.bincount(trigrams[:, 2], counts, n) / counts.sum()
    bigram = smoothed(trigrams[:, 1], n, np.arange(len(counts)), unigram.astype(np.float32))
    pair = distinct_rows(trigrams[:, :2])[1]
    kept = np.flatnonzero(np.bincount(pair, counts)[pair] >= MIN_CONTEXT_COUNT)
    first, pair = distinct_rows(trigrams[kept, :2])
    before_last, last = trigrams[kept[first], :2].T
    context = np.tile(np.arange(n, dtype=np.int32), (n, 1))
    context[before_last, last] = n + np.arange(len(first))
    return context, np.vstack([bigram, smoothed(pair, len(first), kept, bigram[last])])
