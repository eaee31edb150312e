"""A trigram hidden Markov model with a suffix model for unknown words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from efbench.arrays import Floats, Ints, distinct_rows
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import NO_ANSWER, Labels, look_up
from efbench.corpus.text import Text
from efbench.features.external import external_features_of
from efbench.features.guesses import Guesses
from efbench.features.lexicon import most_frequent_tags
from efbench.features.sparse import Packed
from efbench.features.unknown_words import UnknownWordModel
from efbench.predictions.allowed import Allowed
from efbench.predictions.blanks import learnable
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.taggers.contract import GuidedModel, Tagger
from efbench.taggers.kernels.lattice import Lattice, lattice_of, n_candidates
from efbench.taggers.kernels.ranking import Ranking, empty_ranking, offer, ranked
from efbench.taggers.kernels.trigram_lattice import Trigrams
from efbench.taggers.schmid.context_tree import count_trigrams
from efbench.taggers.schmid.lexicon import LexicalModel
from efbench.taggers.schmid.tagger import Emitted, SecondOrderModel

MIN_CONTEXT_COUNT = 5
SMOOTHING = 5.0
GUESSED_BELOW = 20  # For a rarer word, a guess counts as one more occurrence.
POSSIBLE_GUESS = 0.002
WEIGHT_OF_ENDING = 0.1
USUAL_COUNT = 3  # Stands in for the counts, which older models lack.


class _SharedStates(NamedTuple):
    """For each tag, the state that most words share, and its emission of a word that surely has the tag."""

    states: Ints
    inverse_priors: Floats


@dataclass(frozen=True, eq=False)
class TrigramModel(GuidedModel):
    """A trained `Trigram`."""

    tagset: tuple[str, ...]
    tag_of_state: Ints
    states: SecondOrderModel
    word_counts: Ints | None = None
    unknown_word_model: UnknownWordModel | None = None

    @cached_property
    def _names_of_states(self) -> list[str]:
        return [self.tagset[tag] for tag in self.tag_of_state]

    def decode(self, text: Text, allowed: Allowed | None, n_best: int) -> Prediction:
        emitted = self.states.emitted(text)
        if guessed := self._guesses(text):
            emitted = self._with_guesses(text, emitted, *guessed)
        states = self.states.decode_states(text, emitted, allowed, self._names_of_states, n_best)
        tags = Labels(self.tag_of_state[states.tags.ids], self.tagset)
        ranking = empty_ranking(text.n_tokens, n_best)
        if n_best:
            _merge_states(Ranking(*states.scored()), self.tag_of_state, ranking)
        return ranked(tags, ranking)

    def _guesses(self, text: Text) -> tuple[Guesses, Ints] | None:
        """Guesses, and each token's row in them. The external features' come before the unknown-word model's."""
        external = external_features_of(text)
        spelled = self.unknown_word_model.guess(text.words) if self.unknown_word_model else None
        if not external:
            return (spelled, text.words.ids) if spelled else None
        outside = Guesses(*external.guesses_in(self.tagset))
        if not spelled:
            return outside, external.rows
        is_covered = outside.tags[external.rows, 0] != NO_ANSWER
        return outside.joined(spelled), np.where(is_covered, external.rows, len(outside.tags) + text.words.ids)

    def _with_guesses(self, text: Text, emitted: Emitted, guesses: Guesses, guess_of_token: Ints) -> Emitted:
        """Emissions for this text alone, with a row per token."""
        counts = self._counts[look_up(text.words.names, self.states.lexicon.words)][text.words.ids]
        own = lattice_of(text.offsets, *emitted)
        arrays = _add_guesses(own, counts, guesses, guess_of_token.astype(np.int32, copy=False), self._shared_states)
        return Emitted(np.arange(text.n_tokens), Packed(*arrays, (text.n_tokens, len(self.states.tagset))))

    @cached_property
    def _counts(self) -> Ints:
        """Of each known word, and last of any other."""
        n_words = len(self.states.lexicon.words)
        return np.append(np.full(n_words, USUAL_COUNT) if self.word_counts is None else self.word_counts, 0)

    @cached_property
    def _shared_states(self) -> _SharedStates:
        probabilities = self.states.lexicon.probabilities
        states, first, n_words = np.unique(probabilities.indices, return_index=True, return_counts=True)
        inverse_priors = self.states.emissions.data[first] / probabilities.data[first]
        widest_first = np.argsort(-n_words, kind="stable")
        tags, places = np.unique(self.tag_of_state[states[widest_first]], return_index=True)
        shared = widest_first[places]
        state_of_tag = np.zeros(len(self.tagset), np.int32)
        state_of_tag[tags] = states[shared]
        return _SharedStates(state_of_tag, np.bincount(tags, inverse_priors[shared], len(self.tagset)))


@dataclass(frozen=True)
class Trigram(Tagger):
    """After TnT (Brants 2000), with Witten-Bell smoothing and `schmid`'s lexicon and suffix tree.

    The `lexicalised` frequent words that most often depart from their usual tag get states of their own
    (Pla and Molina 2004), so that transitions can tell `that` from other conjunctions. They must occur
    `min_count` times. With `guessing`, an `UnknownWordModel` helps with rare and unknown words
    that have no external features.
    """

    lexicalised: int = 60
    min_count: int = 100
    guessing: bool = False
    handles_blanks = True
    reads_external_features = True

    def _fit(self, corpus: Corpus, seed: int) -> TrigramModel:
        annotated = learnable(corpus, with_blanks=False)
        first, state = distinct_rows(np.column_stack([annotated.gold.ids, self._own_states(annotated)]))
        states = Labels(state.astype(np.int32), tuple(map(str, range(len(first)))))
        refined = Corpus(annotated.text, states)
        lexicon = LexicalModel.learn(refined, class_weight=0.3, suffix_length=6, suffix_gain=0.0, smoothing=2.0)

        with_blanks = np.full(corpus.text.n_tokens, NO_ANSWER, np.int32)
        with_blanks[corpus.gold.present()] = state
        trigrams = _transitions(Corpus(corpus.text, Labels(with_blanks, states.names)))
        model = SecondOrderModel.of(refined, lexicon, trigrams.context, trigrams.weights)
        word_counts = np.bincount(annotated.text.words.ids)
        unknown_word_model = UnknownWordModel.of(corpus) if self.guessing else None
        tag_of_state = annotated.gold.ids_in(corpus.gold.names)[first]
        return TrigramModel(corpus.gold.names, tag_of_state, model, word_counts, unknown_word_model)

    def _own_states(self, corpus: Corpus) -> Ints:
        """For each token its word, if that is lexicalised, and else -1."""
        words = corpus.text.words.ids
        totals = np.bincount(words)
        _, usual = most_frequent_tags(corpus)
        departures = np.where(totals >= self.min_count, totals - usual + totals // 20, 0)
        chosen = np.argsort(-departures, kind="stable")[: max(self.lexicalised, 0)]
        return np.where(np.isin(words, chosen[departures[chosen] > 0]), words, -1)


@kernel
def _add_guesses(
    own: Lattice, counts: Ints, guesses: Guesses, guess_of_token: Ints, shared: _SharedStates
) -> tuple[Floats, Ints, Ints]:
    """The weights, states and starts of a row of emissions per token. `counts` are those of the tokens' words."""
    size = 0
    for token, count in enumerate(counts):
        size += n_candidates(own, token) + guesses.tags.shape[1] * (count < GUESSED_BELOW)
    weights = np.empty(size)
    states = np.empty(size, np.int32)
    starts = np.zeros(len(counts) + 1, np.int32)
    end = 0
    for token, count in enumerate(counts):
        is_rare = count < GUESSED_BELOW
        for entry in range(own.starts[own.rows[token]], own.starts[own.rows[token] + 1]):
            states[end] = own.tags[entry]
            weights[end] = own.weights[entry] * (count + WEIGHT_OF_ENDING if is_rare else 1)
            end += 1
        for rank in range(guesses.tags.shape[1] if is_rare else 0):
            tag = guesses.tags[guess_of_token[token], rank]
            score = guesses.scores[guess_of_token[token], rank]
            if tag != NO_ANSWER and score >= POSSIBLE_GUESS and shared.inverse_priors[tag]:
                end = _add(states, weights, starts[token], end, shared.states[tag], score * shared.inverse_priors[tag])
        starts[token + 1] = end
    return weights[:end], states[:end], starts


@inner_kernel
def _add(states: Ints, weights: Floats, start: int, end: int, state: int, weight: float) -> int:
    """To the last row, whose states are in order. Returns its new end."""
    place = start
    while place < end and states[place] < state:
        place += 1
    if place < end and states[place] == state:
        weights[place] += weight
        return end
    for later in range(end, place, -1):
        states[later] = states[later - 1]
        weights[later] = weights[later - 1]
    states[place] = state
    weights[place] = weight
    return end + 1


@kernel
def _merge_states(states: Ranking, tag_of_state: Ints, ranking: Ranking) -> None:
    """Rank each token's tags by the summed scores of their states."""
    for token in range(len(states.tags)):
        own = states.tags[token]
        for rank in range(len(own)):
            if own[rank] == NO_ANSWER:
                break
            tag = tag_of_state[own[rank]]
            total = np.float32(0)
            repeated = False
            for other in range(len(own)):
                if own[other] != NO_ANSWER and tag_of_state[own[other]] == tag:
                    total += states.scores[token, other]
                    repeated |= other < rank
            if not repeated:
                offer(ranking, token, tag, float(total))


def _transitions(corpus: Corpus) -> Trigrams:
    """A distribution per previous state, then one per pair of previous states that is frequent enough.

    A trigram with a blank counts as the bigram or unigram after the blank.
    """
    trigrams, counts = count_trigrams(corpus)
    before_last, last, state = trigrams.T
    n = len(corpus.gold.names) + 1

    kept = state != NO_ANSWER
    unigram = np.bincount(state[kept], counts[kept], n) / counts[kept].sum()
    kept &= last != NO_ANSWER
    bigram = _smoothed(last[kept], state[kept], counts[kept], np.tile(unigram.astype(np.float32), (n, 1)))
    kept &= before_last != NO_ANSWER
    _, pair = distinct_rows(trigrams[:, :2])
    kept &= np.bincount(pair, counts * kept)[pair] >= MIN_CONTEXT_COUNT
    first, pair = distinct_rows(trigrams[kept, :2])
    trigram = _smoothed(pair, state[kept], counts[kept], bigram[last[kept][first]])

    context = np.tile(np.arange(n, dtype=np.int32), (n, 1))
    context[before_last[kept][first], last[kept][first]] = n + np.arange(len(first))
    return Trigrams(context, np.vstack([bigram, trigram]))


def _smoothed(contexts: Ints, states: Ints, counts: Ints, lower_order: Floats) -> Floats:
    """Witten-Bell: a distribution per context, drawn towards its row of `lower_order`."""
    table = np.zeros_like(lower_order)
    np.add.at(table, (contexts, states), counts)
    n_seen = np.count_nonzero(table, axis=1, keepdims=True).clip(min=1)
    table += np.float32(SMOOTHING) * n_seen.astype(np.float32) * lower_order
    return table / table.sum(axis=1, keepdims=True)
