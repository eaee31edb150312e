"""A bigram hidden Markov model."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from efbench.arrays import Bools, Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels, index_of, look_up
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.lexicon import tag_counts
from efbench.features.sparse import count_pairs
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import inner_kernel, kernel
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.kernels.lattice import Lattice, lattice_of, rank_candidates
from efbench.taggers.kernels.ranking import Ranking, empty_ranking, ranked

SCORED_TAGS = 24
ROUNDING = 1 + 1e-9


class _Transitions(NamedTuple):
    """Tag a is followed by any tag with `floor[a]`, and by its `successors` with that much more `seen`."""

    starts: Ints
    successors: Ints
    seen: Floats
    floor: Floats


class _Paths(NamedTuple):
    """Per tag, the weight of the best path that ends in it; and that of the best step to it, before the next word."""

    best: Floats
    reached: Floats


class _Odds(NamedTuple):
    """`most[a, b]` is how many times likelier a successor of b can be after b than after a, if row a is `known`."""

    most: Floats
    known: Bools


@dataclass(frozen=True, eq=False)
class HmmModel(TaggerModel):
    """Each probability is its tag's floor, which smoothing gives to all events, plus a sparse `seen` part."""

    vocabulary: dict[str, int]
    tagset: tuple[str, ...]
    seen_emissions: csr_array  # Words by tags, and an empty last row for unknown words.
    emission_floor: Floats
    seen_transitions: csr_array  # Tags by next tags, and a last row for the start of a sentence.
    transition_floor: Floats

    def predict(self, text: Text, n_best: int = 0) -> Prediction:
        emissions = self.seen_emissions[look_up(text.words.names, self.vocabulary)]
        seen = self.seen_transitions
        transitions = _Transitions(
            seen.indptr.astype(np.int32), seen.indices.astype(np.int32), seen.data, self.transition_floor
        )
        lattice = lattice_of(text.offsets, text.words.ids, emissions)
        tags = _viterbi(lattice, self.emission_floor, transitions, int(text.lengths.max(initial=0)))
        return ranked(Labels(tags, self.tagset), self._rank(text, emissions, n_best) if n_best else empty_ranking(0, 0))

    def _rank(self, text: Text, emissions: csr_array, n_best: int) -> Ranking:
        """Posteriors among a word's own tags and the most frequent ones: the rest have next to none."""
        frequent = np.zeros((1, len(self.tagset)))
        frequent[0, np.argsort(self.emission_floor, kind="stable")[:SCORED_TAGS]] = 1
        candidates = (emissions + csr_array(frequent)[np.zeros(emissions.shape[0], int)]).sign()
        candidates = csr_array(candidates * self.emission_floor) + emissions
        transitions = self.seen_transitions.toarray() + self.transition_floor[:, None]
        ranking = empty_ranking(text.n_tokens, n_best)
        rank_candidates(lattice_of(text.offsets, text.words.ids, candidates), transitions, ranking)
        return ranking


@dataclass(frozen=True)
class Hmm(Tagger):
    """Steding 2017, 5.2.3, with the estimates of NLTK's `HiddenMarkovModelTagger.train`.

    Every count is raised by `smoothing` (Lidstone), and an unknown word counts as seen zero times.
    Decoding is exact; a tie goes to the tag that came first in training.
    """

    smoothing: float = 0.1

    def __post_init__(self) -> None:
        require(self.smoothing > 0, "smoothing must be above 0.")

    def _fit(self, corpus: Corpus, seed: int) -> HmmModel:
        tags = corpus.gold.ids
        n_tags = len(corpus.gold.names)
        emissions = tag_counts(corpus)
        transitions = count_pairs(corpus.text.neighbours(tags, -1, n_tags), tags, (n_tags + 1, n_tags))
        per_emission = 1 / (emissions.sum(axis=0) + self.smoothing * emissions.shape[0])
        per_transition = 1 / (transitions.sum(axis=1) + self.smoothing * n_tags)
        return HmmModel(
            index_of(corpus.text.words.names),
            corpus.gold.names,
            vstack([emissions * per_emission, csr_array((1, n_tags))], format="csr"),
            self.smoothing * per_emission,
            csr_array(transitions * per_transition[:, None]),
            self.smoothing * per_transition,
        )


@kernel
def _viterbi(emissions: Lattice, emission_floor: Floats, transitions: _Transitions, longest: int) -> Ints:
    """Exact over all tags, in time linear in their number. The last tag number is the start of a sentence."""
    offsets, rows, word_starts, word_tags, word_weights = emissions
    n_tags = len(emission_floor)
    paths = _Paths(np.empty(n_tags + 1), np.empty(n_tags + 1))
    best, reached = paths
    odds = _Odds(np.empty((n_tags + 1, n_tags + 1)), np.zeros(n_tags + 1, np.bool_))
    came_from = np.empty((longest, n_tags), np.int32)
    tags = np.empty(len(rows), np.int32)
    for sentence in range(len(offsets) - 1):
        start = offsets[sentence]
        end = offsets[sentence + 1]
        best[:] = 0.0
        best[n_tags] = 1.0
        for token in range(start, end):
            scale = 1 / _step(paths, transitions, odds, came_from[token - start])
            for tag in range(n_tags):
                best[tag] = reached[tag] * scale * emission_floor[tag]
            for entry in range(word_starts[rows[token]], word_starts[rows[token] + 1]):
                best[word_tags[entry]] += reached[word_tags[entry]] * scale * word_weights[entry]
            best[n_tags] = 0.0
        last = _first_largest(best)
        for token in range(end - 1, start - 1, -1):
            tags[token] = last
            last = came_from[token - start, last]
    return tags


@inner_kernel
def _step(paths: _Paths, transitions: _Transitions, odds: _Odds, came_from: Ints) -> float:
    """Find the best step to each tag. Returns the weight of the best unseen one, which reaches them all.

    So only seen transitions need a look, and only from tags that can beat the leading tag anywhere.
    """
    best, reached = paths
    starts, successors, seen, floor = transitions
    leader = _first_largest(best)
    if not odds.known[leader]:
        _find_odds(transitions, leader, reached, odds)
    for tag in range(len(best)):
        reached[tag] = best[tag] * floor[tag]
    source = _first_largest(reached)
    unseen = reached[source]
    for tag in range(len(came_from)):
        reached[tag] = unseen
        came_from[tag] = source

    most = odds.most[leader]
    to_beat = best[leader] / ROUNDING
    for tag in range(len(best)):
        if best[tag] * most[tag] >= to_beat:
            for entry in range(np.uint64(starts[tag]), np.uint64(starts[tag + 1])):
                weight = best[tag] * (floor[tag] + seen[entry])
                successor = np.uint32(successors[entry])
                if weight > reached[successor]:
                    reached[successor] = weight
                    came_from[successor] = tag
    return unseen


@inner_kernel
def _find_odds(transitions: _Transitions, leader: int, after_leader: Floats, odds: _Odds) -> None:
    starts, successors, seen, floor = transitions
    after_leader[:] = floor[leader]
    for entry in range(starts[leader], starts[leader + 1]):
        after_leader[successors[entry]] += seen[entry]
    for tag in range(len(floor)):
        most = 0.0
        for entry in range(starts[tag], starts[tag + 1]):
            most = max(most, (floor[tag] + seen[entry]) / after_leader[successors[entry]])
        odds.most[leader, tag] = most
    odds.known[leader] = True


@inner_kernel
def _first_largest(weights: Floats) -> int:
    """Floats that are not negative sort as their bits do, and a maximum of integers compiles to vector instructions."""
    bits = weights.view(np.int64)
    largest = 0
    for place in range(len(bits)):
        largest = max(largest, bits[place])
    place = 0
    while bits[place] != largest:
        place += 1
    return place
