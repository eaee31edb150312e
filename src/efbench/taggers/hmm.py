"""A bigram hidden Markov model."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from efbench.arrays import Floats, Ints
from efbench.corpus.corpus import Corpus
from efbench.corpus.labels import Labels, index_of, look_up
from efbench.corpus.text import Text
from efbench.errors import require
from efbench.features.lexicon import tag_counts
from efbench.features.sparse import count_pairs
from efbench.predictions.prediction import Prediction
from efbench.runtime.compiled import kernel
from efbench.taggers.contract import Tagger, TaggerModel
from efbench.taggers.kernels.lattice import Lattice, lattice_of, rank_candidates
from efbench.taggers.kernels.ranking import empty_ranking

SCORED_TAGS = 24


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
        tags = _viterbi(
            lattice_of(text.offsets, text.words.ids, emissions),
            self.emission_floor,
            self.seen_transitions.indptr.astype(np.int32),
            self.seen_transitions.indices.astype(np.int32),
            self.seen_transitions.data,
            self.transition_floor,
        )
        return Prediction(Labels(tags, self.tagset), *(self._rank(text, emissions, n_best) if n_best else ()))

    def _rank(self, text: Text, emissions: csr_array, n_best: int) -> tuple[Ints, Floats]:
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
        tags, n_tags = corpus.gold.ids, len(corpus.gold.names)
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
def _viterbi(
    emissions: Lattice, emission_floor: Floats, starts: Ints, successors: Ints, seen: Floats, floor: Floats
) -> Ints:
    """Exact over all tags, in time linear in their number.

    Any tag is reached at least as well as by the best unseen transition. So only seen transitions need a
    look, and only from tags whose likeliest successor can beat that.
    """
    offsets, rows, word_starts, word_tags, word_weights = emissions
    n_tags, longest = len(emission_floor), 0
    for s in range(len(offsets) - 1):
        longest = max(longest, offsets[s + 1] - offsets[s])
    ceiling = floor.copy()
    for tag in range(n_tags + 1):
        for entry in range(starts[tag], starts[tag + 1]):
            ceiling[tag] = max(ceiling[tag], floor[tag] + seen[entry])
    back, path = np.empty((longest, n_tags), np.int32), np.empty(len(rows), np.int32)
    best, reached = np.empty(n_tags + 1), np.empty(n_tags)
    for s in range(len(offsets) - 1):
        best[:], best[n_tags] = 0.0, 1.0
        for t in range(offsets[s + 1] - offsets[s]):
            source, unseen = 0, 0.0
            for tag in range(n_tags + 1):
                if best[tag] * floor[tag] > unseen:
                    source, unseen = tag, best[tag] * floor[tag]
            reached[:], back[t, :] = unseen, source
            for tag in range(n_tags + 1):
                if best[tag] * ceiling[tag] > unseen:
                    for entry in range(starts[tag], starts[tag + 1]):
                        weight = best[tag] * (floor[tag] + seen[entry])
                        if weight > reached[successors[entry]]:
                            reached[successors[entry]], back[t, successors[entry]] = weight, tag
            scale, row = 1 / unseen, rows[offsets[s] + t]
            for tag in range(n_tags):
                best[tag] = reached[tag] * scale * emission_floor[tag]
            for entry in range(word_starts[row], word_starts[row + 1]):
                best[word_tags[entry]] += reached[word_tags[entry]] * scale * word_weights[entry]
            best[n_tags] = 0.0
        tag = int(np.argmax(best))
        for i in range(offsets[s + 1] - 1, offsets[s] - 1, -1):
            path[i], tag = tag, back[i - offsets[s], tag]
    return path
